package repro.compare;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Result;
import repro.verdict.Estimate;
import repro.verdict.Ratio;

/**
 * One of the quantities by which several results are shown: a common metric, or a headline of their suite.
 *
 * @param key a metric's key, or a headline's name
 * @param model the quantity as one of the points has it
 */
record Measure(String key, boolean headline, Quantity model) {
    private static final List<Metric> USUAL = List.of(
            Metric.OUTPUT_THROUGHPUT,
            Metric.TOKENS_PER_S,
            Metric.AUDIO_THROUGHPUT,
            Metric.TTFT,
            Metric.AUDIO_TTFP,
            Metric.TPOT,
            Metric.E2EL,
            Metric.GOODPUT);

    /** What to show of these results. {@code asked} is what --metrics gave, which takes the place of all else. */
    static List<Measure> of(List<Result> results, List<String> asked) {
        List<Point> points =
                results.stream().flatMap(result -> result.points().stream()).toList();
        boolean oneKind = results.stream().map(Result::kind).distinct().count() == 1;
        List<Quantity> headlines = oneKind && asked.isEmpty()
                ? points.stream().flatMap(point -> point.headlines().stream()).toList()
                : List.of();
        boolean onePoint = results.stream().allMatch(result -> result.points().size() == 1);
        List<Measure> measures = new ArrayList<>();
        headlines.stream()
                .filter(quantity -> onePoint || quantity.deciding())
                .forEach(q -> measures.add(new Measure(q.name(), true, q)));
        // A suite of several points has headlines of its own at each, so only the common metrics show it as a whole.
        if (headlines.isEmpty() || !onePoint) {
            List<String> names =
                    asked.isEmpty() ? USUAL.stream().map(Metric::id).toList() : asked;
            names.stream()
                    .map(name -> key(name, points))
                    .forEach(key -> points.stream()
                            .limit(1)
                            .forEach(point -> measures.add(new Measure(key, false, point.quantity(key)))));
        }
        Set<String> seen = new HashSet<>();
        return measures.stream()
                .filter(measure -> seen.add(measure.id())
                        && points.stream().anyMatch(point -> measure.at(point).isPresent()))
                .toList();
    }

    /** Its value at a point, if the point has it. */
    Optional<Estimate> at(Point point) {
        // A goodput of zero in every run is a result, and is shown as zero.
        if (!headline && point.value(key) == 0) {
            return Optional.of(new Estimate(0, Double.NaN, Double.NaN, point.values(key).length));
        }
        return (headline ? point.headline(key) : Optional.of(point.quantity(key)))
                .filter(quantity -> !quantity.observations().isEmpty())
                .map(Estimate::of);
    }

    String label() {
        return model.label();
    }

    String unit() {
        return model.unit();
    }

    double value(Point point) {
        return at(point).map(Estimate::value).orElse(Double.NaN);
    }

    /** Whether a comparison's ratio is of this measure. */
    boolean gave(Ratio ratio) {
        return headline
                ? ratio.name().equals(key)
                : ratio.before().noisyAs().equals(key) && ratio.name().equals(label());
    }

    /** Its name as a column or a --json key. */
    String column() {
        return id().substring("by-".length()).replace('-', '_');
    }

    String axis() {
        return unit().isEmpty() ? label() : label() + " (" + unit() + ")";
    }

    /** "highest" or "lowest", whichever is faster. */
    String best() {
        return model.faster() == Faster.HIGHER ? "highest" : "lowest";
    }

    /** Makes the faster of two values the greater. */
    double speed(double value) {
        return model.faster() == Faster.HIGHER ? value : -value;
    }

    private static String key(String name, List<Point> points) {
        return Stream.of(Metric.values())
                .filter(metric -> metric.id().equals(name))
                .findFirst()
                .map(metric -> metric.keyFor(points))
                .orElse(name);
    }

    /** Names its table and its figure. A headline's name may come from a stranger's summary, and here it becomes the name of a file. */
    String id() {
        String slug = key.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        return "by-" + slug.substring(0, Math.min(60, slug.length())).replace('_', '-');
    }
}
