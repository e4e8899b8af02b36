package repro.suite.load;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.gpu.Signal;
import repro.result.Request;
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
                        .table()));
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

    private static Stream<Sample> samples(LoadRun run) {
        double[] times = run.samples().times();
        Map<Signal, double[]> signals = new EnumMap<>(Signal.class);
        Stream.of(Signal.values())
                .forEach(signal -> signals.put(signal, run.samples().total(signal)));
        return IntStream.range(0, times.length).mapToObj(i -> new Sample(run, i, times[i] - run.startS(), signals));
    }
}
