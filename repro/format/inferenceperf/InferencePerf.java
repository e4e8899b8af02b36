package repro.format.inferenceperf;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import repro.audit.Claims;
import repro.audit.Digits;
import repro.audit.JsonValues;
import repro.audit.Order;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Lateness;
import repro.check.QueueChecks;
import repro.check.Warning;
import repro.format.reading.Benchmark;
import repro.format.reading.StatedFigures;
import repro.format.reading.ToolReading;
import repro.format.reading.Workloads;
import repro.result.Metric;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Format;
import repro.study.Reading;

/** The lifecycle summary of Kubernetes' inference-perf, of a whole run or of one stage. Its times are in seconds. */
public final class InferencePerf implements Format {
    private static final String GLOSSARY =
            "Its time per output token is ours, though older versions divide by stream events. Its normalized time per output token includes the wait for the first token."
                    + " The file names no model; a summary of a whole run pools stages of different load.";

    private static final Map<Metric, String> TIMES = new TreeMap<>(Map.of(
            Metric.TTFT, "time_to_first_token",
            Metric.TPOT, "time_per_output_token",
            Metric.ITL, "inter_token_latency",
            Metric.E2EL, "request_latency"));

    @Override
    public String name() {
        return "inference-perf";
    }

    @Override
    public Fit fit(Source source) {
        return Fit.EXACT.when(JsonValues.objects(source).stream().anyMatch(InferencePerf::isOne));
    }

    private static boolean isOne(Node summary) {
        return summary.get("load_summary").json().isObject()
                && summary.at("/successes/latency").json().isObject();
    }

    @Override
    public Reading read(Source source) {
        Claims claims = new Claims();
        List<Node> summaries =
                JsonValues.objects(source).stream().filter(InferencePerf::isOne).toList();
        if (summaries.isEmpty()) {
            throw Failure.input("%s: no summary of inference-perf is in it", source.name());
        }
        List<Benchmark> entries =
                summaries.stream().map(summary -> entry(summary, claims)).toList();
        source.documents().forEach(claims::close);
        return ToolReading.of("inference-perf", entries, claims.list(), List.of(ToolReading.glossary(GLOSSARY)));
    }

    private static Benchmark entry(Node summary, Claims claims) {
        Node load = summary.get("load_summary");
        Node good = summary.get("successes");
        double completed = JsonValues.number(good.get("count"));
        double input = JsonValues.number(JsonValues.first(good, "/prompt_len/mean", "/prompt_tokens/mean"));
        double output = JsonValues.number(good.at("/output_len/mean"));
        double perSecond = JsonValues.number(good.at("/throughput/requests_per_sec"));
        check(summary, claims, input, output);
        Stream.of("requested_rate", "concurrency").forEach(setting -> claims.exempt(load.get(setting)));

        StatedFigures stated = new StatedFigures(0)
                .put(Run.COMPLETED, good.get("count"), 1)
                .put(Run.FAILED, summary.at("/failures/count"), 1)
                .put(Metric.REQUEST_THROUGHPUT.id(), good.at("/throughput/requests_per_sec"), 1)
                .put(Metric.OUTPUT_THROUGHPUT.id(), good.at("/throughput/output_tokens_per_sec"), 1);
        double stepMs = 1e3 * (mean(good, Metric.E2EL) - mean(good, Metric.TTFT)) / (output - 1);
        // A time per token that equals the mean gap between events was divided by the events.
        boolean perEvent = Math.abs(mean(good, Metric.TPOT) / mean(good, Metric.ITL) - 1) < 0.02
                && Math.abs(Math.log(1e3 * mean(good, Metric.TPOT) / stepMs)) > Math.log(1.5);
        TIMES.forEach((time, name) -> good.get("latency").get(name).members().forEach((statistic, value) -> {
            if (StatedFigures.TIME.matcher(time.key(statistic)).matches() && !(perEvent && time == Metric.TPOT)) {
                stated.put(time.key(statistic), value, 1e3);
            }
        }));
        stated.check(claims);
        Run run = stated.run(JsonValues.number(load.get("count")))
                .with(Run.DURATION, completed / perSecond)
                .with(Run.INPUT_TOKENS, Math.rint(completed * input))
                .with(Run.OUTPUT_TOKENS, Math.rint(completed * output));

        List<Caveat> findings = new ArrayList<>();
        double cap = JsonValues.limit(load.get("concurrency"));
        double lateMs =
                1e3 * JsonValues.number(JsonValues.first(load, "/schedule_delay/median", "/schedule_delay/p50"));
        // With a set concurrency, all requests are planned for the start and wait their turn.
        if (Double.isNaN(cap) && Lateness.fault(new double[] {lateMs}).isPresent()) {
            findings.add(QueueChecks.fellBehind("half of the sends were over " + Fmt.number(lateMs) + " ms late"));
        }
        if (perEvent) {
            findings.add(Warning.TIME_PER_EVENT.of(
                    "Its mean time per output token is %s ms, but its latency and lengths make about %s ms, because it divided by stream events. We leave its time per token out.",
                    Fmt.number(1e3 * mean(good, Metric.TPOT)), Fmt.number(stepMs)));
        }
        double rate = JsonValues.limit(load.get("requested_rate"));
        Workload workload = Workload.UNKNOWN.stated(Workload.TOOL, "inference-perf");
        if (Double.isFinite(cap)) {
            workload = workload.withLoad(Double.POSITIVE_INFINITY, cap);
        } else if (Double.isFinite(rate)) {
            workload = workload.withLoad(rate, Double.POSITIVE_INFINITY);
        }
        return new Benchmark(
                Workloads.filledFrom(workload, run), Setup.UNKNOWN, run, stated.highestPercentile(), findings);
    }

