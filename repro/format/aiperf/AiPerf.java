package repro.format.aiperf;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Severity;
import repro.check.Warning;
import repro.format.reading.Benchmark;
import repro.format.reading.StatedFigures;
import repro.format.reading.ToolReading;
import repro.format.reading.Workloads;
import repro.result.Fact.Basis;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Format;
import repro.study.Reading;

/** The results of AIPerf: its summary, its rows, or both. The summary of GenAI-Perf, its forerunner, has the same shape. */
public final class AiPerf implements Format {
    private static final String GLOSSARY =
            "Its inter-token latency is our time per output token; the gap between chunks is its inter-chunk latency.";

    private static final Map<Metric, List<String>> TIMES = Map.of(
            Metric.TTFT, List.of("time_to_first_token", "ttft"),
            Metric.TPOT, List.of("inter_token_latency"),
            Metric.ITL, List.of("inter_chunk_latency"),
            Metric.E2EL, List.of("request_latency"));

    private static final Map<String, Double> MS_IN = Map.of("ns", 1e-6, "us", 1e-3, "sec", 1e3, "s", 1e3);

    @Override
    public String name() {
        return "aiperf";
    }

    @Override
    public Fit fit(Source source) {
        return Fit.EXACT.when(AiPerfFiles.isSummary(source) || AiPerfFiles.isRows(source));
    }

    @Override
    public Reading read(Source source) {
        AiPerfFiles files = AiPerfFiles.of(source);
        List<Node> measured = files.measured();
        List<Node> good = measured.stream().filter(AiPerf::succeeded).toList();
        long firstNs = measured.stream()
                .mapToLong(row -> nanos(row, "request_start_ns"))
                .min()
                .orElse(0);
        Claims claims = new Claims();
        good.forEach(row -> {
            double stepMs = (value(row, "request_latency") - ttftMs(row)) / (value(row, "output_sequence_length") - 1);
            if (ttftMs(row) < 0 || value(row, "request_latency") < 0) {
                claims.add(
                        row.pointer(), "", "", Claim.Status.MISMATCH, "a row of the .jsonl file has a negative time");
            } else if (Double.isFinite(stepMs)) {
                claims.recomputed(
                        row.at("/metrics/inter_token_latency/value"),
                        stepMs,
                        1e-6 * stepMs + 1e-9,
                        "a row's figure in the .jsonl file, from its times");
            }
        });
        StatedFigures stated = stated(files.metrics());
        stated.impossible(claims);
        Run run = measured.isEmpty()
                ? summary(files, stated)
                : Run.of(measured.stream().map(row -> request(row, firstNs)).toList())
                        .with(Metric.GOODPUT.id(), stated.value(Metric.GOODPUT.id()));
        List<Caveat> findings = new ArrayList<>();
        new AiPerfChecks(files, good, claims).all(run).ifPresent(findings::add);
        Stream.of("input_config", "run_info", "was_cancelled")
                .forEach(key -> claims.exempt(files.summary().get(key)));
        claims.close(files.summary());

        Node config = files.summary().get("input_config");
        findings.addAll(ownVerdict(files.summary(), run));
        if (config.exists() && run.value(Run.COMPLETED) > 0 && Double.isNaN(run.value(Metric.TTFT))) {
            findings.add(Warning.NOT_STREAMED
                    .of("It has no time to first token and no time per token. AIPerf streams only with --streaming.")
                    .as(Severity.WARNING));
        }
        Benchmark entry = new Benchmark(
                Workloads.filledFrom(Workloads.withConversations(workload(config, run), files.hasConversations()), run),
                setup(files.summary()),
                run,
                stated.highestPercentile(),
                findings);
        return ToolReading.of(
                config.get("perf_analyzer").exists() ? "GenAI-Perf" : "AIPerf",
                List.of(entry),
                claims.list(),
                List.of(ToolReading.glossary(GLOSSARY)));
    }

    private static boolean succeeded(Node row) {
        return !row.get("error").present() && row.at("/metrics/request_latency").present();
    }

    private static double value(Node row, String metric) {
        return JsonValues.number(row.get("metrics").get(metric).get("value"));
    }

    private static double ttftMs(Node row) {
        return Stats.known(value(row, "time_to_first_token"), value(row, "ttft"));
    }

