package repro.format;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Lateness;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Finding;
import repro.report.Plot;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Study;
import repro.study.Warning;
import tech.tablesaw.api.Table;

/**
 * Another tool's result, in the common vocabulary.
 *
 * @param glossary what the tool's own names mean
 */
record PeerStudy(String kind, String glossary, List<Benchmark> benchmarks, List<Claim> claims) implements Study {
    /** A percentile needs about this many requests beyond it to be more than the maximum. */
    private static final int TAIL_REQUESTS = 5;

    private record Metric(String name, String key, ToDoubleFunction<Timed> value) {}

    private static final List<Metric> METRICS = List.of(
            new Metric(Quantity.TPOT, "tpot_ms", Timed::tpotMs),
            new Metric(Quantity.TTFT, "ttft_ms", Timed::ttftMs),
            new Metric(Quantity.LATENCY, "latency_ms", Timed::latencyMs));

    @Override
    public String title() {
        return "A result of " + kind;
    }

    @Override
    public String answer() {
        Benchmark first = benchmarks.getFirst();
        return Fmt.of(
                "Over %s requests%s, the median time to the first token is %s ms and the median time per output token is %s ms%s. %s",
                Fmt.number(first.completed()),
                benchmarks.size() > 1 ? " in the first of " + benchmarks.size() + " benchmarks" : "",
                Fmt.number(first.median(Timed::ttftMs)),
                Fmt.number(first.median(Timed::tpotMs)),
                first.rows().isEmpty() ? ", by the file's own summary" : "",
                claimsSentence());
    }

    @Override
    public Map<String, Object> headline() {
        Benchmark first = benchmarks.getFirst();
        Map<String, Object> headline = new TreeMap<>(
                Map.of("completed", first.completed(), "failed", first.failed(), "tokens_per_s", first.tokensPerS()));
        METRICS.forEach(metric -> headline.put(metric.key(), first.median(metric.value())));
        return headline;
    }

    @Override
    public List<Finding> findings() {
        Map<String, Finding> findings = new LinkedHashMap<>();
        for (int i = 0; i < benchmarks.size(); i++) {
            String where = benchmarks.size() > 1 ? "Benchmark " + (i + 1) + ": " : "";
            traps(benchmarks.get(i))
                    .forEach(finding -> findings.putIfAbsent(
                            finding.title(), new Finding(finding.title(), where + finding.text())));
        }
        List<Finding> all = new ArrayList<>(findings.values());
        if (alike().size() < benchmarks.size()) {
            all.add(Finding.of(
                    "The benchmarks differ in their load",
                    "A comparison takes the %d with the first one's: %s.",
                    alike().size(),
                    benchmarks.getFirst().load()));
        }
        all.add(new Finding("The tool's words, and ours", glossary));
        return all;
    }

    private static List<Finding> traps(Benchmark benchmark) {
        List<Finding> findings = new ArrayList<>(benchmark.remarks());
        if (benchmark.failed() > 0) {
            findings.add(Warning.FAILED_REQUESTS.with(
                    Math.round(benchmark.failed()),
                    Math.round(benchmark.failed() + benchmark.completed()),
                    "Requests that fail or are cut off tend to be the slow ones, so the rest look better."));
        }
        double needed = TAIL_REQUESTS / (1 - benchmark.percentile() / 100);
        if (benchmark.completed() < needed && Double.isFinite(needed)) {
            findings.add(Finding.of(
                    "Too few requests for its percentiles",
                    "A p%s from %.0f requests is little more than their maximum. It would take about %.0f.",
                    Fmt.number(benchmark.percentile()),
                    benchmark.completed(),
                    needed));
        }
        double perChunk = benchmark.median(row -> row.outputTokens() / row.chunks());
        if (perChunk > 1.1) {
            findings.add(Finding.of(
                    "Chunks are not tokens here",
                    "A chunk carries %.2f tokens, so a gap between chunks overstates the time per token by that factor.",
                    perChunk));
        }
        Lateness.fault(Stats.of(
                        benchmark.rows().isEmpty() ? List.of(benchmark.stated()) : benchmark.rows(), Timed::lateMs))
                .ifPresent(fault -> findings.add(Finding.of(
                        "Warning: the client fell behind",
                        "The load was lighter than planned, and the waiting is in no latency: %s.",
                        benchmark.rows().isEmpty()
                                ? "sends were " + Fmt.number(benchmark.stated().lateMs()) + " ms late on average"
                                : fault)));
        if (benchmark.rows().isEmpty()) {
            findings.add(new Finding(
                    "No rows to recompute from",
                    "The file has only a summary, or a sample of its requests, so only cross-checks remain."));
        }
        return findings;
    }

