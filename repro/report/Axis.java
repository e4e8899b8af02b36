package repro.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import repro.analysis.Stats;

/** The range of one side of a chart, and the words for the ticks that XChart puts on it. */
record Axis(double low, double high, Scale scale) {
    enum Scale {
        LINEAR,
        /** Linear, with no label between whole numbers. */
        WHOLE,
        LOG,
        /** For a sweep over 1, 2, 4, 8 and so on. XChart's logarithms are decimal, so it is given the exponents. */
        DOUBLING
    }

    /** The first digits at which a decade may be labelled, from the most room needed to the least. */
    private static final List<List<Integer>> DIGITS =
            List.of(List.of(1, 2, 3, 4, 6, 8, 10), List.of(1, 2, 5, 10), List.of(1, 3, 10));

    /** An axis that holds all the values. It is not logarithmic if they are so close that it would have no ticks. */
    static Axis around(double[] values, boolean log, boolean fromZero, boolean swept) {
        double least = Stats.min(values);
        double most = Stats.max(values);
        if (log
                && swept
                && most > least
                && Arrays.stream(values).allMatch(v -> v >= 1 && v == Math.scalb(1.0, Math.getExponent(v)))) {
            return new Axis(Math.getExponent(least) - 0.1, Math.getExponent(most) + 0.1, Scale.DOUBLING);
        }
        if (log && most / least > 3) {
            return new Axis(least / 1.1, Math.min(most * 1.1, Double.MAX_VALUE), Scale.LOG);
        }
        double low = fromZero && !log ? Math.min(0, least) : least;
        double high = fromZero && !log ? Math.max(0, most) : most;
        double room = high - low > 1e-9 * Math.abs(high) ? 0.03 * high - 0.03 * low : Math.abs(high) / 10;
        return new Axis(
                Math.max(least >= 0 ? 0 : -Double.MAX_VALUE, low - room),
                room == 0 ? 1 : Math.min(high + room, Double.MAX_VALUE),
                most > 1 && Arrays.stream(values).allMatch(v -> v == Math.rint(v)) ? Scale.WHOLE : Scale.LINEAR);
    }

    /** The value as XChart is given it. */
    double at(double value) {
        return scale == Scale.DOUBLING ? Math.log(value) / Math.log(2) : value;
    }

    /** How many pixels apart the ticks should be. XChart takes the round step that comes nearest. */
    int spacing(int length) {
        double usual = scale == Scale.DOUBLING ? 40 : 50 + length / 16.0;
        boolean counts = (scale == Scale.WHOLE || scale == Scale.DOUBLING) && high - low >= 2;
        return (int) (counts ? Math.clamp(0.75 * length / (high - low), usual, Math.max(usual, 200)) : usual);
    }

    /** A tick's label, or nothing if it should have none. The axis has room for {@code most} labels. */
    String label(double tick, double most) {
        // XChart draws no ticks at all if both ends read the same.
        boolean between = tick != Math.rint(tick) && tick != low && tick != high;
        return switch (scale) {
            case LINEAR -> text(tick);
            case WHOLE -> between ? "" : text(tick);
            case DOUBLING -> between ? "" : text(Math.min(Math.pow(2, tick), Double.MAX_VALUE));
            case LOG -> hasRoom(tick, (Math.log10(high) - Math.log10(low)) / most) ? text(tick) : "";
        };
    }

    /** The longest label that a logarithmic axis may have. */
    String widestDecade() {
        String first = text(Math.pow(10, Math.floor(Math.log10(low))));
        String last = text(Math.pow(10, Math.floor(Math.log10(high))));
        return first.length() > last.length() ? first : last;
    }

    /** The axis says whether it is logarithmic, whatever the plot's author expected. */
    String title(String label) {
        String plain = label.replaceFirst(", log scale| \\(log scale\\)", "");
        if (scale != Scale.LOG && scale != Scale.DOUBLING) {
            return plain;
        }
        return plain.endsWith(")") ? plain.substring(0, plain.length() - 1) + ", log scale)" : plain + " (log scale)";
    }

    /** XChart offers every digit of every decade, however close they are. */
    private static boolean hasRoom(double tick, double decadesApart) {
        int power = (int) Math.floor(Math.log10(tick) + 1e-9);
        int digit = (int) Math.round(tick / Math.pow(10, power));
        return DIGITS.stream()
                .filter(digits -> IntStream.range(1, digits.size())
                        .allMatch(i -> Math.log10((double) digits.get(i) / digits.get(i - 1)) >= decadesApart))
                .findFirst()
                .map(digits -> digits.contains(digit))
                .orElse(digit == 1 && power % Math.ceil(decadesApart) == 0);
    }

    private static String text(double tick) {
        if (!Double.isFinite(tick)) {
            return "";
        }
        BigDecimal round = BigDecimal.valueOf(tick).round(new MathContext(10)).stripTrailingZeros();
        return Math.abs(round.scale()) > 8 ? round.toString() : round.toPlainString();
    }
}
