package repro.suite.bench;

import static java.util.stream.Collectors.groupingBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.workload.Load;
import repro.workload.PointSettings;

/** One workload in a record, with its repeats. */
record BenchPoint(PointSettings settings, List<BenchRun> runs) {
    /** Gathers runs with the same flags, in the order of their first appearance. */
    static List<BenchPoint> of(List<BenchRun> runs) {
        return runs.stream()
                .collect(groupingBy(BenchRun::point, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(entry -> new BenchPoint(entry.getKey(), entry.getValue()))
                .toList();
    }

    Point point(Setup setup) {
        return new Point(workload(), setup, runs.stream().map(BenchRun::figures).toList());
    }

    /** A figure of the typical repeat. */
    double value(String key) {
        return median(run -> run.figures().value(key));
    }

    double value(Metric metric) {
        return value(metric.key("median"));
    }

    double[] values(String key) {
        return Stats.of(runs, run -> run.figures().value(key));
    }

    double median(ToDoubleFunction<BenchRun> figure) {
        return Stats.median(Stats.of(runs, figure));
    }

    /** The median wait behind the cap. It is absent unless arrivals have times, since a closed loop waits by design. */
    double waitMs(double percentile) {
        return BenchRun.scheduled(settings) && settings.load().maxConcurrency().isPresent()
                ? median(run -> 1e3
                        * Stats.percentile(
                                Stats.of(run.requests(), r -> r.request().send().queuedS()), percentile))
                : Double.NaN;
    }

    /** We ran it, so a default is as certain as a flag that was typed. A file's lengths are the means of what was sent. */
    Workload workload() {
        Workload asked = settings.describe();
        Workload workload = asked.withCount(
                        median(run -> run.node().get("offered").number()))
                .withLengths(
                        length(
                                settings.inputLen(),
                                run -> Stats.mean(Stats.of(run.requests(), BenchRequest::promptTokens))),
                        length(
                                settings.outputLen(),
                                run -> run.figures().value(Run.OUTPUT_TOKENS)
                                        / run.figures().value(Run.COMPLETED)));
        for (String name : asked.settings().keySet()) {
            workload = workload.stated(name, asked.setting(name));
        }
        return workload;
    }

    /** The load in words, such as "4 at once". */
    String load() {
        return loadOf(settings);
    }

    static String loadOf(PointSettings settings) {
        Load load = settings.load();
        String cap = load.maxConcurrency().isPresent()
                ? ", at most " + load.maxConcurrency().getAsInt() + " at once"
                : "";
        return load.selfTimed()
                ? "the trace's own times" + cap
                : load.ramp()
                        .map(ramp ->
                                Fmt.of("a ramp from %d to %d requests a second%s", ramp.startRps(), ramp.endRps(), cap))
                        .orElseGet(() -> settings.describe().load());
    }

    private double length(OptionalInt asked, ToDoubleFunction<BenchRun> mean) {
        return asked.isPresent() ? asked.getAsInt() : median(mean);
    }
}
