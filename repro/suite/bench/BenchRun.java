package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Lateness;
import repro.analysis.Stats;
import repro.base.Json;
import repro.base.Node;
import repro.result.Condition;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Request;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.workload.PointSettings;

/**
 * One run in a record.
 *
 * @param node its place in the record
 * @param figures every figure of it, by vLLM's names and our definitions
 */
record BenchRun(Node node, PointSettings point, List<BenchRequest> requests, Run figures) {
    static final List<Metric> TIMES = List.of(Metric.TTFT, Metric.TPOT, Metric.ITL, Metric.E2EL);

    private static final double IDLE_SHARE = 0.01;

    static BenchRun of(Node node) {
        Map<String, String> flags = new LinkedHashMap<>();
        node.get("flags").members().forEach((key, value) -> flags.put(key, value.text()));
        PointSettings point = new PointSettings(flags);
        Node rows = node.get("requests");
        rows.require(rows.json().isArray(), "a list");
        // One at a time, since those of a long run are on the disk.
        List<BenchRequest> requests = IntStream.range(0, rows.json().size())
                .mapToObj(i -> BenchRequest.of(withoutText(rows.get(i))))
                .toList();
        rows.require(!requests.isEmpty(), "a list of at least one request");
        List<Request> timed = requests.stream().map(BenchRequest::request).toList();
        // As in vLLM, the duration includes the gap before the first arrival.
        double durationS = Stats.max(Stats.of(requests, BenchRequest::endedS));
        Optional<String> late = lateness(point, timed);
        Run run = Run.of(timed).with(Run.DURATION, durationS).with(new Condition(Lateness.CONDITION, late.orElse("")));
        Goodput goodput = new Goodput(point.goodputMs());
        if (goodput.given()) {
            run = run.with(
                    Metric.GOODPUT.id(), timed.stream().filter(goodput::met).count() / durationS);
        }
        // A report asks for each statistic many times, and a long run has millions of gaps.
        for (Metric metric : TIMES) {
            TimeCounts samples = TimeCounts.of(metric, timed);
            for (String statistic : statistics(point)) {
                run = run.with(metric.key(statistic), samples.named(statistic));
            }
        }
        return new BenchRun(node, point, requests, run);
    }

    /** The answers of a long run are large, and only {@link #text} needs them. */
    private static Node withoutText(Node row) {
        return row.json() instanceof ObjectNode all
                ? new Node(
                        row.file(),
                        row.pointer(),
                        Json.object().<ObjectNode>setAll(all).without("text"))
                : row;
    }

    /** The answer to the request at this place in {@link #requests}. */
    String text(int place) {
        return node.get("requests").get(place).get("text").textOr("");
    }

    /** Whether arrivals have times of their own. Otherwise all are offered at once, and only the cap spreads them. */
    static boolean scheduled(PointSettings point) {
        return Double.isFinite(point.load().rate())
                || point.load().ramp().isPresent()
                || point.load().selfTimed();
    }

    /** Without a schedule, a late send only leaves a place idle, which matters in proportion to the time of the requests. */
    private static Optional<String> lateness(PointSettings point, List<Request> requests) {
        double[] lateMs = Stats.of(requests, Request::lateMs);
        double busyMs =
                1e3 * Stats.sum(Stats.of(requests, request -> request.times().doneS()));
        return scheduled(point) || Stats.sum(lateMs) > IDLE_SHARE * busyMs ? Lateness.fault(lateMs) : Optional.empty();
    }

    /** Where many answers were buffered, the rest are the short ones, and their token times are no fair sample. */
    BenchRun withoutTokenTimes() {
        Point blanked = Point.of(Workload.UNKNOWN, Setup.UNKNOWN, figures).withoutTokenTimes();
        return new BenchRun(node, point, requests, blanked.runs().getFirst());
    }

    String unit() {
        return node.get("unit").text();
    }

    int repeat() {
        return node.get("repeat").integer();
    }

    /** What the search made of it, if it is a probe. */
    Optional<Probe> probe() {
        return Optional.of(node.get("probe")).filter(Node::present).map(probe -> probe.as(Probe.class));
    }

    /** The requests that succeeded. */
    List<BenchRequest> completed() {
        return requests.stream().filter(request -> request.request().ok()).toList();
    }

    double total(ToDoubleFunction<BenchRequest> ofCompleted) {
        return Stats.sum(Stats.of(completed(), ofCompleted));
    }

    /** How many requests really went out a second. A cap, a late client or an early stop makes it another than was offered. */
    double sentRate() {
        return requests.size()
                / Stats.max(
                        Stats.of(figures.requests(), request -> request.send().sentS()));
    }

    /** Whether its queue grew. Only a fixed rate can be too high. */
    boolean queueGrew() {
        return Double.isFinite(point.load().rate())
                && QueueGrowth.of(
                                point.load().rate(),
                                Stats.of(
                                        requests,
                                        request -> request.request().send().plannedS()),
                                Stats.of(requests, BenchRequest::endedS))
                        .growing();
    }

    /** The statistics to give for each time: the usual ones, and those of --metric-percentiles. */
    List<String> statistics() {
        return statistics(point);
    }

    private static List<String> statistics(PointSettings point) {
        return Stream.concat(
                        Metric.STATISTICS.stream(), point.percentiles().stream().map(BenchRun::percentileName))
                .distinct()
                .toList();
    }

    /** Its figures, as the record states them beside the rows. */
    Map<String, Double> summary() {
        Map<String, Double> summary = new LinkedHashMap<>();
        Stream.concat(
                        Stream.of(
                                Run.DURATION,
                                Run.COMPLETED,
                                Run.FAILED,
                                Run.INPUT_TOKENS,
                                Run.OUTPUT_TOKENS,
                                Metric.REQUEST_THROUGHPUT.id(),
                                Metric.GOODPUT.id(),
                                Metric.OUTPUT_THROUGHPUT.id()),
                        TIMES.stream().flatMap(metric -> statistics().stream().map(metric::key)))
                .forEach(key -> summary.put(key, figures.value(key)));
        return summary;
    }

    private static String percentileName(double percentile) {
        return "p" + BigDecimal.valueOf(percentile).stripTrailingZeros().toPlainString();
    }
}
