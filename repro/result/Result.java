package repro.result;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Fmt;

/**
 * What a file or a run folder measured, in terms that all formats share.
 *
 * @param kind the suite or tool whose format it came in
 * @param notes what repro noted while it measured, for each record; none for anyone else's run, or for a summary
 */
public record Result(String kind, List<Point> points, List<LiveNotes> notes) {
    public Result(String kind, List<Point> points) {
        this(kind, points, List.of());
    }

    /** Gathers runs into points, in the order of their first appearance. Only true repeats share a point. */
    public static Result of(String kind, List<Point> runs) {
        List<Point> points = new ArrayList<>();
        for (Point next : runs) {
            IntStream.range(0, points.size())
                    .filter(i -> Repeats.of(points.get(i), next))
                    .findFirst()
                    .ifPresentOrElse(i -> points.set(i, points.get(i).joined(next)), () -> points.add(next));
        }
        return new Result(kind, points);
    }

    /** Several records of one run as one result. */
    public static Result pool(List<Result> records) {
        String kind = records.getFirst().kind();
        return records.size() == 1
                ? records.getFirst()
                : new Result(
                        kind,
                        of(
                                        kind,
                                        records.stream()
                                                .flatMap(record -> record.points().stream())
                                                .toList())
                                .points(),
                        records.stream()
                                .flatMap(record -> record.notes().stream())
                                .toList());
    }

    /** What all of its points were measured on. */
    public Setup setup() {
        return Setup.common(points.stream().map(Point::setup).toList());
    }

    public Result withEachPoint(UnaryOperator<Point> change) {
        return new Result(kind, points.stream().map(change).toList(), notes);
    }

    /** This result with these facts laid over those of each point. */
    public Result with(Setup facts) {
        return withEachPoint(point -> point.with(point.setup().with(facts)));
    }

    /** This result with one more condition on each run. */
    public Result with(Condition condition) {
        return withEachPoint(point -> point.withEachRun(run -> run.with(condition)));
    }

    /** Whether repro measured it, and has its notes. */
    public boolean live() {
        return !notes.isEmpty();
    }

    public List<Window> windows() {
        return notes.stream().flatMap(record -> record.windows().stream()).toList();
    }

    /** Every condition of validity. One that some run does not meet is listed with each of its faults alone. */
    public List<Condition> conditions() {
        List<Condition> all = Stream.concat(somethingCompleted(), runs().flatMap(run -> run.conditions().stream()))
                .distinct()
                .toList();
        Set<String> unmet = new HashSet<>();
        all.stream().filter(condition -> !condition.met()).forEach(condition -> unmet.add(condition.name()));
        return all.stream()
                .filter(condition -> !condition.met() || !unmet.contains(condition.name()))
                .toList();
    }

    /** Why its figures cannot be used; empty if they can. */
    public List<String> invalid() {
        return conditions().stream()
                .filter(condition -> !condition.met())
                .map(Condition::fault)
                .toList();
    }

    /** A name for each point: its load, and whatever else tells it from the others. On a page of tables, that is its line. */
    public List<String> pointNames() {
        if (points.stream().anyMatch(point -> point.place().handMade())) {
            return IntStream.range(0, points.size())
                    .mapToObj(i -> "point " + (i + 1) + " (line "
                            + points.get(i).place().line() + ")")
                    .toList();
        }
        List<Function<Point, String>> parts = new ArrayList<>();
        parts.add(point -> point.workload().lengths());
        Map<Setup, Map<String, Fact>> facts = new HashMap<>();
        points.stream()
                .flatMap(point -> facts.computeIfAbsent(point.setup(), Setup::facts).keySet().stream())
                .distinct()
                .forEach(fact -> parts.add(point -> facts.getOrDefault(point.setup(), Map.of())
                        .getOrDefault(fact, Fact.UNKNOWN)
                        .value()));
        List<String> names =
                points.stream().map(point -> point.workload().load()).toList();
        for (Function<Point, String> part : parts) {
            List<String> before = names;
            List<String> longer = IntStream.range(0, points.size())
                    .mapToObj(i -> joined(before.get(i), part.apply(points.get(i))))
                    .toList();
            names = Set.copyOf(longer).size() > Set.copyOf(before).size() ? longer : before;
        }
        List<String> found = names;
        boolean unique = Set.copyOf(found).size() == found.size() && !found.contains("");
        return unique
                ? found
                : IntStream.range(0, found.size())
                        .mapToObj(i -> joined("point " + (i + 1), found.get(i)))
                        .toList();
    }

    /** A sweep that overloads the server at its last point is still valid; a verdict counts those failures. */
    private Stream<Condition> somethingCompleted() {
        if (runs().noneMatch(run -> run.value(Run.COMPLETED) >= 0)) {
            return Stream.empty();
        }
        String first = runs().flatMap(run -> run.requests().stream())
                .map(Request::error)
                .filter(error -> !error.isBlank())
                .findFirst()
                .map(error -> ", and the first error was: " + Fmt.line(error))
                .orElse("");
        boolean met = runs().anyMatch(run -> run.value(Run.COMPLETED) != 0);
        return Stream.of(Condition.of("some request completed", met, "nothing completed" + first));
    }

    public Stream<Run> runs() {
        return points.stream().flatMap(point -> point.runs().stream());
    }

    private static String joined(String first, String second) {
        return String.join(
                ", ", Stream.of(first, second).filter(part -> !part.isEmpty()).toList());
    }
}
