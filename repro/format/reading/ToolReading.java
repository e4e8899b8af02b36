package repro.format.reading;

import static java.util.stream.Collectors.joining;
import static repro.format.reading.ToolGist.tokensPerS;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Warning;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.study.Gist;
import repro.study.Reading;
import tech.tablesaw.api.Table;

/**
 * Another tool's result, whichever reader read it.
 *
 * @param entries the runs of the result, in the file's order
 * @param remarks the reader's findings about the whole file
 */
public record ToolReading(
        Result result, List<Benchmark> entries, List<Claim> claims, List<Caveat> remarks, String source)
        implements Reading {
    /** The times that are drawn and tabulated, with the released stem of their keys and columns. */
    static final List<Map.Entry<Metric, String>> TIMES =
            List.of(Map.entry(Metric.TPOT, "tpot"), Map.entry(Metric.TTFT, "ttft"), Map.entry(Metric.E2EL, "latency"));

    /** This study with the place where its file says that the figures were published. */
    public ToolReading from(String origin) {
        return new ToolReading(result, entries, claims, remarks, origin);
    }

    /** Numbers the benchmarks, and gathers those that are repeats of each other into points. */
    public static ToolReading of(String kind, List<Benchmark> benchmarks, List<Claim> claims, List<Caveat> remarks) {
        List<Benchmark> entries = IntStream.range(0, benchmarks.size())
                .mapToObj(i -> benchmarks.get(i).numbered(i + 1))
                .toList();
        return new ToolReading(
                Result.of(kind, entries.stream().map(Benchmark::point).toList()), entries, claims, remarks, "");
    }

    /** Numbers the benchmarks. Those with the same entry in {@code groups} are repeats, and share a point. */
    public static ToolReading of(
            String kind, List<Benchmark> benchmarks, List<?> groups, List<Claim> claims, List<Caveat> remarks) {
        List<Benchmark> entries = new ArrayList<>();
        Map<Object, Point> points = new LinkedHashMap<>();
        for (Benchmark benchmark : benchmarks) {
            Benchmark entry = benchmark.numbered(entries.size() + 1);
            points.merge(groups.get(entries.size()), entry.point(), Point::joined);
            entries.add(entry);
        }
        return new ToolReading(new Result(kind, List.copyOf(points.values())), entries, claims, remarks, "");
    }

    @Override
    public boolean ranked() {
        return result.points().size() > ToolFigures.MOST_ROWS;
    }

    @Override
    public ToolReading only(List<Point> points) {
        Set<String> runs = points.stream()
                .flatMap(point -> point.runs().stream())
                .map(Run::name)
                .collect(Collectors.toSet());
        return new ToolReading(
                new Result(result.kind(), points),
                entries.stream()
                        .filter(entry -> runs.contains(entry.run().name()))
                        .toList(),
                claims,
                remarks,
                source);
    }

    /** The remark that says what a tool's own names mean. */
    public static Caveat glossary(String text) {
        return Warning.GLOSSARY.of("%s", text);
    }

    @Override
    public String title() {
        return "Does this " + (result.kind().contains("claim") ? "claim" : "result of " + result.kind()) + " hold?";
    }

    @Override
    public Gist gist() {
        return Gist.of(ToolGist.of(result), "");
    }

    @Override
    public String answer() {
        Benchmark first = entries.getFirst();
        Run run = first.run();
        String which = entries.size() > 1 ? "the first of " + entries.size() + " benchmarks" : "";
        List<String> figures = new ArrayList<>();
        if (Double.isFinite(tokensPerS(run))) {
            figures.add("the throughput is " + Fmt.number(tokensPerS(run)) + " tokens a second");
        }
        for (Metric time : List.of(Metric.TTFT, Metric.TPOT, Metric.E2EL)) {
            double value = run.typical(time);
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
                "completed", run.value(Run.COMPLETED), "failed", run.unfinished(), "tokens_per_s", tokensPerS(run)));
        TIMES.forEach(time -> headline.put(time.getValue() + "_ms", run.value(time.getKey())));
        return headline;
    }

    @Override
    public List<Caveat> caveats() {
        return Stream.concat(
                        entries.stream()
                                .flatMap(entry -> entry.caveats().stream()
                                        .map(caveat -> caveat.in(entry.run().name()))),
                        remarks.stream())
                .toList();
    }

    @Override
    public List<Finding> notes() {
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
        double[] usd =
                Stats.of(result.points(), point -> point.setup().usdPerMillion(point.value(Metric.OUTPUT_THROUGHPUT)));
        if (usd.length > 0) {
            findings.add(Finding.of(
                    "The price",
                    "At its stated price, a million output tokens cost %s.",
                    Units.range(usd, Units::usd)));
        }
        return findings;
    }

    @Override
    public List<Figure> figures() {
        return new ToolFigures(result, entries).all();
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
                .number("failed", i -> entries.get(i).run().unfinished())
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
