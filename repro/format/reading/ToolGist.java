package repro.format.reading;

import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;

/** What another tool's result says, in the sentence or two that fit a report's first screen. */
final class ToolGist {
    private static final int MOST_LISTED = 3;

    private ToolGist() {}

    static String of(Result result) {
        List<Point> points = result.points();
        if (points.size() == 1) {
            return onePoint(points.getFirst());
        }
        List<String> names = result.pointNames();
        List<Integer> measured = IntStream.range(0, points.size())
                .filter(i -> Double.isFinite(throughput(points.get(i))))
                .boxed()
                .toList();
        if (measured.isEmpty()) {
            return "The first of " + points.size() + " measurements: " + onePoint(points.getFirst());
        }
        IntFunction<String> words = i -> Units.tokensPerS(throughput(points.get(i))) + " (" + names.get(i) + ")";
        if (points.size() <= MOST_LISTED) {
            return "The throughput is "
                    + Fmt.list(measured.stream().map(words::apply).toList()) + ".";
        }
        List<Integer> rising = measured.stream()
                .sorted(Comparator.comparingDouble(i -> throughput(points.get(i))))
                .toList();
        return Fmt.of(
                "Over %d measurements, the throughput runs from %s to %s.",
                points.size(), words.apply(rising.getFirst()), words.apply(rising.getLast()));
    }

    private static String onePoint(Point point) {
        String load =
                point.workload().load().isEmpty() ? "" : " (" + point.workload().load() + ")";
        String rate = point.value(Metric.REAL_TIME_FACTOR) > 0 && !(throughput(point) > 0)
                ? "The real-time factor is " + Fmt.number(point.value(Metric.REAL_TIME_FACTOR)) + load + ". "
                : Double.isNaN(throughput(point))
                        ? ""
                        : "The throughput is " + Units.tokensPerS(throughput(point)) + load + ". ";
        for (Metric time : List.of(Metric.TTFT, Metric.E2EL, Metric.TPOT)) {
            double ms = point.value(time.keyFor(List.of(point)));
            if (Double.isFinite(ms)) {
                return Fmt.of(
                        "%sThe %s %s is %s%s.%s",
                        rate,
                        time.keyFor(List.of(point)).split("_", -1)[0],
                        time.label(),
                        Units.ms(ms),
                        rate.isEmpty() ? load : "",
                        point.runs().size() > 1
                                ? " That is the average of " + point.runs().size() + " runs."
                                : "");
            }
        }
        return rate.isEmpty() ? "It has no time or rate to report." : rate.strip();
    }

    private static double throughput(Point point) {
        return point.average(ToolGist::tokensPerS);
    }

    /** A server's output throughput, or the rate of a test of llama-bench. */
    static double tokensPerS(Run run) {
        return Stats.known(run.value(Metric.OUTPUT_THROUGHPUT), run.value(Metric.TOKENS_PER_S));
    }
}
