package repro.analysis;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.DoubleFunction;
import repro.base.Fmt;

/** The one way in which each kind of quantity is written, in sentences, figures and tables alike. */
public final class Units {
    private Units() {}

    public static String ms(double milliseconds) {
        return with(milliseconds, "ms");
    }

    public static String seconds(double seconds) {
        return with(seconds, "s");
    }

    public static String tokensPerS(double rate) {
        return with(rate, "tokens/s");
    }

    /** A share of a limit, which may be very small. */
    public static String ofLimit(double share) {
        return share < 0.0005 ? "under 0.1%" : Fmt.percent(share);
    }

    /** A device's memory, which its maker counts in powers of two. */
    public static String memory(double bytes) {
        return gb(bytes) + " (" + with(bytes / 0x1p30, "GiB") + ")";
    }

    /** Bytes in billions. */
    public static String gb(double bytes) {
        return with(bytes / 1e9, "GB");
    }

    /** Any other quantity: four significant digits, and its unit. */
    public static String with(double value, String unit) {
        return Double.isFinite(value) ? (Fmt.number(value) + " " + unit).strip() : "n/a";
    }

    /** A share of a whole, from 0 to 1, such as "31.01%". A change or a margin is written by {@link Fmt#percent}. */
    public static String share(double fraction) {
        return Double.isFinite(fraction) ? percentage(fraction) + "%" : "n/a";
    }

    /** Dollars and cents, or two significant digits of a price under ten cents. */
    public static String usd(double dollars) {
        return Double.isFinite(dollars) ? "$" + dollars(dollars) : "n/a";
    }

    /** The least and the greatest of the values, as in "6.2 to 25.95 ms", or one value if they read the same. */
    public static String range(double[] values, DoubleFunction<String> format) {
        String low = format.apply(Stats.min(values));
        String high = format.apply(Stats.max(values));
        return low.equals(high) ? high : low.replaceFirst("(%| \\D+)$", "") + " to " + high;
    }

    /** One value divided by another, such as "1.600". */
    public static String ratio(double ratio) {
        return ratio >= 0.1 && ratio < 10 ? Fmt.of("%.3f", ratio) : Fmt.number(ratio);
    }

    /** A factor, as in "68 times" or "3.4 times". */
    public static String times(double factor) {
        return Fmt.of(factor >= 9.95 ? "%.0f times" : factor >= 2 ? "%.1f times" : "%.2f times", factor);
    }

    public static String percentage(double fraction) {
        return Fmt.of("%.2f", 100 * fraction);
    }

    public static String dollars(double dollars) {
        return dollars == 0 || Math.abs(dollars) >= 0.1
                ? Fmt.of("%.2f", dollars)
                : BigDecimal.valueOf(dollars).round(new MathContext(2)).toPlainString();
    }
}
