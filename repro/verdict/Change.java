package repro.verdict;

import repro.base.Fmt;

/**
 * A rerun's value over the reference's, with its 90% interval. NaN where there is none.
 *
 * @param sign 1 if a higher value is slower, and -1 if it is faster
 */
public record Change(double ratio, double low, double high, int sign) {
    /** From this factor on, "times as slow" reads better than a percentage. */
    private static final double LARGE = 1.5;

    static Change of(Effect effect, int sign) {
        double ratio = Math.exp(sign * effect.slowness());
        double factor = Math.exp(effect.reach(Risk.USUAL.pass()));
        return new Change(ratio, ratio / factor, ratio * factor, sign);
    }

    static Change bare(double ratio, int sign) {
        return new Change(ratio, Double.NaN, Double.NaN, sign);
    }

    /** How many times as slow the rerun is; under 1 if it is faster. */
    public double slowdown() {
        return Math.pow(ratio, sign);
    }

    /** "12% slower" where the figure itself moved by 12%, or "3.9 times as fast". */
    public String words() {
        return factor(ratio) < 1.0005 ? "the same" : size(ratio, large(ratio)) + way(ratio, large(ratio));
    }

    /** The same with its interval, as in "3.0% slower (1.0 to 5.0%)". */
    public String wordsWithInterval() {
        if (Double.isNaN(low)) {
            return words();
        }
        if (low < 1 && high > 1) {
            return Fmt.of("%s (%s to %s)", words(), at(sign > 0 ? low : high), at(sign > 0 ? high : low));
        }
        boolean large = large(ratio);
        if (large && size(low, true).equals(size(high, true))) {
            return Fmt.of(
                    "%s (%.2f to %.2f)",
                    words(), Math.min(factor(low), factor(high)), Math.max(factor(low), factor(high)));
        }
        String near = size(ratio > 1 ? low : high, large).replace("%", "");
        return Fmt.of("%s (%s to %s)", words(), near, size(ratio > 1 ? high : low, large));
    }

    private String at(double end) {
        return size(end, large(end)) + way(end, large(end));
    }

    private String way(double value, boolean large) {
        boolean slower = Math.pow(value, sign) > 1;
        return large ? (slower ? " times as slow" : " times as fast") : slower ? " slower" : " faster";
    }

    private static String size(double value, boolean large) {
        return large ? Fmt.of(factor(value) < 9.95 ? "%.1f" : "%.0f", factor(value)) : Fmt.percent(Math.abs(value - 1));
    }

    private static boolean large(double value) {
        return factor(value) >= LARGE;
    }

    private static double factor(double value) {
        return Math.max(value, 1 / value);
    }
}
