package repro.verdict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Run;

/** Chooses what two points are compared on, and which of that decides. */
public final class MetricChoice {
    private static final List<Metric> DECIDING =
            List.of(Metric.TPOT, Metric.TTFT, Metric.OUTPUT_THROUGHPUT, Metric.TOKENS_PER_S);
    /** These decide only where the two sides share none of the above. */
    private static final List<Metric> FALLBACK = List.of(Metric.E2EL, Metric.REQUEST_THROUGHPUT, Metric.ITL);

    private MetricChoice() {}

    /** A name from --metrics: a metric such as {@code ttft}, or a key such as {@code p99_ttft_ms}. */
    static String checked(String name) {
        String word = name.strip().toLowerCase(Locale.ROOT).replace('-', '_');
        String known = switch (word) {
            case "throughput" -> Metric.OUTPUT_THROUGHPUT.id();
            case "goodput" -> Metric.GOODPUT.id();
            case "latency" -> Metric.E2EL.id();
            default -> Metric.ofKey(word + "_ms").isPresent() ? word + "_ms" : word;
        };
        if (metric(known).isEmpty() || known.startsWith("std_")) {
            throw Failure.input(
                    "--metrics does not know '%s'; use %s, or a key such as p99_ttft_ms",
                    Fmt.line(name),
                    String.join(", ", Stream.of(Metric.values()).map(Metric::id).toList()));
        }
        return known;
    }

    /** A suite's own headlines, for two points of that suite. */
    static List<Equivalence> headlines(Point reference, Point rerun) {
        List<Equivalence> pairs = new ArrayList<>();
        for (Quantity quantity : reference.headlines()) {
            Quantity other = rerun.headline(quantity.name()).orElse(quantity.with(List.of()));
            boolean measured = !other.observations().isEmpty();
            if (!quantity.observations().isEmpty() && (measured || (quantity.deciding() && other.deciding()))) {
                pairs.add(new Equivalence(quantity, other));
            }
        }
        return pairs;
    }

    /** The common metrics. One that the user asked for is kept even if a side lacks it, and so stands in the way. */
    static List<Equivalence> metrics(Point reference, Point rerun, List<String> asked) {
        // Token times that a buffer on the way destroyed were claimed all the same, and so stand in the way.
        List<String> usual = shared(DECIDING, reference, lostTokenTimes(rerun) ? reference : rerun);
        List<String> fallback = shared(FALLBACK, reference, rerun);
        List<String> deciding = asked.isEmpty()
                ? (usual.isEmpty() ? fallback : usual)
                : asked.stream()
                        .map(name -> Metric.ofKey(name).isPresent()
                                ? name
                                : metric(name).orElseThrow().keyFor(List.of(reference, rerun)))
                        .toList();
        return Stream.of(deciding, usual, shared(List.of(Metric.E2EL), reference, rerun))
                .flatMap(List::stream)
                .distinct()
                .map(key -> new Equivalence(
                        reference.quantity(key).deciding(deciding.contains(key)),
                        rerun.quantity(key).deciding(deciding.contains(key))))
                .toList();
    }

    /** The deciding metrics that the reference has and the rerun lacks. */
    public static List<String> lacking(Point reference, Point rerun) {
        return DECIDING.stream()
                .filter(metric -> has(reference, metric)
                        && shared(List.of(metric), reference, rerun).isEmpty())
                .map(Metric::label)
                .toList();
    }

    private static boolean lostTokenTimes(Point point) {
        return point.value(Run.COMPLETED) > 0
                && has(point, Metric.E2EL)
                && !has(point, Metric.TTFT)
                && !has(point, Metric.TPOT);
    }

    private static Optional<Metric> metric(String name) {
        return Metric.ofKey(name)
                .or(() -> Stream.of(Metric.values())
                        .filter(metric -> metric.id().equals(name))
                        .findFirst());
    }

    private static List<String> shared(List<Metric> metrics, Point reference, Point rerun) {
        return metrics.stream()
                .map(metric -> metric.keyFor(List.of(reference, rerun)))
                .filter(key -> has(reference, key) && has(rerun, key))
                .toList();
    }

    private static boolean has(Point point, Metric metric) {
        return has(point, metric.key("median")) || has(point, metric.key("mean"));
    }

    private static boolean has(Point point, String key) {
        return Arrays.stream(point.values(key)).anyMatch(value -> value > 0);
    }
}