    @Override
    public List<Figure> figures() {
        List<Figure> figures = new ArrayList<>();
        for (Metric metric : METRICS) {
            Plot plot = Plot.xy("The " + metric.name(), "time (ms)", "requests at least this fast (%)");
            for (int i = 0; i < Math.min(7, benchmarks.size()); i++) {
                plot.distribution(
                        benchmarks.size() > 1 ? "benchmark " + (i + 1) : "",
                        Stats.of(benchmarks.get(i).rows(), metric.value()));
            }
            if (benchmarks.stream().anyMatch(benchmark -> Stats.of(benchmark.rows(), metric.value()).length > 0)) {
                figures.add(plot.figure(
                        metric.key().replace("_ms", ""), "From the file's rows, by the common definition."));
            }
        }
        return figures;
    }

    @Override
    public List<Table> tables() {
        record Line(int benchmark, Timed row) {}
        List<Integer> indices = IntStream.range(0, benchmarks.size()).boxed().toList();
        Columns<Integer> summary = Columns.of("benchmarks", indices)
                .integer("benchmark", i -> i + 1)
                .text("load", i -> benchmarks.get(i).load())
                .number("completed", i -> benchmarks.get(i).completed())
                .number("failed", i -> benchmarks.get(i).failed())
                .number("tokens_per_s", i -> benchmarks.get(i).tokensPerS());
        Columns<Line> requests = Columns.of(
                        "requests",
                        indices.stream()
                                .flatMap(i -> benchmarks.get(i).rows().stream().map(row -> new Line(i + 1, row)))
                                .toList())
                .integer("benchmark", Line::benchmark)
                .number("input_tokens", line -> line.row().inputTokens())
                .number("output_tokens", line -> line.row().outputTokens());
        for (Metric metric : METRICS) {
            summary.number("median_" + metric.key(), i -> benchmarks.get(i).median(metric.value()));
            requests.number(metric.key(), line -> metric.value().applyAsDouble(line.row()));
        }
        return List.of(summary.table(), requests.table());
    }

    @Override
    public Result result() {
        return Result.of(
                kind,
                benchmarks.stream()
                        .map(b -> Point.of(
                                Workload.UNKNOWN
                                        .withLengths(b.median(Timed::inputTokens), b.median(Timed::outputTokens))
                                        .stated("window", b.load()),
                                Setup.UNKNOWN.stated(Setup.MODEL, b.model()),
                                Run.ofSummary(
                                        Map.of(
                                                "completed",
                                                b.completed(),
                                                "failed",
                                                b.failed(),
                                                "output_throughput",
                                                b.tokensPerS(),
                                                "median_ttft_ms",
                                                b.median(Timed::ttftMs),
                                                "median_tpot_ms",
                                                b.median(Timed::tpotMs),
                                                "median_e2el_ms",
                                                b.median(Timed::latencyMs)),
                                        0)))
                        .toList());
    }

    /** The load as every tool's file is made to say it. */
    static String load(double perSecond, double atOnce) {
        if (perSecond > 0 && Double.isFinite(perSecond)) {
            return Fmt.number(perSecond) + " a second";
        }
        return atOnce > 0 ? Fmt.number(atOnce) + " at once" : "";
    }

    private List<Benchmark> alike() {
        Benchmark first = benchmarks.getFirst();
        return benchmarks.stream()
                .filter(other -> other.load().equals(first.load())
                        && other.model().equals(first.model())
                        && !(Math.abs(Math.log(other.median(Timed::outputTokens) / first.median(Timed::outputTokens)))
                                > 0.25))
                .toList();
    }
}
