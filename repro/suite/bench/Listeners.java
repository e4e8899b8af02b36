package repro.suite.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Warning;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Metric;
import repro.result.Playback;
import repro.result.Point;
import repro.result.Run;

/** How many can listen to a speech server at once, and whether what they heard was speech. */
record Listeners(BenchRecord record) {
    /** The heaviest point up to which every stream played whole and without a stall, in every repeat. Of several sweeps, the first counts. */
    Optional<Point> smooth() {
        return record.sweeps().stream()
                .limit(1)
                .flatMap(sweep -> sweep.points().stream())
                .takeWhile(Listeners::isSmooth)
                .reduce((_, last) -> last);
    }

    /** How many streams play at once: the seconds of audio that are made in a second. Of a search, at its rate. */
    double count() {
        return record.capacity()
                .map(found -> found.typical()
                        .best()
                        .map(run -> found.typical().rate() * run.figures().mean(Run.AUDIO_SECONDS))
                        .orElse(Double.NaN))
                .orElseGet(() -> smooth().map(point -> point.value(Metric.AUDIO_THROUGHPUT))
                        .orElse(Double.NaN));
    }

    /** The answer of a run that is no search. */
    String words() {
        List<Point> points = record.sweeps().getFirst().points();
        String rough = points.stream()
                .filter(point -> !isSmooth(point))
                .findFirst()
                .map(point -> Fmt.of("With %s, %s.", record.name(point), trouble(point)))
                .orElse(points.size() > 1 ? "A heavier load may play smoothly too." : "");
        return (smooth().map(point -> Fmt.of(
                                        "No stream stalls with %s%s, which makes enough audio for %s listeners. There the median wait for the first audio is %s. ",
                                        points.indexOf(point) > 0 ? "loads up to " : "",
                                        record.name(point),
                                        Fmt.rough(count()),
                                        Units.ms(point.value(Metric.AUDIO_TTFP))))
                                .orElse("No load that was tried plays smoothly. ")
                        + rough)
                .strip();
    }

    Figure figure() {
        Map<String, Double> shares = new LinkedHashMap<>();
        record.points()
                .forEach(point -> shares.put(
                        record.name(point),
                        100 * Stats.sum(point.values(Run.STALLED)) / Stats.sum(point.values(Run.COMPLETED))));
        return Plot.bars(
                        smooth().map(point -> "No stream stalls up to " + record.name(point))
                                .orElse("Even the lightest load does not play smoothly"),
                        "Streams that stalled (%)",
                        shares,
                        "%.0f%%")
                .figure(
                        "stalls",
                        "A stream has stalled if a player that starts at its first audio has nothing to play for over "
                                + Units.ms(Playback.STALLED_MS) + " in all.");
    }

    List<Caveat> caveats() {
        double unusable = Stats.sum(Stats.of(record.runs(), run -> run.figures().value(Run.UNUSABLE)));
        Stream<Caveat> flawed = Stream.of(unusable)
                .filter(count -> count > 0)
                .map(count -> Warning.AUDIO_UNUSABLE.of(
                        "Silence, noise, or samples of another format than was stated came in %s. Their times say only when bytes arrived.",
                        Fmt.count(Math.round(count), "answer")));
        Stream<Caveat> rate = record.runs().stream()
                .filter(run -> run.node().get("sample_rate_assumed").flag())
                .limit(1)
                .map(
                        _ -> Warning.SAMPLE_RATE_ASSUMED.of(
                                "The server does not state it, and the audio's length and its stalls rest on it. If the clips sound too high or low, give --sample-rate."));
        return Stream.concat(flawed, rate).toList();
    }

    private static boolean isSmooth(Point point) {
        return Stats.sum(point.values(Run.STALLED)) + Stats.sum(point.values(Run.FAILED)) == 0;
    }

    private static String trouble(Point point) {
        double stalled = Stats.sum(point.values(Run.STALLED));
        double failed = Stats.sum(point.values(Run.FAILED));
        double all = failed + Stats.sum(point.values(Run.COMPLETED));
        return stalled == 0
                ? Fmt.of("%.0f of %.0f streams fail", failed, all)
                : Fmt.of(
                        "%.0f of %.0f streams stall%s",
                        stalled, all, failed > 0 ? Fmt.of(" and %.0f fail", failed) : "");
    }
}
