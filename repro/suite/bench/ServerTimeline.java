package repro.suite.bench;

import static java.util.stream.Collectors.joining;
import static repro.suite.bench.BenchFigures.each;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Request;
import repro.result.Run;
import repro.result.Samples;
import repro.result.ServerFigure;
import repro.result.Signal;

/** The server's queue, its cache, our latencies and the GPU on one time axis. The runs are laid end to end, without the time between them. */
final class ServerTimeline {
    /** With more runs than this, none would be wide enough to read, so the last are shown. */
    private static final int MOST_RUNS = 8;

    private final BenchRecord record;
    private final Plot requests = Plot.xy("", "", "Requests at the server");
    private final Plot cache = Plot.xy("", "", "KV cache in use (%)");
    private final Plot latency = Plot.xy("", "", "Latency, at the time of sending (ms)");
    private final Plot gpu = Plot.xy("", "", "GPU busy (%)");
    private double fromS;

    private ServerTimeline(BenchRecord record) {
        this.record = record;
    }

    /** Of a search it shows the two probes that bracket the result, and otherwise the first repeat. */
    static Optional<Figure> of(BenchRecord record) {
        List<BenchRun> all = record.capacity()
                .map(Capacity::typical)
                .map(found -> Stream.concat(found.search().best().stream(), found.search().bound().stream())
                        .map(found::run))
                .orElseGet(() -> record.sweeps().stream()
                        .flatMap(sweep -> sweep.points().stream())
                        .map(point -> record.runs(point).getFirst()))
                .toList();
        List<BenchRun> runs = all.subList(Math.max(0, all.size() - MOST_RUNS), all.size());
        if (runs.stream().noneMatch(run -> run.server().samples().size() > 1)) {
            return Optional.empty();
        }
        ServerTimeline timeline = new ServerTimeline(record);
        runs.forEach(timeline::add);
        return Optional.of(Plot.stacked(title(record, runs), "Time in the runs (s)", timeline.panels())
                .figure(
                        "server",
                        runs.size() == 1
                                ? "The server's own metrics, beside our times."
                                : "The server's own metrics, beside our times. The dashed lines part the loads: "
                                        + runs.stream()
                                                .map(run ->
                                                        run.point().describe().load())
                                                .collect(joining("; ")) + "."));
    }

    private static String title(BenchRecord record, List<BenchRun> runs) {
        double waiting = Stats.max(Stats.of(runs, run -> run.figures().value(ServerFigure.PEAK_WAITING.key())));
        return record.saturation().stream()
                .reduce((_, last) -> last)
                .map(last -> "With " + last.load() + ", the server runs out of " + last.cause().words)
                .orElse(
                        waiting > 0
                                ? "At most " + Fmt.count(Math.round(waiting), "request") + " waited at the server"
                                : "No request was seen waiting at the server");
    }

    private List<Plot> panels() {
        return List.of(requests, cache, latency, gpu);
    }

    /** Dashes start afresh at each point of a line, so a level stretch keeps only its ends. */
    private void corners(String name, double[] atS, double[] counts) {
        List<Integer> kept = IntStream.range(0, counts.length)
                .filter(i ->
                        i == 0 || i == counts.length - 1 || counts[i] != counts[i - 1] || counts[i] != counts[i + 1])
                .boxed()
                .toList();
        requests.line(name, each(kept, i -> atS[i]), each(kept, i -> counts[i]));
    }

    private void add(BenchRun run) {
        if (fromS > 0) {
            panels().forEach(panel -> panel.rule("", fromS));
        }
        List<ServerLog.Moment> moments = run.server().samples();
        double[] atS = each(moments, moment -> fromS + moment.atS());
        corners("running", atS, each(moments, ServerLog.Moment::running));
        corners("waiting", atS, each(moments, ServerLog.Moment::waiting));
        cache.line("", atS, each(moments, moment -> 100 * moment.cacheShare()));
        List<Request> sent = run.figures().requests();
        double[] sentS = each(sent, request -> fromS + request.send().sentS());
        latency.points("whole answer", sentS, each(sent, request -> request.latencyMs()))
                .points(
                        run.medium().first.label().replace("time to ", ""),
                        sentS,
                        each(
                                sent,
                                request -> Stats.known(
                                        request.ttftMs(), request.playback().firstAudioMs())));
        double startS = run.node().get("start_t").number();
        double durationS = run.figures().value(Run.DURATION);
        Samples cards = record.samples(run).between(startS, startS + durationS);
        gpu.line(
                "",
                Arrays.stream(cards.times()).map(t -> fromS + t - startS).toArray(),
                cards.mean(Signal.UTILISATION_PCT));
        fromS += durationS;
    }
}
