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

/** Chooses what two points are compared on, and which of that decides. */
public final class MetricChoice {
    private static final List<Metric> DECIDING = List.of(
            Metric.TPOT,
            Metric.TTFT,
            Metric.OUTPUT_THROUGHPUT,
            Metric.TOKENS_PER_S,
            Metric.AUDIO_TTFP,
            Metric.FIRST_SOUND,
            Metric.AUDIO_THROUGHPUT);
    /** These decide only where the two sides share none of the above. */
    private static final List<Metric> FALLBACK = List.of(Metric.E2EL, Metric.REQUEST_THROUGHPUT, Metric.ITL);

    /** A run of requests for text has none of these. They decide where both sides have them. */
    private static final List<Metric> OF_PAGES = List.of(Metric.PREFILL, Metric.REAL_TIME_FACTOR);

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
    static List<Pair> headlines(Match match) {
        List<Pair> pairs = new ArrayList<>();
        for (Quantity quantity : match.reference().headlines()) {
            Quantity other = match.rerun().headline(quantity.name()).orElse(quantity.with(List.of()));
            boolean measured = !other.observations().isEmpty();
            if (!quantity.observations().isEmpty() && (measured || (quantity.deciding() && other.deciding()))) {
                pairs.add(pair("", match, quantity, other));
            }
        }
        return pairs;
    }

    /** The common metrics. One that the reference has or the user asked for is kept even if the rerun lacks it, and so stands in the way. */
    static List<Pair> metrics(String point, Match match, List<String> asked) {
        Point reference = match.reference();
        Point rerun = match.rerun();
        List<String> claimed = DECIDING.stream()
                .filter(metric -> has(reference, metric))
                .map(metric -> shared(List.of(metric), reference, rerun).stream()
                        .findFirst()
                        .orElse(metric.keyFor(List.of(reference))))
                .toList();
        List<String> fallback = new ArrayList<>(shared(OF_PAGES, reference, rerun));
        if (!has(reference, Metric.OUTPUT_THROUGHPUT)) {
            fallback.addAll(shared(List.of(Metric.TOTAL_THROUGHPUT), reference, rerun));
        }
        if (shared(DECIDING, reference, rerun).isEmpty()) {
            fallback.addAll(shared(FALLBACK, reference, rerun));
        }
        List<String> deciding = asked.isEmpty()
                ? Stream.concat(claimed.stream(), fallback.stream()).toList()
                : asked.stream()
                        .map(name -> Metric.ofKey(name).isPresent()
                                ? name
                                : metric(name).orElseThrow().keyFor(List.of(reference, rerun)))
                        .toList();
        return Stream.of(deciding, shared(DECIDING, reference, rerun), shared(List.of(Metric.E2EL), reference, rerun))
                .flatMap(List::stream)
                .distinct()
                .map(key -> pair(
                        point,
                        match,
                        reference.quantity(key).deciding(deciding.contains(key)),
                        rerun.quantity(key).deciding(deciding.contains(key))))
                .toList();
    }

    private static Pair pair(String point, Match match, Quantity before, Quantity after) {
        return Pair.of(
                point,
                before,
                match.reference().runs().size(),
                after,
                match.rerun().runs().size());
    }

    /** The deciding metrics that the reference has and the rerun lacks. */
    public static List<String> lacking(Point reference, Point rerun) {
        return DECIDING.stream()
                .filter(metric -> has(reference, metric)
                        && shared(List.of(metric), reference, rerun).isEmpty())
                .map(Metric::label)
                .toList();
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
