package repro.suite.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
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
        record.capacity().ifPresent(capacity -> figures.addAll(List.of(attainment(capacity), queue(capacity))));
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
                "Over these loads, the median " + metric.label() + " is " + span(key, Units::ms)
                        + " while the server gives "
                        + span(
                                throughput().key("median"),
                                value -> Units.with(value, throughput().unit())),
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
                        "Each dot is a load, from %s to %s. Further right and lower is better.%s",
                        first.points().getFirst().workload().load(),
                        first.points().getLast().workload().load(),
                        whiskers()));
    }

    private Figure bars(Metric metric) {
        String key = metric.key("median");
        List<Point> points = record.points();
        Plot plot = Plot.rows(
                "The " + (metric.isTime() ? "median " : "") + metric.label() + " is "
                        + span(key, value -> Units.with(value, metric.unit())),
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
        // The percentiles of all repeats together are not their averages, which the tables give.
        Plot plot = Plot.xy(
                record.points().getFirst().runs().size() > 1
                        ? "Over all repeats, the " + metric.label() + " runs from "
                                + Units.range(
                                        curves.stream()
                                                .flatMapToDouble(Arrays::stream)
                                                .toArray(),
                                        Units::ms)
                        : "The " + metric.label() + " is " + span(metric.key("median"), Units::ms)
                                + " at the median, and " + span(metric.key("p99"), Units::ms) + " at p99",
                Fmt.capitalised(metric.label()) + " (ms)",
                "At or below (%)");
        for (int i = 0; i < curves.size(); i++) {
            plot.distribution(curves.size() > 1 ? record.name(record.points().get(i)) : "", curves.get(i));
        }
        return plot.figure(
                metric.id() + "-spread",
                (record.points().getFirst().runs().size() > 1 ? "All repeats together. " : "")
                        + "A long flat end at the top is a slow tail.");
    }

    private Figure timeline(Run run) {
        double[] sentS = each(run.requests(), request -> request.send().sentS());
        return Plot.xy(
                        "Through the run, a whole answer takes "
                                + Units.range(Stats.of(run.requests(), request -> request.latencyMs()), Units::ms),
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

    private Figure attainment(Capacity capacity) {
        List<Probe> probes = capacity.repeats().stream()
                .flatMap(found -> found.search().probes().stream())
                .filter(probe -> probe.rate() > 0)
                .sorted(Comparator.comparingDouble(Probe::rate))
                .toList();
        Plot plot = Plot.xy(
                capacity.typical()
                        .search()
                        .best()
                        .map(best -> "The highest rate that held is " + Fmt.number(best.rate()) + " " + capacity.unit()
                                + "s a second")
                        .orElse("None of the rates that were tried held"),
                Fmt.capitalised(capacity.unit()) + "s offered a second",
                "Within the limits (%)");
        for (Probe.Ending outcome : Probe.Ending.values()) {
            List<Probe> same =
                    probes.stream().filter(probe -> probe.outcome() == outcome).toList();
            plot.points(
                    outcome.toString(),
                    each(same, Probe::rate),
                    each(same, probe -> 100.0 * probe.good() / probe.sent()));
        }
        plot.level(Fmt.number(capacity.attainment()) + "% wanted", capacity.attainment());
        capacity.typical()
                .search()
                .best()
                .ifPresent(best -> plot.rule(Fmt.number(best.rate()) + " a second", best.rate()));
        return plot.figure(
                "probes",
                "A rate counts as sustained only if enough requests meet the limits and the queue does not grow.");
    }

    private Figure queue(Capacity capacity) {
        Capacity.Found found = capacity.typical();
        Plot plot = Plot.xy(
                found.search()
                        .bound()
                        .map(bound -> "The lowest rate that failed is " + Fmt.number(bound.rate()) + " "
                                + capacity.unit() + "s a second")
                        .orElse("The server kept up at the highest rate that was tried"),
                "Arrival (s)",
                "From arrival to the answer's end (ms)");
        Stream.concat(found.search().best().stream(), found.search().bound().stream())
                .forEach(probe -> {
                    List<Request> requests = found.run(probe).figures().completed().stream()
                            .sorted(Comparator.comparingDouble(
                                    request -> request.send().plannedS()))
                            .toList();
                    plot.line(
                            Fmt.number(probe.rate()) + " a second",
                            each(requests, request -> request.send().plannedS()),
                            each(
                                    requests,
                                    request -> 1e3
                                            * (request.endS() - request.send().plannedS())));
                });
        return plot.figure(
                "bracket",
                "Each request of the two probes that bracket the result. A growing queue shows as a line that climbs.");
    }

    private Metric throughput() {
        return record.medium().throughput;
    }

    /** The range of a metric over the points. */
    private String span(String key, DoubleFunction<String> format) {
        return Units.range(Stats.of(record.points(), point -> point.value(key)), format);
    }

    private String whiskers() {
        return record.points().getFirst().runs().size() > 1 ? " Whiskers span the repeats." : "";
    }

    /** Absent values stay in place, so that two such arrays line up. */
    static <T> double[] each(List<T> rows, ToDoubleFunction<T> value) {
        return rows.stream().mapToDouble(value).toArray();
    }
}