    /** Epoch nanoseconds do not fit a double. */
    private static long nanos(Node row, String key) {
        return row.get("metadata").get(key).json().longValue();
    }

    private static Request request(Node row, long firstNs) {
        Request.Send send = new Request.Send(
                row.at("/metadata/credit_issued_ns").present()
                        ? (nanos(row, "credit_issued_ns") - firstNs) / 1e9
                        : Double.NaN,
                (nanos(row, "request_start_ns") - firstNs) / 1e9,
                0);
        Request.Tokens tokens =
                Request.Tokens.of(value(row, "input_sequence_length"), value(row, "output_sequence_length"));
        if (!succeeded(row)) {
            // AIPerf's span starts at the first request that succeeded.
            return new Request(
                    Request.Status.FAILED,
                    Fmt.line(row.at("/error/message").textOr("")),
                    Request.Send.UNKNOWN,
                    Request.Times.UNKNOWN,
                    tokens);
        }
        double doneS = value(row, "request_latency") / 1e3;
        Node gaps = row.at("/metrics/inter_chunk_latency/value");
        double[] chunksS = new double[0];
        if (gaps.json().isArray()) {
            chunksS = new double[gaps.json().size() + 1];
            chunksS[0] = ttftMs(row) / 1e3;
            for (int i = 1; i < chunksS.length; i++) {
                chunksS[i] = chunksS[i - 1] + gaps.get(i - 1).number() / 1e3;
            }
        }
        return Request.ok(send, new Request.Times(ttftMs(row) / 1e3, doneS, doneS, chunksS), tokens);
    }

    private static StatedFigures stated(Node metrics) {
        StatedFigures stated = new StatedFigures(0);
        TIMES.forEach((time, names) -> names.stream()
                .map(metrics::get)
                .filter(metric -> metric.json().isObject())
                .forEach(metric -> {
                    double scale = MS_IN.getOrDefault(metric.get("unit").textOr(""), 1.0);
                    metric.members().forEach((name, value) -> {
                        if (name.matches("avg|std|p\\d{1,2}")) {
                            stated.put(time.key(name.replace("avg", "mean")), value, scale);
                        }
                    });
                }));
        Map.of(
                        Run.COMPLETED,
                        "request_count",
                        Run.FAILED,
                        "error_request_count",
                        Run.DURATION,
                        "benchmark_duration",
                        Run.INPUT_TOKENS,
                        "total_isl",
                        Run.OUTPUT_TOKENS,
                        "total_osl",
                        Metric.REQUEST_THROUGHPUT.id(),
                        "request_throughput",
                        Metric.OUTPUT_THROUGHPUT.id(),
                        "output_token_throughput",
                        Metric.GOODPUT.id(),
                        "goodput")
                .forEach((key, name) -> stated.put(key, metrics.get(name).get("avg"), 1));
        return stated;
    }

    /** AIPerf leaves out a count that is 0, and older versions leave out the totals. */
    private static Run summary(AiPerfFiles files, StatedFigures stated) {
        double failed = Stats.known(
                stated.value(Run.FAILED),
                Stats.sum(Stats.of(
                        files.summary().get("error_summary").listOrEmpty(),
                        error -> JsonValues.number(error.get("count")))));
        boolean timed = Double.isFinite(stated.value("mean_e2el_ms"));
        double completed = Stats.known(stated.value(Run.COMPLETED), timed ? Double.NaN : 0);
        ToDoubleFunction<String> total =
                name -> completed * JsonValues.number(files.metrics().get(name).get("avg"));
        return stated.run(Double.NaN)
                .with(Run.COMPLETED, completed)
                .with(Run.FAILED, failed)
                .with(
                        Run.INPUT_TOKENS,
                        Stats.known(stated.value(Run.INPUT_TOKENS), total.applyAsDouble("input_sequence_length")))
                .with(
                        Run.OUTPUT_TOKENS,
                        Stats.known(stated.value(Run.OUTPUT_TOKENS), total.applyAsDouble("output_sequence_length")));
    }

    /** The settings of the measured phase, in the schema with phases, the one before it, or GenAI-Perf's. */
    private static Node phase(Node config) {
        Node phases = config.get("phases");
        return phases.json().isArray() && !phases.json().isEmpty()
                ? phases.list().getLast()
                : JsonValues.first(config, "/loadgen", "/perf_analyzer/stimulus", "");
    }

