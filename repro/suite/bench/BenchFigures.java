package repro.suite.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Request;
import repro.result.Run;

/** The figures of a bench run: curves for a sweep, distributions for a few points, and the probes of a search. */
record BenchFigures(BenchRecord record) {
    /** More distributions than this in one figure cannot be told apart. */
    private static final int MOST_DISTRIBUTIONS = 6;

    /** As many as a distribution has steps. */
    private static final int MOST_SAMPLES = 4000;

    List<Figure> all() {
        List<Figure> figures = new ArrayList<>();
        record.capacity()
                .map(SearchFigures::new)
                .ifPresent(search -> figures.addAll(List.of(search.attainment(), search.queue())));
        List<Point> points = record.points();
        if (record.capacity().isEmpty() && points.size() > 1) {
            List<Sweep> sweeps = record.sweeps();
            if (record.medium() == Medium.SPEECH) {
                figures.add(new Listeners(record).figure());
            }
            if (sweeps.size() < points.size()) {
                Stream.of(Metric.E2EL, record.medium().first, Metric.TPOT)
                        .forEach(metric -> figures.add(curves(sweeps, metric)));
            } else {
                Stream.of(throughput(), record.medium().first, Metric.TPOT)
                        .forEach(metric -> figures.add(bars(metric)));
            }
        }
        figures.addAll(TurnFigure.of(record));
        Optional<Figure> server = ServerTimeline.of(record);
        server.ifPresent(figures::add);
        if (!points.isEmpty() && points.size() <= MOST_DISTRIBUTIONS) {
            Stream.of(record.medium().first, Metric.ITL, Metric.STALL)
                    .forEach(metric -> figures.add(distribution(metric)));
        }
        if (record.capacity().isEmpty() && points.size() == 1 && server.isEmpty()) {
            figures.add(timeline(points.getFirst().runs().getFirst()));
        }
        return figures.stream().filter(figure -> !figure.isEmpty()).toList();
    }

    private Figure curves(List<Sweep> sweeps, Metric metric) {
        String key = metric.key("median");
        Plot plot = Plot.xy(
                growth(sweeps.getFirst(), metric),
                Fmt.capitalised(throughput().label()) + " (" + throughput().unit() + ")",
                "Median " + metric.label() + " (ms)");
        for (Sweep sweep : sweeps) {
            plot.curve(
                    sweep.name(),
                    each(sweep.points(), point -> point.value(throughput())),
                    each(sweep.points(), point -> point.value(key)),
                    each(sweep.points(), point -> point.runs().size() > 1 ? Stats.min(point.values(key)) : Double.NaN),
                    each(sweep.points(), point -> point.runs().size() > 1 ? Stats.max(point.values(key)) : Double.NaN));
            if (sweeps.size() == 1) {
                sweep.points().stream()
                        .filter(point -> sweep.knee().filter(point::equals).isEmpty())
                        .forEach(point -> plot.label(
                                point.workload().load().replaceFirst(" (request|conversation)s?", ""),
                                point.value(throughput()),
                                point.value(key)));
            }
            sweep.knee()
                    .ifPresent(knee ->
                            plot.mark("knee: " + knee.workload().load(), knee.value(throughput()), knee.value(key)));
        }
        Sweep first = sweeps.getFirst();
        return plot.figure(
                "throughput-" + metric.id(),
                Fmt.of(
                        "Each dot is a load, from %s to %s. Further right and lower is better.%s%s",
                        first.points().getFirst().workload().load(),
                        first.points().getLast().workload().load(),
                        first.loss()
                                .map(what -> " But " + what + ", so the dots from there on look better than they are.")
                                .orElse(""),
                        whiskers()));
    }

    /** What a heavier load buys, and what it costs in this time. */
    private String growth(Sweep sweep, Metric metric) {
        List<Point> timed =
                sweep.sound().stream().filter(point -> point.value(metric) > 0).toList();
        if (timed.size() < 2) {
            return sweep.loss()
                    .map(what -> Fmt.capitalised(what) + ", which flatters the " + metric.label())
                    .orElse("Too few loads have a " + metric.label() + " to show a curve");
        }
        Optional<Point> knee = sweep.knee().filter(timed.subList(0, timed.size() - 1)::contains);
        Point from = knee.orElse(timed.getFirst());
        Point to = timed.getLast();
        return Fmt.of(
                "From %s to %s%s, %.2f times the throughput comes with %.2f times the %s",
                knee.isPresent() ? "the knee" : from.workload().load(),
                to.workload().load(),
                sweep.name().isEmpty() ? "" : " (" + sweep.name() + ")",
                to.value(throughput()) / from.value(throughput()),
                to.value(metric) / from.value(metric),
                metric.label());
    }

