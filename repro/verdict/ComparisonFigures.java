package repro.verdict;

import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Quantity;
import repro.result.Quantity.Observation;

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
        Stream<Figure> pairs =
                ratios.stream().filter(Ratio::deciding).limit(1).map(ratio -> sideBySide(comparison, ratio));
        return Stream.concat(Stream.of(forest(comparison, ratios)), pairs).toList();
    }

    private static Figure forest(Comparison comparison, List<Ratio> ratios) {
        double[] all = Stats.of(ratios, Ratio::ratio);
        String axis = "ratio of " + comparison.rerun().name() + " to "
                + comparison.reference().name();
        Plot plot = Plot.rows(
                        "Each quantity as a ratio",
                        axis,
                        ratios.stream().map(Ratio::label).toList())
                .zoom();
        if (Stats.max(all) > 5 || Stats.min(all) < 0.2) {
            plot.logX();
        }
        plot.rule("equal", 1);
        for (int row = 0; row < ratios.size(); row++) {
            Ratio ratio = ratios.get(row);
            String label = ratio.deciding() ? "headline" : "shown only";
            plot.dot(label, row, ratio.ratio())
                    .whisker(label, row, ratio.low(), ratio.high())
                    .note(row, Fmt.number(ratio.ratio()));
            if (ratio.deciding()) {
                plot.tick("margin", row, 1 / (1 + ratio.margin())).tick("margin", row, 1 + ratio.margin());
            }
        }
        return plot.figure(
                "forest",
                "Lines are 95% intervals, where the noise between runs is known. A headline is reproduced when its interval lies between its two margin marks.");
    }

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
        Plot plot = Plot.rows(
                "Side by side: " + ratio.label(),
                ratio.name() + (ratio.unit().isEmpty() ? "" : " (" + ratio.unit() + ")"),
                keys.stream().map(key -> key.isEmpty() ? "all runs" : key).toList());
        for (int side = 0; side < sides.size(); side++) {
            for (Observation o : sides.get(side).observations()) {
                if (keys.contains(o.key())) {
                    plot.dot(names.get(side), keys.indexOf(o.key()), o.value());
                }
            }
        }
        return plot.figure("side-by-side", "One mark for each run.");
    }
}