    private static double plannedS(Node config) {
        return JsonValues.number(JsonValues.first(phase(config), "/duration", "/benchmark_duration"));
    }

    private static Workload workload(Node config, Run run) {
        Node phase = phase(config);
        double rate = JsonValues.number(JsonValues.first(phase, "/rate", "/request_rate"));
        double cap = JsonValues.number(phase.get("concurrency"));
        boolean known = rate > 0 || cap > 0;
        Workload workload = Workload.UNKNOWN
                .withLoad(
                        rate > 0 ? rate : known ? Double.POSITIVE_INFINITY : Double.NaN,
                        cap > 0 ? cap : known ? Double.POSITIVE_INFINITY : Double.NaN)
                .withCount(
                        Double.isNaN(plannedS(config))
                                ? JsonValues.number(JsonValues.first(phase, "/requests", "/request_count"))
                                : Double.NaN)
                .stated(Workload.TOOL, "aiperf")
                .stated(Workloads.DURATION, JsonValues.text(plannedS(config)));
        workload = Workloads.withArrivals(
                workload,
                JsonValues.first(phase, "/arrival_pattern", "/request_rate_mode", "/type")
                        .textOr(""));
        workload = Workloads.withRoute(
                workload,
                JsonValues.first(config, "/endpoint/type", "/endpoint_type").textOr(""));
        Node dataset = JsonValues.first(config, "/datasets/0", "/input");
        String named = JsonValues.first(
                        dataset, "/public_dataset", "/dataset", "/custom_dataset_type", "/file", "/path")
                .textOr("");
        if (!named.isEmpty()) {
            return workload.stated(Workload.DATASET, Fmt.line(named));
        }
        Node input = JsonValues.first(dataset, "/prompts/isl", "/prompt/input_tokens", "/synthetic_tokens");
        Node output = JsonValues.first(dataset, "/prompts/osl", "/prompt/output_tokens", "/output_tokens");
        return Workloads.synthetic(
                workload.stated("input-stdev", spread(input)).stated("output-stdev", spread(output)),
                JsonValues.number(input.get("mean")),
                JsonValues.number(output.get("mean")),
                run);
    }

    private static String spread(Node lengths) {
        return JsonValues.number(lengths.get("stddev")) > 0 ? JsonValues.text(lengths.get("stddev")) : "";
    }

    private static Setup setup(Node summary) {
        Node config = summary.get("input_config");
        List<String> gpus = summary.at("/telemetry_data/endpoints").json().findValuesAsText("gpu_name");
        return Setup.UNKNOWN
                .stated(
                        Setup.MODEL,
                        JsonValues.first(
                                        config,
                                        "/endpoint/model_names/0",
                                        "/models/items/0/name",
                                        "/model_names/0",
                                        "/model/0")
                                .textOr(""))
                .with(
                        Setup.GPU,
                        gpus.stream().distinct().count() == 1 ? Fmt.line(gpus.getFirst()) : "",
                        Basis.INFERRED);
    }

    /** What AIPerf itself says against the run. */
    private static List<Caveat> ownVerdict(Node summary, Run run) {
        List<Caveat> findings = new ArrayList<>();
        if (summary.get("was_cancelled").json().asBoolean() && run.value(Run.COMPLETED) != 0) {
            Node config = summary.get("input_config");
            double count = JsonValues.number(JsonValues.first(phase(config), "/requests", "/request_count"));
            String ran = "It ran " + Fmt.of("%.0f s", run.value(Run.DURATION));
            findings.add(Warning.CANCELLED.of(
                    "%s. Its figures describe only its start, and leave out the requests that were still running.",
                    plannedS(config) > 0
                            ? ran + " of " + Fmt.number(plannedS(config))
                            : count > 0
                                    ? ran + " and completed " + Fmt.number(run.value(Run.COMPLETED)) + " of "
                                            + Fmt.number(count) + " requests"
                                    : ran));
        }
        Node valid = summary.at("/metadata/submission_valid");
        if (valid.json().isBoolean() && !valid.flag()) {
            findings.add(Warning.MARKED_INVALID.of(
                    "Its reasons: %s.",
                    Fmt.line(String.join(
                            ", ",
                            summary.at("/metadata/submission_invalid_reasons").texts()))));
        }
        return findings;
    }
}