    /** The point at which a figure is highest. */
    private Point highest(ToDoubleFunction<Point> figure) {
        return Collections.max(
                record.points(), Comparator.comparingDouble(point -> Stats.known(figure.applyAsDouble(point), 0)));
    }

    private Figure bars(Metric metric) {
        String key = metric.key("median");
        List<Point> points = record.points();
        Point highest = highest(point -> point.value(key));
        Plot plot = Plot.rows(
                Fmt.of(
                        "The %s is %s with %s, at %.2f times the %s",
                        metric.label(),
                        metric.isTime() ? "longest" : "highest",
                        record.name(highest),
                        highest.value(key) / Stats.min(Stats.of(points, point -> point.value(key))),
                        metric.isTime() ? "shortest" : "lowest"),
                (metric.isTime() ? "Median " + metric.label() : Fmt.capitalised(metric.label())) + " (" + metric.unit()
                        + ")",
                points.stream().map(record::name).toList());
        for (int row = 0; row < points.size(); row++) {
            Point point = points.get(row);
            plot.bar("", row, 0, point.value(key)).note(row, Fmt.number(point.value(key)));
            if (point.runs().size() > 1) {
                plot.whisker("", row, Stats.min(point.values(key)), Stats.max(point.values(key)));
            }
        }
        return plot.figure(
                metric.id().replace('_', '-'), (metric.isTime() ? "Shorter" : "Longer") + " is better." + whiskers());
    }

    private Figure distribution(Metric metric) {
        List<double[]> curves = record.points().stream()
                .map(point -> TimeCounts.of(
                                metric,
                                point.runs().stream()
                                        .flatMap(run -> run.requests().stream())
                                        .toList())
                        .thinned(MOST_SAMPLES))
                .toList();
        Point worst = highest(point -> point.value(metric.key("p99")));
        Plot plot = Plot.xy(
                Fmt.of(
                                "%sthe %s is %s at the median, and %s at p99",
                                record.points().size() > 1
                                        ? "The slowest answers come with " + record.name(worst) + ", where "
                                        : "",
                                metric.label(),
                                Units.ms(worst.value(metric.key("median"))),
                                Units.ms(worst.value(metric.key("p99"))))
                        .transform(Fmt::capitalised),
                Fmt.capitalised(metric.label()) + " (ms)",
                "At or below (%)");
        for (int i = 0; i < curves.size(); i++) {
            plot.distribution(curves.size() > 1 ? record.name(record.points().get(i)) : "", curves.get(i));
        }
        return plot.figure(
                metric.id() + "-spread",
                (record.points().getFirst().runs().size() > 1
                                ? "The curves hold all repeats together, and the title their averages. "
                                : "")
                        + "A long flat end at the top is a slow tail.");
    }

    private Figure timeline(Run run) {
        double[] sentS = each(run.requests(), request -> request.send().sentS());
        double[] inOrder = Stats.of(
                run.completed().stream()
                        .sorted(Comparator.comparingDouble(
                                request -> request.send().sentS()))
                        .toList(),
                Request::latencyMs);
        int half = inOrder.length / 2;
        return Plot.xy(
                        half == 0
                                ? "Too few requests were answered to show a trend"
                                : Fmt.of(
                                        "Answers take %.2f times as long in the second half of the run as in the first",
                                        Stats.median(Arrays.copyOfRange(inOrder, half, inOrder.length))
                                                / Stats.median(Arrays.copyOf(inOrder, half))),
                        "Sent at (s)",
                        "Time (ms)")
                .points("whole answer", sentS, each(run.requests(), request -> request.latencyMs()))
                .points("first token", sentS, each(run.requests(), request -> request.ttftMs()))
                .points(
                        "first audio",
                        sentS,
                        each(run.requests(), request -> request.playback().firstAudioMs()))
                .figure("timeline", "The first repeat. Times that climb through the run show a queue that is growing.");
    }

    private Metric throughput() {
        return record.medium().throughput;
    }

    private String whiskers() {
        return record.points().getFirst().runs().size() > 1 ? " Whiskers span the repeats." : "";
    }

    /** Absent values stay in place, so that two such arrays line up. */
    static <T> double[] each(List<T> rows, ToDoubleFunction<T> value) {
        return rows.stream().mapToDouble(value).toArray();
    }
}
