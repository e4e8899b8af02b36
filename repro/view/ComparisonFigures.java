package repro.view;

import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Quantity;
import repro.result.Quantity.Observation;
import repro.verdict.Comparison;
import repro.verdict.Ratio;

/** The pictures of a comparison. */
final class ComparisonFigures {
    private ComparisonFigures() {}

    static List<Figure> of(Comparison comparison) {
        List<Ratio> ratios = comparison.ratios().stream()
                .filter(ratio -> Double.isFinite(ratio.ratio()))
                .toList();
        if (ratios.isEmpty()) {
            return List.of();
        }
        Ratio furthest = ratios.stream()
                .max(Comparator.comparing(Ratio::deciding)
                        .thenComparingDouble(ratio -> Math.abs(Math.log(ratio.ratio()))))
                .orElseThrow();
        return List.of(forest(comparison, ratios, furthest), sideBySide(comparison, furthest));
    }

    private static Figure forest(Comparison comparison, List<Ratio> ratios, Ratio furthest) {
        boolean judged = comparison.comparable();
        Plot plot = Plot.rows(
                        Fmt.of(
                                ratios.size() == 1
                                        ? "In the %s, %s is %s"
                                        : furthest.deciding()
                                                        && !ratios.stream().allMatch(Ratio::deciding)
                                                ? "Of the main figures, the %s differs most: %s is %s"
                                                : "The %s differs most: %s is %s",
                                furthest.label(),
                                comparison.rerun().name(),
                                furthest.change().words() + unlike(comparison)),
                        comparison.rerun().name() + " divided by "
                                + comparison.reference().name(),
                        ratios.stream().map(Ratio::label).toList())
                .zoom();
        double[] ends = ratios.stream()
                .flatMapToDouble(ratio -> DoubleStream.of(ratio.ratio(), ratio.low(), ratio.high()))
                .filter(Double::isFinite)
                .toArray();
        if (Stats.max(ends) > 3 || Stats.min(ends) < 1.0 / 3) {
            plot.logX();
        }
        plot.rule("equal", 1);
        for (int row = 0; row < ratios.size(); row++) {
            Ratio ratio = ratios.get(row);
            String label = !judged ? "" : ratio.deciding() ? "decides the verdict" : "does not decide";
            plot.dot(label, row, ratio.ratio())
                    .whisker(label, row, ratio.low(), ratio.high())
                    .note(row, "ratio " + Units.ratio(ratio.ratio()));
            if (judged && ratio.deciding()) {
                plot.band("margin", row, 1 / (1 + ratio.margin()), 1 + ratio.margin());
            }
        }
        boolean intervals = ratios.stream().anyMatch(ratio -> Double.isFinite(ratio.low()));
        return plot.figure(
                "forest",
                !intervals
                        ? "There are no intervals, because nothing is known of how much these runs would vary."
                        : "Lines are 90% intervals."
                                + (!judged
                                        ? ""
                                        : comparison.curves().size() < ratios.size()
                                                ? " The verdict rests on each metric's mean over the points, and a single point may be off by twice the margin."
                                                : " A quantity is reproduced when its whole line lies within its margin."));
    }

    /** A row for each prompt or seed where the quantity has them, and otherwise a row for each side. */
    private static Figure sideBySide(Comparison comparison, Ratio ratio) {
        List<Quantity> sides = List.of(ratio.before(), ratio.after());
        List<String> names =
                List.of(comparison.reference().name(), comparison.rerun().name());
        List<String> keys = sides.stream()
                .flatMap(side -> side.observations().stream())
                .map(Observation::key)
                .distinct()
                .limit(40)
                .toList();
        boolean paired = keys.size() > 1;
        Plot plot = Plot.rows(
                Fmt.of(
                                "The %s goes from %s (%s) to %s (%s)",
                                ratio.label(),
                                Units.with(ratio.published(), ratio.unit()),
                                names.getFirst(),
                                Units.with(ratio.rerun(), ratio.unit()),
                                names.getLast())
                        + unlike(comparison),
                ratio.before().label() + (ratio.unit().isEmpty() ? "" : " (" + ratio.unit() + ")"),
                paired ? keys : names);
        for (int side = 0; side < sides.size(); side++) {
            for (Observation o : sides.get(side).observations()) {
                if (keys.contains(o.key())) {
                    plot.strip(names.get(side), paired ? keys.indexOf(o.key()) : side, o.value());
                }
            }
        }
        return plot.figure("side-by-side", "One mark for each run.");
    }

    private static String unlike(Comparison comparison) {
        return comparison.lostWork() ? ", but one side did less of the work" : "";
    }
}
