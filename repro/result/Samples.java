package repro.result;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.base.Json;
import repro.base.Node;

/** Raw GPU samples within a span of time. Whatever was not sampled is NaN, never 0. */
public record Samples(Node raw, double fromS, double toS) {
    public static final Samples NONE = of(new Node("", "", Json.object()));

    private static final Map<Long, String> SLOWDOWNS = new TreeMap<>(Map.of(
            0x4L,
            "the power cap",
            0x8L,
            "a hardware slowdown",
            0x20L,
            "heat",
            0x40L,
            "heat",
            0x80L,
            "the power brake"));

    /** All the samples; none if {@code raw} is absent. */
    public static Samples of(Node raw) {
        return new Samples(raw, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    public Samples between(double startS, double endS) {
        return new Samples(raw, startS, endS);
    }

    public double[] times() {
        return Arrays.stream(raw.get("t").numbersOrNaN())
                .filter(t -> t >= fromS && t <= toS)
                .toArray();
    }

    /** A signal at each time, summed over the cards. */
    public double[] total(Signal signal) {
        double[] times = raw.get("t").numbersOrNaN();
        List<double[]> cards = columns(signal);
        return IntStream.range(0, times.length)
                .filter(i -> times[i] >= fromS && times[i] <= toS)
                .mapToDouble(
                        i -> cards.stream().mapToDouble(column -> column[i]).sum())
                .toArray();
    }

    /** The same, averaged over the cards. */
    public double[] mean(Signal signal) {
        int cards = raw.get("cards").listOrEmpty().size();
        return Arrays.stream(total(signal)).map(sum -> sum / cards).toArray();
    }

    /** The share of samples in which any card's utilisation was above 0. */
    public double busyFraction() {
        return Stats.mean(
                Arrays.stream(total(Signal.UTILISATION_PCT)).map(Math::signum).toArray());
    }

    /**
     * From the energy counter, because the power reading is an average over a second on some cards. Where the span's
     * ends fall between two samples, the counter's mean rate covers the rest.
     */
    public double energyJ() {
        double[] times = times();
        double[] counter = total(Signal.ENERGY_J);
        if (times.length < 2) {
            return Double.NaN;
        }
        double sampledS = times[times.length - 1] - times[0];
        return (counter[counter.length - 1] - counter[0])
                * (Double.isFinite(toS - fromS) ? (toS - fromS) / sampledS : 1);
    }

    /** What slowed the cards down. Being idle is no slowdown. */
    public List<String> throttledBy() {
        long reasons = columns(Signal.THROTTLE_REASONS).stream()
                .flatMapToDouble(Arrays::stream)
                .mapToLong(mask -> (long) mask)
                .reduce(0, (a, b) -> a | b);
        return SLOWDOWNS.entrySet().stream()
                .filter(e -> (reasons & e.getKey()) != 0)
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
    }

    public int foreignProcesses() {
        return raw.get("foreign_pids").listOrEmpty().size();
    }

    private List<double[]> columns(Signal signal) {
        List<double[]> columns = new ArrayList<>();
        for (Node card : raw.get("cards").listOrEmpty()) {
            Node column = card.get(signal.key());
            column.require(column.json().size() == raw.get("t").json().size(), "one value for each time");
            columns.add(column.numbersOrNaN());
        }
        return columns;
    }
}
