package repro.suite.bench;

import static java.util.stream.Collectors.joining;
import static repro.suite.bench.BenchFigures.each;

import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Units;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Point;
import repro.result.Turns;

/** How the wait for the first token, the prompt and its cached share move through a conversation. */
final class TurnFigure {
    /** More curves than this cannot be told apart. */
    private static final int MOST_POINTS = 6;

    private TurnFigure() {}

    /** None unless the record has conversations of several turns. */
    static List<Figure> of(BenchRecord record) {
        List<Point> points = record.points().stream()
                .filter(point -> Turns.of(point).size() > 1)
                .limit(MOST_POINTS)
                .toList();
        if (points.isEmpty()) {
            return List.of();
        }
        Plot first = Plot.xy("", "", "Median time to first token (ms)");
        Plot length = Plot.xy("", "", "Median prompt (tokens)");
        Plot cached = Plot.xy("", "", "From the prefix cache (%)");
        for (Point point : points) {
            List<Turns.Row> turns = Turns.of(point);
            String name = points.size() > 1 ? record.name(point) : "";
            double[] places = each(turns, Turns.Row::turn);
            first.curve(name, places, each(turns, Turns.Row::medianTtftMs));
            length.curve(name, places, each(turns, Turns.Row::inputLen));
            cached.curve(name, places, each(turns, turn -> 100 * turn.cachedShare()));
        }
        return List.of(
                Plot.stacked(
                                (points.size() > 1 ? "With " + record.name(points.getFirst()) + ", the" : "The")
                                        + " first token takes " + span(points.getFirst()),
                                "Turn",
                                List.of(first, length, cached))
                        .zoom()
                        .figure(
                                "turns",
                                "Each turn's prompt holds all that went before. Where the prefix cache serves that, the first token need not get later."));
    }

    /** Such as "310 ms at turn 1 and 95 ms at turn 4". */
    static String span(Point point) {
        List<Turns.Row> turns =
                Turns.of(point).stream().filter(turn -> turn.medianTtftMs() > 0).toList();
        return turns.isEmpty()
                ? "a time that is not known"
                : Stream.of(turns.getFirst(), turns.getLast())
                        .distinct()
                        .map(turn -> Units.ms(turn.medianTtftMs()) + " at turn " + turn.turn())
                        .collect(joining(" and "));
    }
}
