package repro.result;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a file or a run folder measured, in terms that all formats share.
 *
 * @param kind the suite or tool whose format it came in
 * @param setup what all of its points were measured on
 * @param headlines a suite's own quantities, which count only against another result of that suite
 */
public record Result(String kind, Setup setup, List<Point> points, List<Quantity> headlines) {
    /** Gathers runs into points, in the order of their first appearance. Only true repeats share a point. */
    public static Result of(String kind, List<Point> runs) {
        List<Point> points = new ArrayList<>();
        for (Point next : runs) {
            int i = 0;
            while (i < points.size() && !Repeats.of(points.get(i), next)) {
                i++;
            }
            if (i == points.size()) {
                points.add(next);
            } else {
                Point earlier = points.get(i);
                points.set(
                        i,
                        new Point(
                                earlier.workload(),
                                earlier.setup(),
                                Stream.concat(earlier.runs().stream(), next.runs().stream())
                                        .toList()));
            }
        }
        return new Result(kind, Setup.common(points.stream().map(Point::setup).toList()), points, List.of());
    }

    /** Every condition of validity in every run. */
    public List<Condition> conditions() {
        return points.stream()
                .flatMap(point -> point.runs().stream())
                .flatMap(run -> run.conditions().stream())
                .distinct()
                .toList();
    }
}
