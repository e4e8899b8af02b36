package repro.result;

import java.util.Arrays;
import repro.analysis.Stats;

/**
 * How much a figure varies from one run to the next.
 *
 * @param sd the standard deviation of its logarithm, which is about its relative deviation
 * @param source where the estimate comes from, in words
 */
public record Noise(double sd, double degreesOfFreedom, String source) {
    /** Rounded figures can agree exactly, but none of the real repeats behind the prior agreed better than this. */
    private static final double LEAST = 0.001;

    public static Noise of(double[] runs, String source) {
        return new Noise(
                Math.max(LEAST, Stats.stdev(Arrays.stream(runs).map(Math::log).toArray())), runs.length - 1, source);
    }

    /** The two variances averaged by their degrees of freedom, which is the moderated variance of Smyth (2004). */
    public Noise pooledWith(Noise other) {
        double freedom = degreesOfFreedom + other.degreesOfFreedom;
        return new Noise(
                Math.sqrt((degreesOfFreedom * sd * sd + other.degreesOfFreedom * other.sd * other.sd) / freedom),
                freedom,
                source + ", with " + other.source);
    }
}
