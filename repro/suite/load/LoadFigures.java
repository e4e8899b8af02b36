package repro.suite.load;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Request;

/** The pictures of a load record. Those of the GPU are left out where none was sampled. */
final class LoadFigures {
    private static final double TIMELINE_S = 60;

    private LoadFigures() {}

    static List<Figure> of(List<Pooled> patterns) {
        return Stream.of(
                        busy(patterns),
                        cost(patterns),
                        excess(patterns),
                        timeline(patterns),
                        times(patterns, "ttft", "The first token takes", "time to first token (ms)", Request::ttftMs),
                        times(patterns, "latency", "A whole answer takes", "latency (ms)", Request::latencyMs),
                        power(patterns),
                        energy(patterns))
                .filter(figure -> !figure.isEmpty())
                .toList();
    }

    private static Plot rows(String title, String axis, List<Pooled> patterns) {
        return Plot.rows(title, axis, patterns.stream().map(Pooled::name).toList());
    }

    private static Plot bars(
            String title,
            String axis,
            List<Pooled> patterns,
            ToDoubleFunction<Pooled> value,
            DoubleFunction<String> format) {
        Map<String, Double> values = new LinkedHashMap<>();
        patterns.forEach(pooled -> values.put(pooled.name(), value.applyAsDouble(pooled)));
        return Plot.bars(title, axis, values, format);
    }

    private static Figure busy(List<Pooled> patterns) {
        boolean sampled = Pooled.sampled(patterns);
        ToDoubleFunction<Pooled> share = pooled -> sampled ? Stats.mean(pooled.busy()) : pooled.inFlight();
        Plot plot = bars(
                (sampled ? "The GPU is busy for " : "A request is in flight for ")
                        + Units.range(Stats.of(patterns, share), Units::share) + " of the time"
                        + (patterns.size() > 1 ? ", depending on the traffic" : ""),
                "share of the time (%)",
                patterns,
                pooled -> 100 * share.applyAsDouble(pooled),
                percent -> Units.share(percent / 100));
        return plot.figure(
                "busy",
                sampled
                        ? "Each bar is the mean of a pattern's runs."
                        : "No GPU was sampled, so this comes from the times of the requests.");
    }

    private static Figure excess(List<Pooled> patterns) {
        List<Pooled> random = Pooled.overstated(patterns);
        Plot plot = rows(
                "Under random arrivals, \"busy\" overstates the time at work by " + Pooled.excessRange(random),
                "how far \"busy\" exceeds the time with a request in flight (%)",
                random);
        for (int row = 0; row < random.size(); row++) {
            Pooled pooled = random.get(row);
            plot.bar("", row, 0, 100 * pooled.excess())
                    .note(
                            row,
                            Fmt.percent(pooled.excess()) + ": " + Units.share(Stats.mean(pooled.busy())) + " against "
                                    + Units.share(pooled.inFlight()));
        }
        return plot.figure(
                "excess",
                "Beside each bar are the share of busy readings and the share of time with a request in flight.");
    }

    private static Figure timeline(List<Pooled> patterns) {
        long idle = patterns.stream().filter(pooled -> pooled.inFlight() < 0.5).count();
        Plot plot = rows(
                idle == 0
                        ? "The server has a request to work on for most of the time"
                        : "The server has nothing to do for most of the time"
                                + (idle < patterns.size()
                                        ? " in " + idle + " of " + patterns.size() + " patterns"
                                        : ""),
                "time since the start (s)",
                patterns);
        double endS = Math.min(
                TIMELINE_S,
                Stats.max(Stats.of(patterns, pooled -> pooled.runs().getFirst().wallS())));
        for (int i = 0; i < patterns.size(); i++) {
            int row = i;
            LoadRun run = patterns.get(row).runs().getFirst();
            plot.faintLine("idle", new double[] {0, Math.min(endS, run.wallS())}, new double[] {-row, -row});
            // Gaps too fine to see are closed, so that back-to-back requests make one bar.
            List<LoadRun.Stretch> bars = new ArrayList<>();
            run.stretches().stream()
                    .filter(stretch -> stretch.fromS() - run.startS() < endS)
                    .forEach(stretch -> bars.add(
                            !bars.isEmpty() && stretch.fromS() - bars.getLast().toS() < endS / 2000
                                    ? new LoadRun.Stretch(bars.removeLast().fromS(), stretch.toS())
                                    : stretch));
            bars.forEach(bar -> plot.bar(
                    "a request in flight", row, bar.fromS() - run.startS(), Math.min(endS, bar.toS() - run.startS())));
        }
        return plot.figure("timeline", "The first " + Fmt.duration(endS) + " of each pattern's first run.");
    }

