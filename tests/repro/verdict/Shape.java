package repro.verdict;

import java.util.Locale;
import java.util.Random;
import java.util.stream.DoubleStream;

/** The kinds of noise under which the verdict is calibrated. Each has a variance of 1. */
enum Shape {
    NORMAL,
    /** Student's t with 3 degrees of freedom. */
    HEAVY_TAILED,
    /** Each run keeps half of the last one's deviation. */
    DRIFTING;

    /** The deviations of runs made one after another. */
    double[] runs(Random random, int count) {
        double[] levels = new double[count];
        for (int i = 0; i < count; i++) {
            levels[i] = this == DRIFTING && i > 0
                    ? 0.5 * levels[i - 1] + Math.sqrt(0.75) * random.nextGaussian()
                    : draw(random);
        }
        return levels;
    }

    double draw(Random random) {
        double normal = random.nextGaussian();
        return this != HEAVY_TAILED
                ? normal
                : normal
                        / Math.sqrt(DoubleStream.generate(random::nextGaussian)
                                .limit(3)
                                .map(x -> x * x)
                                .sum());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
