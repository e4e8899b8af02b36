package repro.suite.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.page.Section;
import repro.page.TableView;
import repro.result.Request;
import repro.result.Signal;
import tech.tablesaw.api.Table;

/** The rows of a load record. */
final class LoadTables {
    private record Line(LoadRun run, Request request) {}

    private record Sample(LoadRun run, int index, double atS, Map<Signal, double[]> signals) {}

    private LoadTables() {}

    static List<Table> of(List<Pooled> patterns, List<LoadRun> runs) {
        List<Table> tables = new ArrayList<>(List.of(
                Columns.of("patterns", patterns)
                        .text("pattern", Pooled::pattern)
                        .integer("requests", Pooled::requests)
                        .number("busy", pooled -> Stats.mean(pooled.busy()))
                        .number("in_flight", Pooled::inFlight)
                        .number("ttft_ms", pooled -> Stats.median(pooled.each(Request::ttftMs)))
                        .number("tokens_per_s", Pooled::tokensPerS)
                        .number("joules_per_token", Pooled::joulesPerToken)
                        .number("usd_per_million", Pooled::usdPerMillion)
                        .table(),
                Columns.of("runs", runs)
                        .text("pattern", LoadRun::pattern)
                        .text("seed", LoadRun::seed)
                        .number("wall_s", LoadRun::wallS)
                        .integer("requests", run -> run.requests().size())
                        .integer("stretches", run -> run.stretches().size())
                        .number("tokens", LoadRun::tokens)
                        .number("busy", LoadRun::busy)
                        .number("in_flight", run -> run.inFlightS() / run.wallS())
                        .number(
                                "mean_power_w",
                                run -> run.node().get("mean_power_w").numberOrNaN())
                        .number("energy_j", LoadRun::energyJ)
                        .integer("failed", run -> (int) run.requests().stream()
                                .filter(request -> !request.ok())
                                .count())
                        .number("total_request_s", LoadRun::totalRequestS)
                        .number("gpu_samples", run -> run.node().get("samples").numberOrNaN())
                        .table(),
                Columns.of(
                                "requests",
                                runs.stream()
                                        .flatMap(run -> run.requests().stream().map(request -> new Line(run, request)))
                                        .toList())
                        .text("pattern", line -> line.run().pattern())
                        .text("seed", line -> line.run().seed())
                        .number(
                                "send_s",
                                line -> line.request().send().sentS()
                                        - line.run().startS())
                        .number("late_ms", line -> line.request().lateMs())
                        .number("ttft_ms", line -> line.request().ttftMs())
                        .number("latency_ms", line -> line.request().latencyMs())
                        .integer("tokens", line -> (int) line.request().tokens().output())
                        .flag("ok", line -> line.request().ok())
                        .text("error", line -> line.request().error())
                        .table(),
                times(patterns),
                gpu(patterns)));
        List<Sample> samples = runs.stream().flatMap(LoadTables::samples).toList();
        if (!samples.isEmpty()) {
            Columns<Sample> columns = Columns.of("samples", samples)
                    .text("pattern", s -> s.run().pattern())
                    .text("seed", s -> s.run().seed())
                    .number("at_s", Sample::atS);
            Stream.of(Signal.UTILISATION_PCT, Signal.POWER_W, Signal.MEMORY_GIB, Signal.ENERGY_J)
                    .forEach(signal -> columns.number(
                            signal.key(), s -> requireNonNull(s.signals().get(signal))[s.index()]));
            tables.add(columns.table());
        }
        return tables;
    }

    /** The tables as the report shows them, with each pattern under its readable name. */
    static Section shown(List<Pooled> patterns, List<LoadRun> runs) {
        List<Table> tables = of(patterns, runs);
        Map<String, String> names = patterns.stream().collect(toMap(Pooled::pattern, Pooled::name));
        Function<Table, TableView> view = table -> TableView.of(table)
                .text("pattern", row -> requireNonNull(names.get(table.getString(row, "pattern"))))
                .head("pattern", "Traffic", "");
        Section section = Section.of("The numbers")
                .table(view.apply(tables.get(0))
                        .caption(
                                "Each pattern of traffic, with all requests of its runs taken together. A comparison averages the runs instead.")
                        .head("ttft_ms", "Median time to first token", "ms"))
                .text("In the record, the CSV files and --pattern, these are called "
                        + patterns.stream().map(Pooled::pattern).collect(joining(", ")) + ".")
                .table(
                        view.apply(times(patterns))
                                .caption(
                                        "How long requests took, typically and at their slowest, over all requests of a pattern's runs together."));
        if (patterns.stream().anyMatch(pooled -> pooled.busy().length > 0)) {
            section.table(view.apply(gpu(patterns))
                    .caption("The GPU's readings. Power and memory are averaged over each pattern's runs.")
                    .head("lowest_busy", "Busy, lowest run", "%")
                    .head("highest_busy", "Busy, highest run", "%")
                    .format("mean_power_w", LoadTables::whole)
                    .format("median_power_w", LoadTables::whole)
                    .format("p95_power_w", LoadTables::whole));
        }
        return section.table(view.apply(tables.get(1))
                .caption("Each run by itself.")
                .only(
                        "pattern",
                        "seed",
                        "wall_s",
                        "requests",
                        "failed",
                        "total_request_s",
                        "in_flight",
                        "busy",
                        "gpu_samples",
                        "mean_power_w")
                .head("wall_s", "Length", "s")
                .head("total_request_s", "Sum of latencies", "s")
                .format("mean_power_w", LoadTables::whole));
    }

    private static String whole(double value) {
        return Fmt.of("%.0f", value);
    }

    private static Table times(List<Pooled> patterns) {
        return Columns.of("times", patterns)
                .text("pattern", Pooled::pattern)
                .number("median_ttft_ms", pooled -> Stats.median(pooled.each(Request::ttftMs)))
                .number("p99_ttft_ms", pooled -> Stats.percentile(pooled.each(Request::ttftMs), 99))
                .number("median_tpot_ms", pooled -> Stats.median(pooled.each(Request::tpotMs)))
                .number("median_latency_ms", pooled -> Stats.median(pooled.each(Request::latencyMs)))
                .number("p99_latency_ms", pooled -> Stats.percentile(pooled.each(Request::latencyMs), 99))
                .number("longest_latency_ms", pooled -> Stats.max(pooled.each(Request::latencyMs)))
                .table();
    }

    private static Table gpu(List<Pooled> patterns) {
        return Columns.of("gpu", patterns)
                .text("pattern", Pooled::pattern)
                .number("lowest_busy", pooled -> Stats.min(pooled.busy()))
                .number("highest_busy", pooled -> Stats.max(pooled.busy()))
                .number("mean_power_w", pooled -> pooled.mean("mean_power_w"))
                .number("median_power_w", pooled -> pooled.mean("median_power_w"))
                .number("p95_power_w", pooled -> pooled.mean("p95_power_w"))
                .number("memory_used_gib", pooled -> pooled.mean("mean_mem_used_gib"))
                .table();
    }

    private static Stream<Sample> samples(LoadRun run) {
        double[] times = run.samples().times();
        Map<Signal, double[]> signals = new EnumMap<>(Signal.class);
        Stream.of(Signal.values())
                .forEach(signal -> signals.put(signal, run.samples().total(signal)));
        return IntStream.range(0, times.length).mapToObj(i -> new Sample(run, i, times[i] - run.startS(), signals));
    }
}
