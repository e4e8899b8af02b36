package repro.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.random.RandomGeneratorFactory;
import repro.result.Noise;
import repro.result.Run;
import repro.testing.Given;

/**
 * Draws both sides of a comparison anew, many times, and counts what the whole verdict says.
 *
 * @param sd the noise of every metric; NaN to draw that of each metric at each point from its prior
 */
record Simulation(Shape shape, double sd, int points, int referenceRuns, int repeats, Criteria rules) {
    static final double[] EQUAL = {1, 1, 1};

    private static final List<String> KEYS = List.of("output_throughput", "median_ttft_ms", "median_tpot_ms");
    /** The noisiest of the real repeats has 13.5%, so the prior says nothing beyond about that. */
    private static final double NOISIEST = 0.15;

    /** The share of trials that meet the test, where the three metrics at the first point are this many times as slow. */
    double share(int trials, double[] slower, Predicate<Comparison> test) {
        return IntStream.range(0, trials)
                        .parallel()
                        .filter(trial -> test.test(draw(new Random(trial * 0x9E3779B97F4A7C15L), slower)))
                        .count()
                / (double) trials;
    }

    double share(int trials, double[] slower, Verdict verdict) {
        return share(trials, slower, comparison -> comparison.verdict() == verdict);
    }

    static double[] one(int metric, double factor) {
        double[] slower = EQUAL.clone();
        slower[metric] = factor;
        return slower;
    }

    static void assertDocumented(CharSequence table) {
        assertThat(Given.text(Path.of("docs/verdicts.md")).contains(table))
                .as("docs/verdicts.md should have:%n%s", table)
                .isTrue();
    }

    private Comparison draw(Random random, double[] slower) {
        List<List<Run>> reference = new ArrayList<>();
        List<List<Run>> rerun = new ArrayList<>();
        for (int point = 0; point < points; point++) {
            double[] sds = KEYS.stream().mapToDouble(key -> sd(random, key)).toArray();
            reference.add(runs(random, referenceRuns, sds, EQUAL));
            rerun.add(runs(random, repeats, sds, point == 0 ? slower : EQUAL));
        }
        return Sweeps.compare(Sweeps.sweep(reference), Sweeps.sweep(rerun), rules);
    }

    private List<Run> runs(Random random, int count, double[] sds, double[] slower) {
        double[][] factors = new double[KEYS.size()][];
        for (int metric = 0; metric < factors.length; metric++) {
            factors[metric] = shape.runs(random, count);
            for (int run = 0; run < count; run++) {
                factors[metric][run] = slower[metric] * Math.exp(sds[metric] * factors[metric][run]);
            }
        }
        return IntStream.range(0, count)
                .mapToObj(run -> Sweeps.run(factors[0][run], factors[1][run], factors[2][run]))
                .toList();
    }

    private double sd(Random random, String key) {
        Noise prior = Prior.of(key).orElseThrow();
        GammaDistribution chiSquared = new GammaDistribution(
                RandomGeneratorFactory.createRandomGenerator(random), prior.degreesOfFreedom() / 2, 2);
        double drawn = sd;
        while (!(drawn <= NOISIEST)) {
            drawn = prior.sd() * Math.sqrt(prior.degreesOfFreedom() / chiSquared.sample());
        }
        return drawn;
    }
}
