package repro.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.compare.FairSets.FairSet;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Point;
import repro.result.Result;
import repro.result.Setup;

/** The pictures of one workload in a class. Each shows everyone, and the median. */
record ClassFigures(ClassGroup group) {
    /** Up to this many runs get a named row each. More are heaped, since nobody reads two hundred labels. */
    private static final int MOST_NAMED = 30;

    private static final int MOST_SETS = 8;

    List<Figure> all() {
        List<Figure> figures = new ArrayList<>();
        group.measures.forEach(measure -> figures.add(everyone(measure)));
        List<Result> model = List.of(group.members.getFirst().result());
        SweepAxis.of(model)
                .filter(axis -> !axis.faceted())
                .ifPresent(axis -> group.measures.stream()
                        .filter(measure -> !measure.headline())
                        .limit(1)
                        .forEach(measure -> figures.add(1, sweeps(measure, axis, model))));
        return Figure.colouredAlike(figures);
    }

    private Figure everyone(Measure measure) {
        double[] values = group.values(measure, group.members);
        double median = Stats.median(values);
        double span = Stats.max(values) / Stats.min(values);
        String title = Fmt.of("The median %s is %s", group.label(measure), Units.with(median, measure.unit()))
                + (span >= 1.5 && Double.isFinite(span)
                        ? ", and the highest is " + Units.times(span) + " the lowest"
                        : "");
        boolean named = group.members.size() <= MOST_NAMED;
        boolean log = span > 10 && Double.isFinite(span);
        Plot plot = named ? named(title, measure, log) : heaped(title, measure, log);
        return plot.rule("median", median)
                .figure(
                        name(measure),
                        named
                                ? "One row for each run."
                                        + (group.sets.isEmpty() ? "" : " Runs of one set can fairly be compared.")
                                : "One dot for each run. The table at the end has every name.");
    }

    private Plot named(String title, Measure measure, boolean log) {
        List<Side> ranked = group.ranked();
        double[] values = group.values(measure, ranked);
        Plot plot = rows(title, measure, ranked.stream().map(Side::name).toList(), log);
        for (int row = 0; row < values.length; row++) {
            plot.dot(group.setOf(ranked.get(row)), row, values[row]).note(row, Fmt.number(values[row]));
        }
        return plot;
    }

    /** Everyone in the first row, and below it each of the largest fair sets with its own median. */
    private Plot heaped(String title, Measure measure, boolean log) {
        List<FairSet> sets = group.sets.stream()
                .filter(set -> set.members().size() < group.members.size())
                .limit(MOST_SETS)
                .toList();
        Plot plot = rows(
                title,
                measure,
                Stream.concat(
                                Stream.of("all " + group.members.size() + " runs"),
                                sets.stream().map(set -> set.label() + ": " + shortly(set, sets)))
                        .toList(),
                log);
        for (int row = 0; row <= sets.size(); row++) {
            double[] values = group.values(
                    measure, row == 0 ? group.members : sets.get(row - 1).members());
            plot.strip("", row, values).note(row, "median " + Fmt.number(Stats.median(values)));
        }
        return plot;
    }

    private Figure sweeps(Measure measure, SweepAxis axis, List<Result> model) {
        List<Point> curve = axis.curve(model.getFirst(), "");
        int[] places =
                curve.stream().mapToInt(model.getFirst().points()::indexOf).toArray();
        double[] x = SweepAxis.each(curve, axis::x);
        List<double[]> curves = group.members.stream()
                .map(member -> Arrays.stream(places)
                        .mapToDouble(i -> measure.value(group.points(member).get(i)))
                        .toArray())
                .toList();
        Plot plot =
                Plot.xy("Everyone's " + measure.label() + " over the sweep", axis.dimension().label, measure.axis());
        if (axis.wide(model)) {
            plot.logX();
        }
        double[] all = curves.stream().flatMapToDouble(Arrays::stream).toArray();
        if (Stats.min(all) > 0 && Stats.max(all) > 30 * Stats.min(all)) {
            plot.logY();
        }
        curves.forEach(y -> plot.faintLine("", x, y));
        return plot.curve(
                        "median",
                        x,
                        IntStream.range(0, x.length)
                                .mapToDouble(i -> Stats.median(Stats.of(curves, y -> y[i])))
                                .toArray())
                .figure(name(measure) + "-sweep", "One grey line for each run.");
    }

    /** A set's GPU or CPU, and the rest of its set-up only where another set has the same. */
    private static String shortly(FairSet set, List<FairSet> all) {
        List<Function<Setup, String>> wordings = List.of(
                setup -> setup.hardware().name(),
                FairSets::hardware,
                setup -> setup.hardware().name() + ", " + setup.model().name().value());
        return wordings.stream()
                .filter(words -> all.stream()
                                .map(other -> words.apply(other.setup()))
                                .filter(words.apply(set.setup())::equals)
                                .count()
                        == 1)
                .findFirst()
                .orElse(FairSets::hardware)
                .apply(set.setup())
                .replaceAll("\\((R|TM)\\)| CPU @ \\S+GHz| with Radeon Graphics", "");
    }

    private String name(Measure measure) {
        return "workload-" + group.number + "-" + measure.id();
    }

    private static Plot rows(String title, Measure measure, List<String> rows, boolean log) {
        Plot plot = Plot.rows(title, measure.axis(), rows);
        return log ? plot.logX() : plot;
    }
}
