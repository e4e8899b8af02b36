package repro.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Quantity.Observation;
import repro.result.Result;
import repro.verdict.Estimate;
import repro.verdict.Ratio;

/**
 * One thing that several results are shown by: a common metric, or a headline of their suite.
 *
 * @param id names its table and its figure
 * @param key a metric's key, or a headline's name
 */
record Measure(String id, String key, boolean headline, String label, String unit, Faster faster) {
    private static final List<Metric> USUAL = List.of(
            Metric.OUTPUT_THROUGHPUT, Metric.TOKENS_PER_S, Metric.TTFT, Metric.TPOT, Metric.E2EL, Metric.GOODPUT);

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
                .forEach(q ->
                        measures.add(new Measure(slug(q.name()), q.name(), true, q.label(), q.unit(), q.faster())));
        // A suite of several points has headlines of its own at each, so only the common metrics show it as a whole.
        if (headlines.isEmpty() || !onePoint) {
            List<String> names =
                    asked.isEmpty() ? USUAL.stream().map(Metric::id).toList() : asked;
            names.forEach(name -> measures.add(metric(key(name, points))));
        }
        Set<String> seen = new HashSet<>();
        return measures.stream()
                .filter(measure -> seen.add(measure.id)
                        && points.stream().anyMatch(point -> measure.at(point).isPresent()))
                .toList();
    }

    /** Its value at a point, if the point has it. */
    Optional<Estimate> at(Point point) {
        double[] values = headline ? new double[0] : point.values(key);
        Stream<Quantity> found = headline
                ? point.headlines().stream().filter(quantity -> quantity.name().equals(key))
                : Stream.of(Quantity.of(
                        key,
                        unit,
                        faster,
                        IntStream.range(0, values.length)
                                .mapToObj(i -> new Observation("" + i, "", values[i]))
                                .toList()));
        // A quantity holds no zeros, but a goodput of zero is a result, and leaving it out would flatter the mean.
        if (Arrays.stream(values).anyMatch(value -> value == 0)) {
            return Optional.of(new Estimate(Stats.mean(values), Double.NaN, Double.NaN, values.length));
        }
        return found.filter(quantity -> !quantity.observations().isEmpty())
                .findFirst()
                .map(Estimate::of);
    }

    double value(Point point) {
        return at(point).map(Estimate::value).orElse(Double.NaN);
    }

    /** Whether a comparison's ratio is of this measure. */
    boolean gave(Ratio ratio) {
        return headline
                ? ratio.name().equals(key)
                : ratio.before().noisyAs().equals(key) && ratio.name().equals(label);
    }

    /** Its name as a column or a --json key. */
    String column() {
        return id.substring("by-".length()).replace('-', '_');
    }

    String axis() {
        return unit.isEmpty() ? label : label + " (" + unit + ")";
    }

    /** "highest" or "lowest", whichever is faster. */
    String best() {
        return faster == Faster.HIGHER ? "highest" : "lowest";
    }

    /** Makes the faster of two values the greater. */
    double speed(double value) {
        return faster == Faster.HIGHER ? value : -value;
    }

    /** A metric is shown by its median, unless more points have its mean. */
    private static String key(String name, List<Point> points) {
        return Stream.of(Metric.values())
                .filter(metric -> metric.id().equals(name))
                .findFirst()
                .map(metric -> having(metric.key("mean"), points) > having(metric.key("median"), points)
                        ? metric.key("mean")
                        : metric.key("median"))
                .orElse(name);
    }

    private static long having(String key, List<Point> points) {
        return points.stream().filter(point -> point.values(key).length > 0).count();
    }

    private static Measure metric(String key) {
        Metric metric = Metric.ofKey(key).orElseThrow();
        String statistic = metric.isTime() && !key.startsWith("median") ? key.substring(0, key.indexOf('_')) + " " : "";
        return new Measure(slug(key), key, false, statistic + metric.label(), metric.unit(), metric.faster());
    }

    /** A headline's name may come from a stranger's summary, and here it becomes the name of a file. */
    private static String slug(String name) {
        String slug = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        return "by-" + slug.substring(0, Math.min(60, slug.length())).replace('_', '-');
    }
}