    private static double mean(Node successes, Metric time) {
        return JsonValues.number(
                successes.get("latency").get(TIMES.getOrDefault(time, "")).get("mean"));
    }

    private static void check(Node summary, Claims claims, double input, double output) {
        Node load = summary.get("load_summary");
        Node rates = summary.at("/successes/throughput");
        double completed = JsonValues.number(summary.at("/successes/count"));
        double perSecond = JsonValues.number(rates.get("requests_per_sec"));
        double inputPerS = JsonValues.number(rates.get("input_tokens_per_sec"));
        double outputPerS = JsonValues.number(rates.get("output_tokens_per_sec"));
        consistent(
                claims,
                load.get("count"),
                completed + JsonValues.number(summary.at("/failures/count")),
                "successes and failures together");
        consistent(
                claims,
                load.get("achieved_rate"),
                JsonValues.number(load.get("count")) / JsonValues.number(load.get("send_duration")),
                "the count over the time of sending",
                load.get("send_duration"));
        consistent(
                claims,
                rates.get("requests_per_sec"),
                completed / JsonValues.number(summary.get("benchmark_time_seconds")),
                "the count over the duration",
                summary.get("benchmark_time_seconds"));
        consistent(
                claims,
                rates.get("total_tokens_per_sec"),
                inputPerS + outputPerS,
                "input and output together",
                rates.get("input_tokens_per_sec"),
                rates.get("output_tokens_per_sec"));
        consistent(
                claims,
                rates.get("input_tokens_per_sec"),
                perSecond * input,
                "the rate of requests times their mean length",
                rates.get("requests_per_sec"),
                summary.at("/successes/prompt_len/mean"));
        // An option makes it count the server's tokens, and the file does not say which it counted.
        double served = perSecond * JsonValues.number(summary.at("/successes/output_tokens/mean"));
        consistent(
                claims,
                rates.get("output_tokens_per_sec"),
                Math.abs(served - outputPerS) < Math.abs(perSecond * output - outputPerS) ? served : perSecond * output,
                "the rate of requests times their mean length",
                rates.get("requests_per_sec"),
                summary.at("/successes/output_len/mean"));
        distributions(claims, summary);
    }

    private static void consistent(Claims claims, Node published, double value, String note, Node... factors) {
        if (Double.isFinite(value) && published.present()) {
            claims.consistent(
                    JsonValues.unquoted(published),
                    value,
                    Digits.tolerance(published, value, factors),
                    note + "; " + Order.NO_ROWS);
        }
    }

    private static void distributions(Claims claims, Node place) {
        Map<Node, Double> ranks = new LinkedHashMap<>();
        place.members().forEach((key, value) -> {
            double rank = StatedFigures.rank(Metric.TTFT.key(key));
            if (value.json().isObject()) {
                distributions(claims, value);
            } else if (!Double.isNaN(rank)) {
                ranks.put(value, rank);
            }
        });
        Order.check(claims, ranks);
        Order.checkMean(claims, place.get("mean"), place.get("min"), place.get("max"));
    }
}
