package repro.suite.bench;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Request;
import repro.suite.bench.search.Probe;

/** The figures of a search: all its probes, and the two between which the result lies. */
record SearchFigures(Capacity capacity) {
    private static final int MOMENTS = 200;

    Figure attainment() {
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
            if (outcome != Probe.Ending.SUSTAINED) {
                plot.fault(outcome.toString());
            }
            plot.points(
                    outcome.toString(),
                    BenchFigures.each(same, Probe::rate),
                    BenchFigures.each(same, probe -> 100.0 * probe.good() / probe.sent()));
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

    Figure queue() {
        Capacity.Found found = capacity.typical();
        Map<String, double[][]> lines = new LinkedHashMap<>();
        Stream.concat(found.search().best().stream(), found.search().bound().stream())
                .forEach(probe -> lines.put(
                        Fmt.number(probe.rate()) + " a second",
                        open(found.run(probe).requests())));
        Plot plot = Plot.xy(
                lines.entrySet().stream()
                        .map(line -> Fmt.of("up to %.0f at %s", Stats.max(line.getValue()[1]), line.getKey()))
                        .collect(joining(", and ", "Requests that wait or run: ", "")),
                "Time (s)",
                "Requests not yet answered");
        found.search().bound().ifPresent(bound -> plot.fault(Fmt.number(bound.rate()) + " a second"));
        lines.forEach((name, line) -> plot.line(name, line[0], line[1]));
        return plot.figure(
                "bracket",
                "The two probes between which the result lies, each until its last arrival. A growing queue shows as a line that keeps climbing.");
    }

    /** Evenly spaced times, and how many requests were due and not yet answered at each. */
    private static double[][] open(List<Request> requests) {
        double lastS = Stats.max(Stats.of(requests, request -> request.send().plannedS()));
        double[] times = IntStream.rangeClosed(0, MOMENTS)
                .mapToDouble(i -> lastS * i / MOMENTS)
                .toArray();
        return new double[][] {
            times,
            Arrays.stream(times)
                    .map(time -> requests.stream()
                            .filter(request -> request.send().plannedS() <= time && time < request.endS())
                            .count())
                    .toArray()
        };
    }
}
