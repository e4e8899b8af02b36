package repro.format.guidellm;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.Digits;
import repro.audit.JsonValues;
import repro.audit.Order;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.check.Caveat;
import repro.check.Lateness;
import repro.check.QueueChecks;
import repro.check.TokenChecks;
import repro.check.Warning;
import repro.format.guidellm.GuideDistribution.Weighted;
import repro.format.reading.Benchmark;
import repro.format.reading.StatedFigures;
import repro.format.reading.ToolReading;
import repro.format.reading.Workloads;
import repro.result.Metric;
import repro.result.Run;
import repro.study.Format;
import repro.study.Reading;

/** The results of GuideLLM, in its old, unversioned schema and in the later ones. */
public final class GuideLlm implements Format {
    private static final Map<Metric, String> TIMES = Map.of(
            Metric.TTFT,
            "time_to_first_token_ms",
            Metric.TPOT,
            "inter_token_latency_ms",
            Metric.E2EL,
            "request_latency");

    /** Where each schema keeps its settings and its scheduler's state. */
    private static final List<String> SETTINGS = List.of(
            "/metadata",
            "/args",
            "/config",
            "/benchmarks/*/args",
            "/benchmarks/*/config",
            "/benchmarks/*/worker",
            "/benchmarks/*/request_loader",
            "/benchmarks/*/scheduler_state");

