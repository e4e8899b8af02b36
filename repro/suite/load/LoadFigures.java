package repro.suite.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Request;

/** The pictures of a load record. Those of the GPU are left out where none was sampled. */
final class LoadFigures {
    private static final double TIMELINE_S = 60;

    private LoadFigures() {}

    static List<Figure> of(List<Pooled> patterns) {
        List<Figure> figures = new ArrayList<>(List.of(
                busy(patterns),
                timeline(patterns),
                distribution(patterns, "ttft", "Time to the first token", Request::ttftMs),
                distribution(patterns, "latency", "Time to the whole answer", Request::latencyMs)));
        if (patterns.stream().anyMatch(pooled -> pooled.mean("mean_power_w") > 0)) {
            figures.add(power(patterns));
            figures.add(againstLoad(
                    patterns, "energy", "The energy of a token", "energy (J a token)", Pooled::joulesPerToken));
        }
        figures.add(againstLoad(
                patterns, "cost", "The price of a token", "price ($ a million tokens)", Pooled::usdPerMillion));
        return figures;
    }

    private static Plot rows(String title, String axis, List<Pooled> patterns) {
        return Plot.rows(title, axis, patterns.stream().map(Pooled::pattern).toList());
    }

    private static Figure busy(List<Pooled> patterns) {
        Plot plot = rows("Busy, and at work", "share of the time (%, log scale)", patterns)
                .logX();
        for (int row = 0; row < patterns.size(); row++) {
            Pooled pooled = patterns.get(row);
            double busy = 100 * Stats.mean(pooled.busy());
            plot.dot("GPU busy, with its range", row, busy)
                    .whisker(
                            "GPU busy, with its range",
                            row,
                            100 * Stats.min(pooled.busy()),
                            100 * Stats.max(pooled.busy()))
                    .dot("a request in flight", row, 100 * pooled.inFlight())
                    .note(
                            row,
                            (Double.isNaN(busy) ? "" : Fmt.of("%.2f%% / ", busy))
                                    + Fmt.of("%.2f%%", 100 * pooled.inFlight()));
        }
        return plot.figure(
                "busy",
                "Busy is the share of GPU samples with any utilisation. The time in flight comes from the requests themselves.");
    }

    private static Figure timeline(List<Pooled> patterns) {
        Plot plot = rows("When a request was in flight", "time since the start (s)", patterns);
        double endS = Math.min(
                TIMELINE_S,
                Stats.max(Stats.of(patterns, pooled -> pooled.runs().getFirst().wallS())));
        for (int i = 0; i < patterns.size(); i++) {
            int row = i;
            LoadRun run = patterns.get(row).runs().getFirst();
            plot.faintLine("the run", new double[] {0, Math.min(endS, run.wallS())}, new double[] {-row, -row});
            // Gaps too fine to see are closed, so that back-to-back requests make one bar.
            List<LoadRun.Stretch> bars = new ArrayList<>();
            run.stretches().stream()
                    .filter(stretch -> stretch.fromS() - run.startS() < endS)
                    .forEach(stretch -> bars.add(
                            !bars.isEmpty() && stretch.fromS() - bars.getLast().toS() < endS / 2000
                                    ? new LoadRun.Stretch(bars.removeLast().fromS(), stretch.toS())
                                    : stretch));
            bars.forEach(bar ->
                    plot.bar("in flight", row, bar.fromS() - run.startS(), Math.min(endS, bar.toS() - run.startS())));
        }
        return plot.figure("timeline", "The first " + Fmt.duration(endS) + " of each pattern's first run.");
    }

    private static Figure distribution(
            List<Pooled> patterns, String name, String title, ToDoubleFunction<Request> valueMs) {
        double[] all = patterns.stream()
                .flatMapToDouble(pooled -> Arrays.stream(pooled.each(valueMs)))
                .toArray();
        boolean wide = Stats.max(all) > 10 * Stats.min(all);
        Plot plot = Plot.xy(title, wide ? "time (ms, log scale)" : "time (ms)", "requests at least this fast (%)")
                .zoom();
        if (wide) {
            plot.logX();
        }
        patterns.forEach(pooled -> plot.distribution(pooled.pattern(), pooled.each(valueMs)));
        return plot.figure(name, "All runs of each pattern, without failed requests. The axis does not start at 0.");
    }

    private static Figure power(List<Pooled> patterns) {
        Plot plot = rows("The GPU's power", "power (W)", patterns);
        for (int row = 0; row < patterns.size(); row++) {
            Pooled pooled = patterns.get(row);
            plot.bar("mean", row, 0, pooled.mean("mean_power_w"))
                    .dot("95th percentile", row, pooled.mean("p95_power_w"))
                    .note(row, Fmt.number(pooled.mean("mean_power_w")) + " W");
        }
        return plot.figure("power", "Averaged over each pattern's runs.");
    }

    private static Figure againstLoad(
            List<Pooled> patterns, String name, String title, String axis, ToDoubleFunction<Pooled> value) {
        Plot plot = Plot.xy(title + ", against load", "load (tokens/s, log scale)", axis)
                .logX()
                .logY();
        patterns.forEach(pooled -> plot.points(
                pooled.pattern() + ": " + Fmt.number(value.applyAsDouble(pooled)),
                new double[] {pooled.tokensPerS()},
                new double[] {value.applyAsDouble(pooled)}));
        return plot.figure(name, "Both axes are logarithmic. The idle time is charged to the tokens too.");
    }
}
