package repro.suite.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Run;
import repro.result.Turns;
import repro.workload.Flag;

/**
 * Points that differ only in their load, from the lightest to the heaviest.
 *
 * @param name what tells it from the record's other sweeps; empty if there are none
 */
record Sweep(String name, List<Point> points) {
    /** A knee needs a point on each side of it. */
    private static final int FEWEST_POINTS = 3;

    private static final double MOST_FAILED = 0.05;

    /** Some engines end answers early at any load, so only a rise over the lightest counts. */
    private static final double MOST_RISE_IN_SHORT = 0.25;

    /** Where both the rate and the cap have lists, each cap makes a sweep along the rates. */
    static List<Sweep> of(List<Point> points, Function<Point, Map<String, String>> flags) {
        Flag along = varies(points, flags, Flag.REQUEST_RATE.key()) ? Flag.REQUEST_RATE : Flag.MAX_CONCURRENCY;
        Comparator<Point> lightestFirst = Comparator.comparingDouble(
                        (Point point) -> point.workload().requestRate())
                .thenComparingDouble(point -> point.workload().maxConcurrency());
        return points.stream()
                .collect(groupingBy(
                        point -> others(point, points, flags, along), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(entry -> new Sweep(
                        entry.getKey(),
                        entry.getValue().stream().sorted(lightestFirst).toList()))
                .toList();
    }

    /**
     * The point with the most throughput for its latency, which is the usual definition of the knee (Kleinrock's
     * "power"). Below it, more load buys more throughput than it costs in latency; above it, less. It is empty if the
     * sweep is too short to have one.
     */
    Optional<Point> best() {
        List<Point> measured =
                sound().stream().filter(point -> power(point) > 0).toList();
        return (loss().isEmpty() ? measured : points).size() < FEWEST_POINTS
                ? Optional.empty()
                : measured.stream().max(Comparator.comparingDouble(Sweep::power));
    }

    /** The points below the first at which the server loses work. From there on, its figures flatter it. */
    List<Point> sound() {
        return points.stream().takeWhile(point -> lostAt(point).isEmpty()).toList();
    }

    /** What is lost at that first load, as a clause. */
    Optional<String> loss() {
        return points.stream()
                .flatMap(point ->
                        lostAt(point).map(what -> "with " + point.workload().load() + ", " + what).stream())
                .findFirst();
    }

    private Optional<String> lostAt(Point point) {
        boolean talks = point.workload().conversations();
        double failed = Stats.sum(point.values(talks ? Turns.FAILED : Run.FAILED));
        double all = failed + Stats.sum(point.values(talks ? Turns.COMPLETED : Run.COMPLETED));
        if (failed > MOST_FAILED * all) {
            return Optional.of(Fmt.of("%.0f of %.0f %s failed", failed, all, talks ? "conversations" : "requests"));
        }
        return shortShare(point) - shortShare(points.getFirst()) > MOST_RISE_IN_SHORT
                ? Optional.of(Fmt.of(
                        "%.0f of %.0f answers were cut short",
                        Stats.sum(point.values(Run.CUT_SHORT)), Stats.sum(point.values(Run.COMPLETED))))
                : Optional.empty();
    }

    private static double shortShare(Point point) {
        return Stats.sum(point.values(Run.CUT_SHORT)) / Stats.sum(point.values(Run.COMPLETED));
    }

    /** The best point, unless it is the heaviest: the knee then lies beyond the sweep. */
    Optional<Point> knee() {
        return best().filter(point -> !point.equals(points.getLast()));
    }

    /** What tells it from other sweeps, with a space before it; empty if it has no name. */
    String which() {
        return name.isEmpty() ? "" : " with " + name;
    }

    /** The best point's load. If that is the lightest that was tried, the knee may lie below it. */
    String kneeLoad() {
        Point best = best().orElseThrow();
        return best.workload().load()
                + (best.equals(points.getFirst()) && best.workload().maxConcurrency() > 1 ? ", or lower" : "");
    }

    /** What the heaviest sound load gives beside the best one, and what a heavier one loses, as the end of a sentence. */
    String beyond() {
        Point best = best().orElseThrow();
        Point last = sound().getLast();
        Metric throughput = Medium.of(best.workload()).throughput;
        Stream<String> gain = Stream.of(last)
                .filter(point -> !point.equals(best))
                .map(_ -> Fmt.of(
                        "%s gives %.2f times the throughput at %.2f times the latency",
                        last.workload().load(),
                        last.value(throughput) / best.value(throughput),
                        last.value(Metric.E2EL) / best.value(Metric.E2EL)));
        return Stream.concat(gain, loss().stream()).collect(joining("; ", "", "."));
    }

    private static double power(Point point) {
        return point.value(Medium.of(point.workload()).throughput) / point.value(Metric.E2EL);
    }

    /** Such as "random-input-len 512". The number of requests is left out, since a search sets it for each rate. */
    static String others(
            Point point, List<Point> all, Function<Point, Map<String, String>> flagsOf, Flag... apartFrom) {
        Map<String, String> flags = new TreeMap<>(flagsOf.apply(point));
        Stream.concat(Stream.of(apartFrom), Stream.of(Flag.NUM_PROMPTS)).forEach(flag -> flags.remove(flag.key()));
        return flags.entrySet().stream()
                .filter(flag -> varies(all, flagsOf, flag.getKey()))
                .map(flag -> flag.getKey() + " " + flag.getValue())
                .collect(joining(", "));
    }

    private static boolean varies(List<Point> points, Function<Point, Map<String, String>> flags, String key) {
        return points.stream()
                        .map(point -> flags.apply(point).getOrDefault(key, ""))
                        .distinct()
                        .count()
                > 1;
    }
}
