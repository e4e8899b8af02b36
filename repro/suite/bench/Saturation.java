package repro.suite.bench;

import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Run;
import repro.result.ServerFigure;

/**
 * What held the server back at one load, by its own metrics. docs/bench.md gives the rule.
 *
 * @param runs those of the load's repeats that show this cause
 * @param slots how many it has; NaN if that is not known
 */
record Saturation(String load, Cause cause, List<BenchRun> runs, double slots) {
    /** What a server can run out of. */
    enum Cause {
        SLOTS("slots", "It runs out of slots"),
        KV_CACHE("KV cache", "It runs out of KV cache"),
        COMPUTE("compute", "It runs out of compute");

        final String words;
        final String title;

        Cause(String words, String title) {
            this.words = words;
            this.title = title;
        }

        String id() {
            return "saturated-" + Fmt.id(name());
        }
    }

    /** At a load that is too much, requests that wait for this share of the time are enough to name the cause. */
    private static final double OVERLOADED_SHARE = 0.1;
    /** At any other they must wait most of the time, since bursts of arrivals also make queues. */
    private static final double OTHER_SHARE = 0.5;
    /** The number that run must be this steady while others wait, to be taken for a limit that the server does not state. */
    private static final double STEADY_SHARE = 0.8;

    private static final double FULL_CACHE = 0.9;
    private static final double NOTABLE_PREEMPTIONS = 0.01;
    private static final double FEW_FAILURES = 0.05;
    /** A load past the knee that is slower by less than this may differ from it by chance. */
    private static final double SLOWER = 1.2;

    /** Each load of a record that shows a cause. Of a search, that is the lowest rate that failed. */
    static List<Saturation> of(BenchRecord record) {
        double most = Stats.max(Stats.of(record.runs(), run -> run.figures().value(ServerFigure.PEAK_RUNNING.key())));
        if (record.capacity().isPresent()) {
            Capacity.Found found = record.capacity().get().typical();
            return found
                    .search()
                    .bound()
                    .filter(_ -> found.drift().isEmpty())
                    .map(found::run)
                    .flatMap(run -> of(run.point().describe().load(), List.of(run), true, most))
                    .stream()
                    .toList();
        }
        return record.sweeps().stream()
                .flatMap(sweep -> sweep.points().stream()
                        .flatMap(point ->
                                of(record.name(point), record.runs(point), pastTheKnee(sweep, point), most).stream()))
                .toList();
    }

    /** The mean of one of the server's figures over its runs. */
    double value(ServerFigure figure) {
        return Stats.mean(Stats.of(runs, run -> run.figures().value(figure.key())));
    }

    /** The engine's flag that would change it, in a sentence; empty if we know none. */
    String remedy() {
        return runs.getFirst()
                .server()
                .engine()
                .map(engine -> engine.remedy(cause.name().toLowerCase(Locale.ROOT)))
                .filter(remedy -> !remedy.isEmpty())
                .map(remedy -> remedy + ".")
                .orElse("");
    }

    private static boolean pastTheKnee(Sweep sweep, Point point) {
        return sweep.knee()
                .filter(knee -> sweep.points().indexOf(point) > sweep.points().indexOf(knee)
                        && point.value(Metric.E2EL) > SLOWER * knee.value(Metric.E2EL))
                .isPresent();
    }

    /** It takes the same cause in most repeats. */
    private static Optional<Saturation> of(
            String load, List<BenchRun> repeats, boolean overloaded, double mostRunning) {
        return repeats.stream().collect(groupingBy(run -> cause(run, overloaded, mostRunning))).entrySet().stream()
                .filter(same -> 2 * same.getValue().size() > repeats.size())
                .findFirst()
                .flatMap(same -> same.getKey()
                        .map(cause -> new Saturation(
                                load,
                                cause,
                                same.getValue(),
                                same.getValue().getFirst().server().slots())));
    }

    static Optional<Cause> cause(BenchRun run, boolean overloaded, double mostRunning) {
        ServerLog server = run.server();
        if (server.samples().stream()
                        .filter(moment -> moment.running() + moment.waiting() > 0)
                        .count()
                < 2) {
            return Optional.empty();
        }
        List<ServerLog.Moment> all = server.evenly();
        List<ServerLog.Moment> queued =
                all.stream().filter(moment -> moment.waiting() >= 1).toList();
        double enough = all.size() * (overloaded ? OVERLOADED_SHARE : OTHER_SHARE);
        double preempted = run.figures().value(ServerFigure.PREEMPTIONS.key())
                / run.requests().size();
        if (preempted >= NOTABLE_PREEMPTIONS && (overloaded || queued.size() >= enough)) {
            return Optional.of(Cause.KV_CACHE);
        }
        // SGLang leaves those whose prompts it is reading out of the running ones. Ours that do not wait must have a
        // slot.
        if (count(queued, moment -> Math.max(moment.running(), moment.ours() - moment.waiting()) >= server.slots())
                >= enough) {
            return Optional.of(Cause.SLOTS);
        }
        if (count(queued, Saturation::cacheIsFull) >= enough) {
            return Optional.of(Cause.KV_CACHE);
        }
        if (Double.isNaN(server.slots())
                && count(queued, moment -> moment.running() == mostRunning)
                        >= Math.max(enough, STEADY_SHARE * queued.size())) {
            return Optional.of(Cause.SLOTS);
        }
        return Optional.of(Cause.COMPUTE).filter(_ -> overloaded && reachedTheEngine(run, all));
    }

    /** It is also full if one more request of the mean size would not fit. */
    private static boolean cacheIsFull(ServerLog.Moment moment) {
        return moment.cacheShare() >= FULL_CACHE || moment.cacheShare() * (1 + 1 / Math.max(1, moment.running())) > 1;
    }

    /** The engine is not to blame for requests that failed, or that waited in front of it: behind our cap, or in a proxy. */
    private static boolean reachedTheEngine(BenchRun run, List<ServerLog.Moment> moments) {
        double held = Stats.mean(Stats.of(moments, moment -> moment.running() + moment.waiting()));
        boolean capped = run.point().describe().scheduled()
                && run.requests().stream().anyMatch(request -> request.send().queuedS() > 0);
        return !capped
                && 3 * held >= 2 * run.server().meanInFlight()
                && run.figures().value(Run.FAILED)
                        <= FEW_FAILURES * run.requests().size();
    }

    private static long count(List<ServerLog.Moment> moments, Predicate<ServerLog.Moment> test) {
        return moments.stream().filter(test).count();
    }
}