    /** The measured part of a run, in epoch seconds. */
    private record Window(double fromS, double toS) {
        static final Window ALL = new Window(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    @Override
    public String name() {
        return "guidellm";
    }

    @Override
    public Fit fit(Source source) {
        return Fit.EXACT.when(JsonValues.objects(source).stream()
                .map(file -> file.at("/benchmarks/0/metrics"))
                .anyMatch(metrics -> metrics.at("/request_latency/successful").exists()
                        || metrics.get("request_totals").exists()));
    }

    @Override
    public Reading read(Source source) {
        Claims claims = new Claims();
        Node file = source.json();
        List<Node> nodes = file.get("benchmarks").list();
        file.get("benchmarks").require(!nodes.isEmpty(), "a list of benchmarks");
        boolean old = !nodes.getFirst().get("config").exists();
        List<Benchmark> entries =
                nodes.stream().map(node -> entry(file, node, old, claims)).toList();
        SETTINGS.forEach(pattern -> file.matching(pattern).forEach(claims::exempt));
        claims.close(file, "/benchmarks/*/requests", "/benchmarks/*/start_time", "/benchmarks/*/end_time");
        Caveat glossary = ToolReading.glossary("Its ITL is our time per output token. Its TPOT is not: "
                + (old
                        ? "it divides the same time by all the tokens, one more than the intervals."
                        : "it includes the wait for the first token.")
                + " Its summaries of both weight each request by its tokens.");
        return ToolReading.of("GuideLLM", entries, claims.list(), List.of(glossary));
    }

    private static Benchmark entry(Node file, Node node, boolean old, Claims claims) {
        Node metrics = node.get("metrics");
        Node totals = JsonValues.first(node, "/request_totals", "/metrics/request_totals");
        Window window = old
                ? Window.ALL
                : new Window(
                        node.get("start_time").number(), node.get("end_time").number());
        List<GuideRow> kept = node.at("/requests/successful").listOrEmpty().stream()
                .map(row -> new GuideRow(row, old))
                .filter(row -> row.endS() >= window.fromS() && row.startS() <= window.toS())
                .toList();
        kept.forEach(row -> row.metrics().forEach((key, value) -> {
            if (Double.isFinite(value)) {
                claims.recomputed(
                        row.node().get(key), value, 1e-6 * value + 1e-9, "a row's figure, from its raw times");
            }
        }));
        StatedFigures stated = stated(metrics, totals);
        stated.impossible(claims);
        double completed = totals.get("successful").number();
        double incomplete = totals.get("incomplete").number();
        double errored = totals.get("errored").number();
        boolean whole = !kept.isEmpty()
                && (kept.size() == completed
                        || kept.size() == JsonValues.number(metrics.at("/request_latency/successful/count")));
        List<GuideRow> rows = whole ? kept : List.of();
        if (whole) {
            claims.recomputed(totals.get("successful"), rows.size(), "counted from the rows");
            recompute(claims, metrics, rows, trimsTimes(file) ? window : Window.ALL, window);
        }
        claims.consistent(
                totals.get("total"),
                completed + errored + incomplete,
                0,
                "successful, errored and incomplete together");
        checkDuration(claims, node);
        TIMES.values().forEach(name -> claims.expect(metrics.get(name).get("successful")));
        remainder(claims, metrics);

        GuideSettings settings = new GuideSettings(file, node);

        double originS = Stats.min(Stats.of(rows, GuideRow::startS));
        Run run = whole
                ? Run.of(rows.stream()
                        .map(row -> row.request(originS, settings.scheduled()))
                        .toList())
                : stated.run(Double.NaN);
        run = run.with(Run.FAILED, errored + (whole ? run.value(Run.FAILED) : 0))
                .with(Run.CANCELLED, incomplete);
        // The tool's own throughput runs from the first token and ours from the first send. Where that makes no
        // difference, the published figure is kept.
        String throughput = Metric.OUTPUT_THROUGHPUT.id();
        if (stated.agrees(throughput, run.value(throughput), 1e-3)) {
            run = run.with(throughput, stated.value(throughput));
        }
        List<Caveat> findings = new ArrayList<>(stated.findings());
        // The tool's own formula makes this negative, so it is no mismatch.
        Node cooldown = node.get("cooldown_duration");
        claims.unverifiable(cooldown, Order.NO_ROWS);
        claims.exempt(cooldown);
        if (JsonValues.number(cooldown) < -1) {
            double rate = whole
                    ? run.value(Metric.REQUEST_THROUGHPUT)
                    : completed / (node.get("duration").number() + cooldown.number());
            run = run.with(Metric.REQUEST_THROUGHPUT.id(), rate);
            findings.add(windowOutlastsTheRun(-cooldown.number(), stated, rate));
        }
        TokenChecks.chunks(Stats.median(Stats.of(rows, GuideRow::tokensPerChunk)))
                .ifPresent(findings::add);
        double lateMs = 1e3
                * JsonValues.number(JsonValues.first(
                        node,
                        "/run_stats/request_start_time_targeted_delay_avg",
                        "/scheduler_metrics/request_targeted_start_delay_avg"));
        if (!whole
                && settings.scheduled()
                && Lateness.fault(new double[] {lateMs}).isPresent()) {
            findings.add(QueueChecks.fellBehind("sends were " + Fmt.number(lateMs) + " ms late on average"));
        }
        return new Benchmark(
                Workloads.filledFrom(settings.workload(run), run),
                settings.setup(),
                run,
                stated.highestPercentile(),
                findings);
    }

    private static void checkDuration(Claims claims, Node node) {
        claims.consistent(
                node.get("duration"),
                node.get("end_time").number() - node.get("start_time").number(),
                1e-5
                        + Digits.half(node.get("duration"))
                        + 2 * Math.min(Digits.half(node.get("start_time")), Digits.half(node.get("end_time"))),
                "the end less the start");
    }

    /** The tool plans its cool-down by the time limit, even if the limit on requests ends the run sooner. */
    private static Caveat windowOutlastsTheRun(double idleS, StatedFigures stated, double rate) {
        return Warning.WINDOW_OUTLASTS_THE_RUN.of(
                "The window ends %.0f s after the last request, which dilutes its concurrency and its rate: that is %s requests a second, not %s.",
                idleS, Fmt.number(rate), Fmt.number(stated.value(Metric.REQUEST_THROUGHPUT.id())));
    }

    /** From 0.8 on, a request that straddles the warm-up or the end counts only with the times inside the window. */
    private static boolean trimsTimes(Node file) {
        return !file.at("/metadata/guidellm_version").textOr("").matches("0\\.[0-7]\\..*");
    }

    private static StatedFigures stated(Node metrics, Node totals) {
        StatedFigures stated = new StatedFigures(0)
                .put(Run.COMPLETED, totals.get("successful"), 1)
                .put(Run.INPUT_TOKENS, metrics.at("/prompt_token_count/successful/total_sum"), 1)
                .put(Run.OUTPUT_TOKENS, metrics.at("/output_token_count/successful/total_sum"), 1)
                .put(Metric.OUTPUT_THROUGHPUT.id(), metrics.at("/output_tokens_per_second/successful/mean"), 1)
                .put(Metric.REQUEST_THROUGHPUT.id(), metrics.at("/requests_per_second/successful/mean"), 1);
        TIMES.forEach((time, name) -> {
            Node summary = metrics.get(name).get("successful");
            double scale = name.endsWith("_ms") ? 1 : 1e3;
            stated.put(time.key("mean"), summary.get("mean"), scale)
                    .put(time.key("median"), summary.get("median"), scale);
            GuideDistribution.ranks(summary).forEach((published, rank) -> {
                if (rank > 50 && rank < 100) {
                    stated.put(time.key("p" + JsonValues.text(rank)), published, scale);
                }
            });
        });
        return stated;
    }

    /** A development version may trim before its number says so, or after, which the count of a summary shows. */
    private static void recompute(Claims claims, Node metrics, List<GuideRow> rows, Window expected, Window window) {
        Map<String, List<Weighted>> others = distributions(rows, expected.equals(window) ? Window.ALL : window);
        distributions(rows, expected).forEach((name, values) -> {
            Node summary = metrics.get(name).get("successful");
            double count = JsonValues.number(summary.get("count"));
            List<Weighted> other = others.getOrDefault(name, values);
            boolean otherFits = weight(values) != count && weight(other) == count;
            GuideDistribution.recompute(
                    claims, summary, otherFits ? other : values, rows.getFirst().old());
        });
    }

    private static double weight(List<Weighted> values) {
        return Stats.sum(Stats.of(values, Weighted::weight));
    }

    private static Map<String, List<Weighted>> distributions(List<GuideRow> rows, Window window) {
        Map<String, List<Weighted>> all = new TreeMap<>();
        for (GuideRow row : rows) {
            Map<String, Double> values = row.metrics();
            values.putAll(Map.of(
                    "prompt_token_count", row.promptTokens(),
                    "output_token_count", row.tokens(),
                    "total_token_count", Stats.sum(row.promptTokens(), row.tokens())));
            values.forEach((name, value) -> {
                double weight = switch (name) {
                    case "time_per_output_token_ms" -> row.tokens();
                    case "inter_token_latency_ms" -> row.firstS() > window.toS() ? 0 : row.tokens() - 1;
                    case "time_to_first_token_ms" -> row.firstS() < window.fromS() ? 0 : 1;
                    default -> 1;
                };
                if (!row.old() || Double.isFinite(value)) {
                    all.computeIfAbsent(name, _ -> new ArrayList<>())
                            .add(new Weighted(Double.isFinite(value) ? value : 0, weight));
                }
            });
        }
        return all;
    }

    /** Cross-checks every summary that the rows did not settle. A summary of no requests claims nothing. */
    private static void remainder(Claims claims, Node place) {
        if (!place.get("percentiles").exists()) {
            place.members().values().stream()
                    .filter(inner -> inner.json().isObject())
                    .forEach(inner -> remainder(claims, inner));
        } else if (JsonValues.number(place.get("count")) > 0) {
            if (!claims.has(place.get("mean"))) {
                GuideDistribution.crossCheck(claims, place);
            }
        } else if (isAllZero(place.json())) {
            claims.raw(place);
        }
    }

    private static boolean isAllZero(JsonNode json) {
        return json.doubleValue() == 0 && json.valueStream().allMatch(GuideLlm::isAllZero);
    }
}