    private static Figure times(
            List<Pooled> patterns, String name, String subject, String axis, ToDoubleFunction<Request> valueMs) {
        double[] medians = Stats.of(patterns, pooled -> Stats.median(pooled.each(valueMs)));
        double[] tails = Stats.of(patterns, pooled -> Stats.percentile(pooled.each(valueMs), 99));
        Plot plot = rows(
                subject + " " + Units.range(medians, Units::ms) + " at the median, and up to "
                        + Units.ms(Stats.max(tails)) + " at p99",
                axis,
                patterns);
        if (Stats.max(tails) > 30 * Stats.min(medians)) {
            plot.logX();
        }
        for (int row = 0; row < patterns.size(); row++) {
            double[] each = patterns.get(row).each(valueMs);
            double median = Stats.median(each);
            double tail = Stats.percentile(each, 99);
            plot.faintLine("", new double[] {median, tail}, new double[] {-row, -row})
                    .dot("median", row, median)
                    .tick("p99", row, tail)
                    .note(row, Units.ms(median) + "; p99 " + Units.ms(tail));
        }
        return plot.figure(
                name,
                "From all runs of each pattern, without failed requests. With under 500 requests, p99 is close to the slowest one.");
    }

    private static Figure power(List<Pooled> patterns) {
        double idleW = Pooled.idleW(patterns);
        double[] means = Stats.of(patterns, pooled -> pooled.mean("mean_power_w"));
        Plot plot = rows(
                Double.isNaN(idleW)
                        ? "The GPU draws " + Units.range(means, LoadFindings::watts)
                        : "Even with nothing to do, the GPU draws " + LoadFindings.watts(idleW),
                "power (W)",
                patterns);
        for (int row = 0; row < patterns.size(); row++) {
            Pooled pooled = patterns.get(row);
            plot.bar("", row, 0, pooled.mean("mean_power_w"))
                    .tick("p95", row, pooled.mean("p95_power_w"))
                    .note(row, LoadFindings.watts(pooled.mean("mean_power_w")));
        }
        return plot.rule("idle", idleW).figure("power", "Each bar is the mean power over a pattern's runs.");
    }

    private static Figure energy(List<Pooled> patterns) {
        DoubleFunction<String> joules = value -> Units.with(value, "J");
        return bars(
                        "A token takes " + Units.range(Stats.of(patterns, Pooled::joulesPerToken), joules)
                                + " of the GPU's energy",
                        "energy (J a token)",
                        patterns,
                        Pooled::joulesPerToken,
                        joules)
                .figure("energy", "All the energy of a run, its idle time included, divided by its tokens.");
    }

    private static Figure cost(List<Pooled> patterns) {
        return bars(
                        "A million tokens cost " + Units.range(Stats.of(patterns, Pooled::usdPerMillion), Units::usd)
                                + (patterns.size() > 1 ? " on the same machine" : ""),
                        "price ($ a million tokens)",
                        patterns,
                        Pooled::usdPerMillion,
                        Units::usd)
                .figure(
                        "cost",
                        "At " + Units.usd(patterns.getFirst().usdPerHour())
                                + " an hour for the whole of each run, its idle time included.");
    }
}
