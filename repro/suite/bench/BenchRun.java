package repro.suite.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Node;
import repro.check.Lateness;
import repro.result.AnswerHashes;
import repro.result.Condition;
import repro.result.Goodput;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Request;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Turns;
import repro.result.Workload;
import repro.suite.bench.search.Probe;
import repro.workload.PointSettings;
import repro.workload.RequestFormat;

/**
 * One run in a record.
 *
 * @param node its place in the record
 * @param requests as they were logged, even where their token times are in no figure
 * @param figures every figure of it, by vLLM's names and our definitions
 */
record BenchRun(Node node, PointSettings point, List<Request> requests, Run figures) {

    /** Answers for which an earlier release took each chunk, or the forced length, for the count that their server lacked. */
    static final String UNCOUNTED = "uncounted";

    private static final double IDLE_SHARE = 0.01;

    static BenchRun of(Node node) {
        Map<String, String> flags = new LinkedHashMap<>();
        node.get("flags").members().forEach((key, value) -> flags.put(key, value.text()));
        PointSettings point = new PointSettings(flags);
        Node rows = node.get("requests");
        rows.require(rows.json().isArray(), "a list");
        // One at a time, since those of a long run are on the disk.
        List<Request> timed = new ArrayList<>();
        int uncounted = 0;
        int unusable = 0;
        List<String> hashes = new ArrayList<>();
        for (int i = 0; i < rows.json().size(); i++) {
            Node row = rows.get(i);
            timed.add(RequestRows.read(row));
            uncounted += row.get("uncounted").flag() && timed.getLast().ok() ? 1 : 0;
            unusable += row.get("flaw").textOr("").isEmpty() ? 0 : 1;
            // A probe that was given up lacks some requests, and the places of those after them would be wrong.
            if (i < AnswerHashes.MOST && row.get("index").numberOrNaN() == i && !point.conversations()) {
                hashes.add(
                        timed.getLast().ok() && row.get("text").present()
                                ? AnswerHashes.hash(row.get("text").text())
                                : AnswerHashes.ABSENT);
            }
        }
        rows.require(!timed.isEmpty(), "a list of at least one request");
        // As in vLLM, the duration includes the gap before the first arrival.
        double durationS = Stats.max(Stats.of(timed, Request::endS));
        Optional<String> late = lateness(point, timed);
        Run run = Run.of(timed)
                .named(node.get("unit").text())
                .with(Run.DURATION, durationS)
                .with(Run.REPEATED_PROMPTS, node.get("repeated_prompts").numberOrNaN())
                .with(Run.STAND_IN_TOKENIZER, node.get("approximate").flag() ? 1 : Double.NaN)
                .with(UNCOUNTED, uncounted > 0 ? uncounted : Double.NaN)
                .with(Run.UNUSABLE, unusable > 0 ? unusable : Double.NaN)
                .with(answers(node, point, hashes))
                .with(new Condition(Lateness.CONDITION, late.orElse("")));
        Goodput goodput = new Goodput(point.goodputMs());
        if (goodput.given()) {
            run = run.with(
                    Metric.GOODPUT.id(), timed.stream().filter(goodput::met).count() / durationS);
        }
        // A report asks for each statistic many times, and a long run has millions of gaps.
        for (String key : List.of(Run.STALLED, Run.AUDIO_SECONDS)) {
            run = run.with(key, run.value(key));
        }
        for (Metric metric : Medium.of(point.describe()).times) {
            TimeCounts samples = TimeCounts.of(metric, timed);
            for (String statistic : statistics(point)) {
                run = run.with(metric.key(statistic), samples.named(statistic));
            }
        }
        return new BenchRun(node, point, timed, run);
    }

    /** Only greedy answers can be expected to come out the same. */
    private static AnswerHashes answers(Node node, PointSettings point, List<String> hashes) {
        RequestFormat format = point.format();
        JsonNode fields = format.fields();
        boolean greedy = fields.path("temperature").asDouble(1) == 0
                || fields.path("top_k").asInt() == 1;
        String prompts = node.get("prompts_sha256").textOr("");
        return greedy && !prompts.isEmpty() && !format.speech()
                ? AnswerHashes.of(prompts + format.chat() + fields, hashes)
                : AnswerHashes.NONE;
    }

    /** Without a schedule, a late send only leaves a place idle, which matters in proportion to the time of the requests. */
    private static Optional<String> lateness(PointSettings point, List<Request> requests) {
        double[] lateMs = Stats.of(requests, Request::lateMs);
        double busyMs =
                1e3 * Stats.sum(Stats.of(requests, request -> request.times().doneS()));
        return point.describe().scheduled() || Stats.sum(lateMs) > IDLE_SHARE * busyMs
                ? Lateness.fault(lateMs)
                : Optional.empty();
    }

    Medium medium() {
        return Medium.of(point.describe());
    }

    ServerLog server() {
        return new ServerLog(node.get("server"), figures);
    }

    /** This run with what follows from its figures: those of its conversations, and the server's. */
    BenchRun completed() {
        return with(figures.with(point.conversations() ? Turns.figures(figures.requests()) : Map.of())
                .with(server().figures()));
    }

    BenchRun with(Run other) {
        return new BenchRun(node, point, requests, other);
    }

    /** The answer to the request at this place in {@link #requests}, and all else that was logged of it. */
    Node row(int place) {
        return node.get("requests").get(place);
    }

    /** Runs with the same flags as a point. We ran it, so a default is as certain as a flag that was typed. A file's lengths are the means of what was sent. */
    static Point point(List<BenchRun> repeats, Setup setup) {
        Workload asked = repeats.getFirst().point.describe();
        List<Run> runs = repeats.stream().map(BenchRun::figures).toList();
        Workload workload = asked.withCount(
                        repeats.getFirst().node.get("offered").number())
                .withLengths(
                        Stats.known(
                                asked.inputLen(),
                                Stats.median(Stats.of(
                                        runs,
                                        run -> Stats.mean(Stats.of(
                                                run.requests(),
                                                request -> request.tokens().sent()))))),
                        Stats.known(
                                asked.outputLen(),
                                Stats.median(Stats.of(
                                        runs, run -> run.value(Run.OUTPUT_TOKENS) / run.value(Run.COMPLETED)))));
        for (String name : asked.settings().keySet()) {
            workload = workload.stated(name, asked.setting(name));
        }
        return new Point(workload, setup, runs);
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

    /** How many requests or conversations really went out a second. A cap, a late client or an early stop makes it another than was offered. */
    double sentRate() {
        double[] sentS = Stats.of(
                Turns.conversations(requests), turns -> turns.getFirst().send().sentS());
        return sentS.length / Stats.max(sentS);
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
        Medium medium = medium();
        Stream.of(
                        Stream.of(Run.DURATION, Run.COMPLETED, Run.FAILED),
                        medium == Medium.TEXT
                                ? Stream.of(Run.INPUT_TOKENS, Run.OUTPUT_TOKENS)
                                : Stream.of(Run.STALLED, Run.AUDIO_SECONDS, Metric.REAL_TIME_FACTOR.id()),
                        Stream.of(Metric.REQUEST_THROUGHPUT, Metric.GOODPUT, medium.throughput)
                                .map(Metric::id),
                        medium.times.stream()
                                .flatMap(metric -> statistics().stream().map(metric::key)))
                .flatMap(keys -> keys)
                .forEach(key -> summary.put(key, figures.value(key)));
        return summary;
    }

    private static String percentileName(double percentile) {
        return "p" + BigDecimal.valueOf(percentile).stripTrailingZeros().toPlainString();
    }
}
