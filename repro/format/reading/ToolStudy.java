package repro.format.reading;

import static java.util.stream.Collectors.joining;
import static repro.format.reading.ToolGist.tokensPerS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Finding;
import repro.report.Plot;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.study.Gist;
import repro.study.Study;
import tech.tablesaw.api.Table;

/**
 * Another tool's result, whichever reader read it.
 *
 * @param entries the runs of the result, in the file's order
 * @param remarks the reader's findings about the whole file
 */
public record ToolStudy(
        Result result, List<Benchmark> entries, List<Claim> claims, List<Finding> remarks, String source)
        implements Study {
    /** The times that are drawn and tabulated, with the released stem of their keys and columns. */
    private static final List<Map.Entry<Metric, String>> TIMES =
            List.of(Map.entry(Metric.TPOT, "tpot"), Map.entry(Metric.TTFT, "ttft"), Map.entry(Metric.E2EL, "latency"));

    private static final int MOST_CURVES = 7;
    private static final int MOST_ROWS = 30;
    private static final int MOST_NAMED = 8;

    ToolStudy(Result result, List<Benchmark> entries, List<Claim> claims, List<Finding> remarks) {
        this(result, entries, claims, remarks, "");
    }

    /** This study with the place where its file says that the figures were published. */
    public ToolStudy from(String origin) {
        return new ToolStudy(result, entries, claims, remarks, origin);
    }

    /** Gathers the runs that are repeats of each other into points. */
    public static ToolStudy of(String kind, List<Benchmark> entries, List<Claim> claims, List<Finding> remarks) {
        List<Point> runs = entries.stream()
                .map(entry -> Point.of(entry.workload(), entry.setup(), entry.run()))
                .toList();
        return new ToolStudy(Result.of(kind, runs), entries, claims, remarks);
    }

    /** The remark that says what a tool's own names mean. */
    public static Finding glossary(String text) {
        return new Finding("The tool's words, and ours", text);
    }

    @Override
    public String kind() {
        return result.kind();
    }

    @Override
    public String title() {
        return "Does this " + (kind().contains("claim") ? "claim" : "result of " + kind()) + " hold?";
    }

    @Override
    public String answer() {
        return worst().map(finding -> finding.title() + ". " + finding.text() + " ")
                        .orElse("") + figuresSentence() + " " + claimsSentence();
    }

    @Override
    public Gist gist() {
        return Gist.of(ToolGist.of(result), "");
    }

    private Optional<Finding> worst() {
        return findings().stream()
                .filter(finding -> finding.severity() == Finding.Severity.SERIOUS)
                .findFirst();
    }

    private String figuresSentence() {
        Benchmark first = entries.getFirst();
        Run run = first.run();
        String which = entries.size() > 1 ? "the first of " + entries.size() + " benchmarks" : "";
        List<String> figures = new ArrayList<>();
        if (Double.isFinite(tokensPerS(run))) {
            figures.add("the throughput is " + Fmt.number(tokensPerS(run)) + " tokens a second");
        }
        for (Metric time : List.of(Metric.TTFT, Metric.TPOT, Metric.E2EL)) {
            double value = RunFindings.typical(run, time);
            if (Double.isFinite(value) && figures.size() < 3) {
                String statistic = Double.isNaN(run.value(time)) ? "mean" : "median";
                figures.add(Fmt.of("the %s %s is %s ms", statistic, time.label(), Fmt.number(value)));
            }
        }
        if (figures.isEmpty()) {
            return "There is no time or rate to report" + (which.isEmpty() ? "" : " in " + which) + ".";
        }
        double completed = run.value(Run.COMPLETED);
        boolean corrected = run.requests().stream().anyMatch(request -> request.status() == Request.Status.EMPTY);
        String load = first.workload().load();
        String last = figures.removeLast();
        return Fmt.of(
                "%s%s, %s%s%s.",
                Double.isNaN(completed)
                        ? "In " + (which.isEmpty() ? "this benchmark" : which)
                        : (corrected ? "Corrected for its empty answers, over " : "Over ")
                                + Fmt.count(Math.round(completed), "request")
                                + (which.isEmpty() ? "" : " in " + which),
                load.isEmpty() ? "" : " (" + load + ")",
                figures.isEmpty() ? "" : String.join(", ", figures) + " and ",
                last,
                run.requests().isEmpty() ? ", by the file's own summary" : "");
    }

    /** The first benchmark's figures. */
    @Override
    public Map<String, Object> headline() {
        Run run = entries.getFirst().run();
        Map<String, Object> headline = new TreeMap<>(Map.of(
                "completed",
                run.value(Run.COMPLETED),
                "failed",
                RunFindings.unfinished(run),
                "tokens_per_s",
                tokensPerS(run)));
        TIMES.forEach(time -> headline.put(time.getValue() + "_ms", run.value(time.getKey())));
        return headline;
    }

    /** One finding of each kind, the worst first. It is told of the first benchmark that has it, and names the others. */
    @Override
    public List<Finding> findings() {
        Map<String, Map<Integer, Finding>> kinds = new LinkedHashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            int number = i + 1;
            Stream.concat(entries.get(i).findings().stream(), RunFindings.of(entries.get(i)).stream())
                    .forEach(finding -> kinds.computeIfAbsent(finding.id(), _ -> new LinkedHashMap<>())
                            .putIfAbsent(number, finding));
        }
        return Stream.of(kinds.values().stream().map(this::told), aboutTheFile().stream(), remarks.stream())
                .flatMap(findings -> findings)
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
    }

    private Finding told(Map<Integer, Finding> byBenchmark) {
        Map.Entry<Integer, Finding> first = byBenchmark.entrySet().iterator().next();
        if (entries.size() == 1) {
            return first.getValue();
        }
        int others = byBenchmark.size() - 1;
        String named = others > MOST_NAMED
                ? others + " more"
                : byBenchmark.keySet().stream()
                        .skip(1)
                        .map(String::valueOf)
                        .collect(joining(", ", others == 1 ? "benchmark " : "benchmarks ", ""));
        return first.getValue()
                .withText(Fmt.of(
                        "Benchmark %d: %s%s",
                        first.getKey(),
                        first.getValue().text(),
                        others == 0 ? "" : " The like holds in " + named + "."));
    }

    private List<Finding> aboutTheFile() {
        List<Finding> findings = new ArrayList<>();
        if (result.points().size() > 1) {
            findings.add(Finding.of(
                    "The benchmarks differ in their load or set-up",
                    "Its %d benchmarks were run under %d different conditions. Only those under the same conditions count as repeats.",
                    entries.size(),
                    result.points().size()));
        }
        if (entries.stream().map(Benchmark::run).anyMatch(run -> run.requests().isEmpty() && tokensPerS(run) > 0)) {
            findings.add(new Finding(
                    "No rows to recompute from",
                    "The file has only a summary, or a sample of its requests, so only cross-checks remain."));
        }
        return findings;
    }

    @Override
    public List<Figure> figures() {
        List<Figure> figures = new ArrayList<>(throughputFigure());
        for (Map.Entry<Metric, String> time : TIMES) {
            double[] all = Stats.of(
                    entries,
                    entry -> entry.run().requests().isEmpty()
                            ? Double.NaN
                            : entry.run().value(time.getKey()));
            Plot plot = Plot.xy(
                    Fmt.of(
                            "The median %s is %s%s",
                            time.getKey().label(),
                            Stats.min(all) < Stats.max(all) ? Units.ms(Stats.min(all)) + " to " : "",
                            Units.ms(Stats.max(all))),
                    time.getKey().label() + " (ms)",
                    "requests at least this fast (%)");
            int curves = 0;
            for (int i = 0; i < entries.size() && curves < MOST_CURVES; i++) {
                double[] samples = time.getKey().samples(entries.get(i).run().requests());
                if (samples.length > 0) {
                    String load = entries.get(i).workload().load();
                    plot.distribution(
                            entries.size() == 1 ? "" : "benchmark " + (i + 1) + (load.isEmpty() ? "" : ", " + load),
                            samples);
                    curves++;
                }
            }
            if (curves == 1) {
                plot.rule("median", Stats.min(all));
            }
            if (curves > 0) {
                figures.add(
                        plot.figure(
                                time.getValue(),
                                "Worked out from each request in the file, by repro's own definition, which may differ from the tool's."));
            }
        }
        return figures;
    }

    /** A row for each point, and a dot for each of its repeats. */
    private List<Figure> throughputFigure() {
        List<Point> points = result.points();
        List<double[]> rates = points.stream()
                .map(point -> Stats.of(point.runs(), ToolGist::tokensPerS))
                .toList();
        if (points.size() < 2 || points.size() > MOST_ROWS || rates.stream().allMatch(runs -> runs.length == 0)) {
            return List.of();
        }
        double best = Stats.max(Stats.of(rates, Stats::median));
        Plot plot = Plot.rows(
                "The highest throughput is " + Units.tokensPerS(best), "throughput (tokens/s)", result.pointNames());
        for (int i = 0; i < points.size(); i++) {
            plot.dot("", i, rates.get(i));
        }
        return List.of(plot.figure("throughput", "Each dot is one benchmark of the file."));
    }

    @Override
    public Section numbers() {
        return Section.of("The numbers")
                .table(TableView.of(tables().getFirst())
                        .only(
                                "benchmark",
                                "load",
                                "lengths",
                                "tokens_per_s",
                                "median_ttft_ms",
                                "median_tpot_ms",
                                "median_latency_ms",
                                "completed",
                                "failed")
                        .head("benchmark", "No.", "")
                        .head("completed", "Requests completed", "")
                        .caption("Each benchmark in the file."));
    }

    @Override
    public List<Table> tables() {
        record Line(int benchmark, Request request) {}
        List<Integer> indices = IntStream.range(0, entries.size()).boxed().toList();
        Columns<Integer> summary = Columns.of("benchmarks", indices)
                .integer("benchmark", i -> i + 1)
                .text("load", i -> entries.get(i).workload().load())
                .number("completed", i -> entries.get(i).run().value(Run.COMPLETED))
                .number("failed", i -> RunFindings.unfinished(entries.get(i).run()))
                .number("tokens_per_s", i -> tokensPerS(entries.get(i).run()));
        Columns<Line> requests = Columns.of(
                        "requests",
                        indices.stream()
                                .flatMap(i -> entries.get(i).run().requests().stream()
                                        .filter(Request::ok)
                                        .map(request -> new Line(i + 1, request)))
                                .toList())
                .integer("benchmark", Line::benchmark)
                .number("input_tokens", line -> line.request().tokens().input())
                .number("output_tokens", line -> line.request().tokens().output());
        for (Map.Entry<Metric, String> time : TIMES) {
            summary.number(
                    "median_" + time.getValue() + "_ms",
                    i -> entries.get(i).run().value(time.getKey()));
            requests.number(
                    time.getValue() + "_ms", line -> Stats.max(time.getKey().samples(List.of(line.request()))));
        }
        summary.text("lengths", i -> entries.get(i).workload().lengths());
        Set<String> shared = result.setup().facts().keySet();
        summary.text("setup", i -> apartFrom(shared, entries.get(i).setup()));
        return List.of(summary.table(), requests.table());
    }

    /** What tells a set-up from the file's others. */
    private static String apartFrom(Set<String> shared, Setup setup) {
        return setup.facts().entrySet().stream()
                .filter(fact -> !shared.contains(fact.getKey()))
                .map(fact -> fact.getKey() + ": " + fact.getValue().value())
                .collect(joining(", "));
    }
}
