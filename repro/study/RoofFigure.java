package repro.study;

import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.limit.Placement;
import repro.limit.Placements;
import repro.limit.Placements.Placed;
import repro.limit.Roof;
import repro.report.Figure;
import repro.report.Plot;

/** Draws speeds under their limit. */
public final class RoofFigure {
    private static final String NAME = "limit";
    private static final int MOST_ROWS = 30;

    /** A few rows would say nothing of more points than this, which a report ranks in a table. */
    private static final int MOST_POINTS = 2000;

    private RoofFigure() {}

    /** Points that share one roof are drawn under it, by their streams. Others get a row each. */
    static List<Figure> of(Placements all) {
        List<Placement> speeds =
                all.placed().stream().map(point -> point.main().orElseThrow()).toList();
        if (speeds.isEmpty() || speeds.size() > MOST_POINTS) {
            return List.of();
        }
        double[] contexts = Stats.of(speeds, placed -> placed.speed().context());
        boolean oneRoof = speeds.stream().map(Placement::rig).distinct().count() == 1
                && speeds.stream()
                        .allMatch(placed -> placed.speed().writes()
                                && Double.isFinite(placed.speed().streams()))
                && Stats.max(contexts) <= 1.05 * Stats.min(contexts);
        return List.of(oneRoof ? underOneRoof(speeds) : rows(all.placed(), title(speeds)));
    }

    public static Figure underOneRoof(List<Placement> speeds) {
        Placement first = speeds.getFirst();
        Roof roof = first.rig().roof();
        double[] streams = Stats.of(speeds, placed -> placed.speed().streams());
        double most = Math.max(16, 4 * Stats.max(streams));
        double[] x =
                DoubleStream.iterate(1, n -> n <= most, n -> Math.ceil(1.2 * n)).toArray();
        Plot plot = Plot.xy(title(speeds), "streams at once", "output (tokens/s)")
                .logX()
                .logY()
                .line(
                        "the limit",
                        x,
                        DoubleStream.of(x)
                                .map(n -> roof.output(n, first.speed().context()))
                                .toArray());
        if (first.share() > 0) {
            plot.points(
                    "measured",
                    streams,
                    speeds.stream()
                            .mapToDouble(placed -> placed.speed().value())
                            .toArray());
        }
        return plot.figure(
                NAME,
                "The line is the most that plain decoding can give for "
                        + first.rig().words()
                        + ". More streams share each reading of the weights, so it rises until their caches or the arithmetic bind.");
    }

    private static Figure rows(List<Placed> all, String title) {
        List<Placed> shown = all.size() <= MOST_ROWS
                ? all
                : all.stream()
                        .sorted(Comparator.comparingDouble(point -> -point.share()))
                        .limit(MOST_ROWS)
                        .toList();
        Plot plot = Plot.rows(
                        title,
                        "speed (tokens/s)",
                        shown.stream().map(Placed::name).toList())
                .logX();
        for (int row = 0; row < shown.size(); row++) {
            Placed point = shown.get(row);
            plot.dot("measured", row, point.main().orElseThrow().speed().value())
                    .tick("the limit", row, point.limit())
                    .note(row, Units.ofLimit(point.share()));
        }
        return plot.figure(
                NAME,
                "Each point has a limit of its own."
                        + (shown.size() < all.size()
                                ? " These are the " + MOST_ROWS + " highest against theirs."
                                : ""));
    }

    private static String title(List<Placement> speeds) {
        double share = Stats.max(Stats.of(speeds, Placement::share));
        return Double.isNaN(share)
                ? "The limit is " + Fmt.number(speeds.getFirst().limit()) + " tokens/s"
                : Fmt.of(
                        "%s %s of the limit",
                        speeds.size() > 1 ? "The highest point is at" : "It is at", Units.ofLimit(share));
    }
}
