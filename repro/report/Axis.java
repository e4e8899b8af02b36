package repro.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import repro.analysis.Stats;

/**
 * Turns values into places along one side of a figure, and chooses round values to label.
 *
 * @param whole whether all its values are whole numbers, so that no tick should fall between them
 * @param from the place of {@code low}
 * @param to the place of {@code high}
 */
record Axis(double low, double high, boolean log, boolean whole, double from, double to) {
    private static final double PADDING = 0.04;

    /** An axis that holds all the values, with a little room beyond them. It is not yet placed. */
    static Axis around(double[] values, boolean log, boolean fromZero) {
        double least = Stats.min(values);
        double most = Stats.max(values);
        if (log) {
            double room = Math.max(1.1, Math.pow(most / least, PADDING));
            return new Axis(least / room, most * room, true, false, 0, 1);
        }
        boolean whole = most > 1 && Arrays.stream(values).allMatch(value -> value == Math.rint(value));
        double low = fromZero ? Math.min(0, least) : least;
        double high = fromZero ? Math.max(0, most) : most;
        double room = high - low > 1e-9 * Math.abs(high) ? PADDING * (high - low) : Math.abs(high) / 10;
        return new Axis(
                least >= 0 ? Math.max(0, low - room) : low - room, room == 0 ? 1 : high + room, false, whole, 0, 1);
    }

    Axis between(double start, double end) {
        return new Axis(low, high, log, whole, start, end);
    }

    double place(double value) {
        double share = log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
        return from + share * (to - from);
    }

    /** Round values in rising order, about {@code most} of them at the most. */
    double[] ticks(int most) {
        if (log && high / low > 4) {
            double[] fine = decades(1, 1, 2, 5);
            if (fine.length <= most) {
                return fine;
            }
            double[] middling = decades(1, 1, 3);
            return middling.length <= most ? middling : decades((int) Math.ceil(Math.log10(high / low) / most), 1);
        }
        double rough = Math.max(whole ? 1 : 0, (high - low) / most);
        double decade = Math.pow(10, Math.floor(Math.log10(rough)));
        double step = decade
                * DoubleStream.of(1, 2, 5)
                        .filter(n -> n * decade >= rough)
                        .findFirst()
                        .orElse(10);
        return IntStream.rangeClosed(0, most + 1)
                .mapToDouble(i -> (Math.ceil(low / step) + i) * step)
                .filter(value -> value <= high)
                .toArray();
    }

    /** Writes the ticks' values along the bottom of a scene, leaving out any that would touch the one before. */
    void label(Scene scene, double[] ticks) {
        double taken = -10;
        for (double tick : ticks) {
            double half = scene.widthOf(text(tick)) / 2;
            double x = Math.clamp(place(tick), half, Math.max(half, scene.width - half));
            if (x - half > taken + 6) {
                scene.write(
                        text(tick), x, scene.height + 3 + scene.lineHeight() / 2, Scene.Anchor.MIDDLE, Palette.MUTED);
                taken = x + half;
            }
        }
        scene.height += scene.lineHeight() + 4;
    }

    static String text(double tick) {
        BigDecimal round = BigDecimal.valueOf(tick).round(new MathContext(10)).stripTrailingZeros();
        return Math.abs(round.scale()) > 8 ? round.toString() : round.toPlainString();
    }

    /** A logarithmic axis says so in its title, whether or not the plot's author did. */
    String title(String label) {
        if (!log || label.contains("log scale")) {
            return label;
        }
        return label.endsWith(")") ? label.substring(0, label.length() - 1) + ", log scale)" : label + " (log scale)";
    }

    private double[] decades(int stride, double... multiples) {
        List<Double> ticks = new ArrayList<>();
        for (double power = Math.floor(Math.log10(low)); power <= Math.min(308, Math.log10(high)); power += stride) {
            double decade = Math.pow(10, power);
            Arrays.stream(multiples).forEach(multiple -> ticks.add(multiple * decade));
        }
        return ticks.stream()
                .mapToDouble(Double::doubleValue)
                .filter(tick -> tick >= low && tick <= high)
                .toArray();
    }
}
