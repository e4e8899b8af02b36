package repro.analysis;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.descriptive.moment.Mean;
import org.apache.commons.math3.stat.descriptive.moment.StandardDeviation;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** Summaries by NumPy's definitions. NaN means absent: it is skipped, and is the summary of nothing. */
public final class Stats {
    private Stats() {}

    public static <T> double[] of(Collection<T> rows, ToDoubleFunction<T> value) {
        return present(rows.stream().mapToDouble(value).toArray());
    }

    /** Linear interpolation at (n - 1)p, for p from 0 to 100. Tablesaw's percentile is another estimator. */
    public static double percentile(double[] values, double p) {
        return p == 0
                ? min(values)
                : new Percentile()
                        .withEstimationType(Percentile.EstimationType.R_7)
                        .evaluate(present(values), p);
    }

    /** A statistic by the name that vLLM gives it: "mean", "median", "std", or a percentile such as "p99". */
    public static double named(String statistic, double[] values) {
        return switch (statistic) {
            case "mean" -> mean(values);
            case "median" -> median(values);
            case "std" -> populationStdev(values);
            default -> percentile(values, Double.parseDouble(statistic.substring(1)));
        };
    }

    public static double median(double... values) {
        return percentile(values, 50);
    }

    public static double mean(double... values) {
        return new Mean().evaluate(present(values));
    }

    public static double sum(double... values) {
        return Arrays.stream(present(values)).sum();
    }

    public static double min(double... values) {
        return extreme(values, -1);
    }

    public static double max(double... values) {
        return extreme(values, 1);
    }

    /** It is called for every figure of every point, so it makes no stream. */
    private static double extreme(double[] values, int sign) {
        double most = Double.NaN;
        for (double value : values) {
            most = Double.isFinite(value) && !(sign * value <= sign * most) ? value : most;
        }
        return most;
    }

    /** The sample standard deviation; 0 for one value. */
    public static double stdev(double... values) {
        return new StandardDeviation(true).evaluate(present(values));
    }

    public static double populationStdev(double... values) {
        return new StandardDeviation(false).evaluate(present(values));
    }

    /** Without the absent ones. That is the same array if none is. */
    public static double[] present(double[] values) {
        for (double value : values) {
            if (!Double.isFinite(value)) {
                return Arrays.stream(values).filter(Double::isFinite).toArray();
            }
        }
        return values;
    }

    /** The first of these values that is not absent. */
    public static double known(double... values) {
        for (double value : values) {
            if (!Double.isNaN(value)) {
                return value;
            }
        }
        return Double.NaN;
    }

    /**
     * The one average of repeats: their geometric mean, since only then is the ratio of two averages the average ratio. A
     * value of 0 or less has no logarithm, and with one it is the plain mean.
     */
    public static double ofRepeats(double... values) {
        double[] present = present(values);
        double least = min(present);
        if (least == max(present)) {
            return least;
        }
        return least > 0
                ? StrictMath.exp(
                        mean(Arrays.stream(present).map(StrictMath::log).toArray()))
                : mean(present);
    }
}
