package repro.format.reading;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Result;

/** The pictures of another tool's result. */
record ToolFigures(Result result, List<Benchmark> entries) {
    private static final int MOST_CURVES = 7;

    static final int MOST_ROWS = 30;

    List<Figure> all() {
        List<Figure> figures = new ArrayList<>(throughputFigure());
        for (Map.Entry<Metric, String> time : ToolReading.TIMES) {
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
        double best = Stats.max(Stats.of(rates, Stats::ofRepeats));
        Plot plot = Plot.rows(
                "The highest throughput is " + Units.tokensPerS(best), "throughput (tokens/s)", result.pointNames());
        for (int i = 0; i < points.size(); i++) {
            plot.dot("", i, rates.get(i));
        }
        return List.of(plot.figure("throughput", "Each dot is one benchmark of the file."));
    }
}
