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
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Point;
import repro.workload.Flag;

/**
 * Points that differ only in their load, from the lightest to the heaviest.
 *
 * @param name what tells it from the record's other sweeps; empty if there are none
 */
record Sweep(String name, List<Point> points) {
    /** A knee needs a point on each side of it. */
    private static final int FEWEST_POINTS = 3;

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
        List<Point> measured = points.stream().filter(point -> power(point) > 0).toList();
        return measured.size() < FEWEST_POINTS
                ? Optional.empty()
                : measured.stream().max(Comparator.comparingDouble(Sweep::power));
    }

    /** The best point, unless it is the heaviest: the knee then lies beyond the sweep. */
    Optional<Point> knee() {
        return best().filter(point -> !point.equals(points.getLast()));
    }

    /** The best point's load. If that is the lightest that was tried, the knee may lie below it. */
    String kneeLoad() {
        Point best = best().orElseThrow();
        return best.workload().load()
                + (best.equals(points.getFirst()) && best.workload().maxConcurrency() > 1 ? ", or lower" : "");
    }

    /** What the heaviest load gives beside the best one, as the end of a sentence. */
    String beyond() {
        Point best = best().orElseThrow();
        Point last = points.getLast();
        Metric throughput = Medium.of(best.workload()).throughput;
        return last.value(Metric.E2EL) > 0
                ? Fmt.of(
                        "%s gives %.2f times the throughput at %.2f times the latency.",
                        last.workload().load(),
                        last.value(throughput) / best.value(throughput),
                        last.value(Metric.E2EL) / best.value(Metric.E2EL))
                : "no request completes at " + last.workload().load() + ".";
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
