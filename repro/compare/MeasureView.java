package repro.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Point;
import repro.result.Result;
import repro.verdict.Comparison;
import repro.verdict.Estimate;
import repro.verdict.Margins;
import repro.verdict.Ratio;
import repro.verdict.Verdict;
import tech.tablesaw.api.Table;

/** One measure over several results: its table and its figure. */
final class MeasureView {
    private static final int MOST_ROWS_DRAWN = 48;

    /** One result at one point. {@code place} is the index of the first result's point that it is matched with. */
    record Cell(Side entry, int place, String point, Estimate estimate, Optional<Ratio> ratio, String verdict) {
        /** The verdict with its direction, which is what the reader of a comparison wants to know. */
        String words() {
            if (verdict.equals(Verdict.NOT_REPRODUCED.toString())) {
                return of(Ratio::slowdown) > 1 ? "slower" : "faster";
            }
            return verdict.equals(Verdict.REPRODUCED.toString())
                    ? "same within " + Margins.words(of(Ratio::margin))
                    : verdict.replace('-', ' ');
        }

        double of(ToDoubleFunction<Ratio> part) {
            return ratio.map(part::applyAsDouble).orElse(Double.NaN);
        }
    }

    final Measure measure;
    final List<Cell> cells;
    private final List<Side> entries;
    private final boolean unlikeWork;

    /** {@code comparisons} are those of each later entry with the first. */
    MeasureView(Measure measure, List<Side> entries, List<Comparison> comparisons) {
        this.measure = measure;
        this.entries = entries;
        unlikeWork = comparisons.stream().anyMatch(Comparison::lostWork);
        List<Cell> found = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            Side entry = entries.get(i);
            // The figures of an invalid run cannot be used, so it gets no row and no mark.
            if (entry.result().invalid().isEmpty()) {
                found.addAll(cells(entry, i == 0 ? Optional.empty() : Optional.of(comparisons.get(i - 1))));
            }
        }
        cells = found.stream().sorted(Comparator.comparingInt(Cell::place)).toList();
    }

    Table table() {
        return Columns.of(measure.id(), cells)
                .text("point", Cell::point)
                .text("name", cell -> cell.entry().name())
                .integer("repeats", cell -> cell.estimate().repeats())
                .number("value", cell -> cell.estimate().value())
                .number("low", cell -> cell.estimate().low())
                .number("high", cell -> cell.estimate().high())
                .number("ratio", cell -> cell.of(Ratio::ratio))
                .number("ratio_low", cell -> cell.of(Ratio::low))
                .number("ratio_high", cell -> cell.of(Ratio::high))
                .text("verdict", Cell::verdict)
                .table();
    }

    Section section() {
        Table shown = Columns.of(measure.id(), cells)
                .text("point", cell -> severalPoints() ? cell.point() : "")
                .text("name", cell -> cell.entry().name())
                .number("value", cell -> cell.estimate().value())
                .text(
                        "interval",
                        cell -> range(cell.estimate().low(), cell.estimate().high(), Fmt::number))
                .number("ratio", cell -> cell.of(Ratio::ratio))
                .text("ratio_interval", cell -> range(cell.of(Ratio::low), cell.of(Ratio::high), Units::ratio))
                .text("verdict", Cell::words)
                .table();
        String heading = Fmt.capitalised(measure.label());
        return Section.of(heading)
                .figures(figures())
                .table(TableView.of(shown)
                        .head("value", heading, measure.unit())
                        .head("interval", "95% interval", "")
                        .format("ratio", Units::ratio)
                        .head("ratio_interval", "90% interval of the ratio", "")
                        .mostRows(400)
                        .caption(Fmt.of(
                                "The %s, as the geometric mean of the repeats. Each ratio is to %s.",
                                measure.label(), entries.getFirst().name())));
    }

    List<Figure> figures() {
        if (cells.isEmpty()) {
            return List.of();
        }
        List<Side> shown = cells.stream().map(Cell::entry).distinct().toList();
        List<Result> results = shown.stream().map(Side::result).toList();
        return SweepAxis.of(results)
                .filter(_ -> severalPoints())
                .map(axis -> {
                    List<String> facets = axis.facets(results);
                    return IntStream.range(0, facets.size())
                            .mapToObj(i -> curves(shown, axis, facets.get(i), i == 0 ? "" : "-" + (i + 1)))
                            .toList();
                })
                .orElseGet(() -> List.of(rows()));
    }

    /** Who is ahead at the last point that the most results share. It claims no more than the values show. */
    String lead() {
        List<Cell> rivals = cells.stream()
                .map(cell -> cells.stream()
                        .filter(other -> !severalPoints() || other.place() == cell.place())
                        .toList())
                .reduce((first, second) -> second.size() >= first.size() ? second : first)
                .orElse(List.of());
        if (rivals.size() < 2) {
            return Fmt.capitalised(measure.label()) + " of each";
        }
        Cell best = rivals.stream()
                .max(Comparator.comparingDouble(
                        cell -> measure.speed(cell.estimate().value())))
                .orElseThrow();
        Optional<String> overlaps = rivals.stream()
                .filter(cell -> cell.estimate().value() != best.estimate().value())
                .filter(cell -> cell.estimate().low() <= best.estimate().high()
                        && best.estimate().low() <= cell.estimate().high())
                .map(cell -> cell.entry().name())
                .findFirst();
        return Fmt.of(
                "The %s %s%s is that of %s, at %s%s" + (unlikeWork ? ", but not all did the same work" : ""),
                measure.best(),
                measure.label().replaceFirst("^highest ", ""),
                severalPoints() ? " with " + rivals.getFirst().point() : "",
                Fmt.list(rivals.stream()
                        .filter(cell ->
                                cell.estimate().value() == best.estimate().value())
                        .map(cell -> cell.entry().name())
                        .toList()),
                Units.with(best.estimate().value(), measure.unit()),
                overlaps.map(name -> ", though its own 95% interval overlaps that of " + name)
                        .orElse(""));
    }

    boolean severalPoints() {
        return cells.stream().map(Cell::entry).distinct().count() < cells.size();
    }

    private List<Cell> cells(Side entry, Optional<Comparison> against) {
        List<String> names = entry.result().pointNames();
        List<Cell> found = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            int index = i;
            Optional<Comparison.Judged> judged = against.stream()
                    .flatMap(comparison -> comparison.points().stream())
                    .filter(point -> point.match().second() == index)
                    .findFirst();
            Optional<Ratio> ratio = judged
                    .filter(_ -> against.orElseThrow().invalid().isEmpty())
                    .stream()
                    .flatMap(point -> point.ratios().stream())
                    .filter(measure::gave)
                    .findFirst();
            // A point that the first result lacks comes after all of that result's points.
            int place = against.isEmpty()
                    ? i
                    : judged.map(point -> point.match().first()).orElse(1000 * (1 + entries.indexOf(entry)) + i);
            String verdict = judged.filter(point -> !point.match().comparable())
                    .map(_ -> Verdict.NOT_COMPARABLE)
                    .or(() -> ratio.filter(Ratio::deciding).map(Ratio::verdict))
                    .map(Verdict::toString)
                    .orElse("");
            measure.at(entry.result().points().get(i))
                    .ifPresent(
                            estimate -> found.add(new Cell(entry, place, names.get(index), estimate, ratio, verdict)));
        }
        return found;
    }

    private Figure rows() {
        List<Cell> drawn = cells.stream().limit(MOST_ROWS_DRAWN).toList();
        Plot plot = Plot.rows(
                lead(),
                measure.axis(),
                drawn.stream()
                        .map(cell -> cell.entry().name() + (severalPoints() ? ": " + cell.point() : ""))
                        .toList());
        if (spansDecades()) {
            plot.logX();
        }
        for (int row = 0; row < drawn.size(); row++) {
            Estimate estimate = drawn.get(row).estimate();
            String name = drawn.get(row).entry().name();
            plot.dot(name, row, estimate.value())
                    .whisker(name, row, estimate.low(), estimate.high())
                    .note(row, Fmt.number(estimate.value()));
        }
        return plot.figure(
                measure.id(), caption() + (drawn.size() < cells.size() ? " The table has the other rows." : ""));
    }

    private Figure curves(List<Side> shown, SweepAxis axis, String facet, String suffix) {
        List<Result> results = shown.stream().map(Side::result).toList();
        Plot plot = Plot.xy(
                facet.isEmpty() ? lead() : Fmt.capitalised(measure.label()) + " with " + facet,
                axis.dimension().label,
                measure.axis());
        if (axis.wide(results)) {
            plot.logX();
        }
        if (spansDecades()) {
            plot.logY();
        }
        for (Side entry : shown) {
            List<Point> curve = axis.curve(entry.result(), facet);
            plot.curve(
                    entry.name(),
                    SweepAxis.each(curve, axis::x),
                    SweepAxis.each(curve, measure::value),
                    SweepAxis.each(
                            curve, point -> measure.at(point).map(Estimate::low).orElse(Double.NaN)),
                    SweepAxis.each(
                            curve,
                            point -> measure.at(point).map(Estimate::high).orElse(Double.NaN)));
        }
        boolean offAxis = results.stream()
                .flatMap(result -> result.points().stream())
                .anyMatch(point -> !Double.isFinite(axis.x(point)));
        return plot.figure(
                measure.id() + suffix,
                caption() + (offAxis ? " Points with no place on this axis are in the table." : ""));
    }

    private boolean spansDecades() {
        double least = Stats.min(Stats.of(cells, cell -> cell.estimate().value()));
        return least > 0
                && Stats.max(Stats.of(
                                cells,
                                cell -> Stats.max(
                                        cell.estimate().value(), cell.estimate().high())))
                        > 30 * least;
    }

    private String caption() {
        long lone = cells.stream()
                .filter(cell -> Double.isNaN(cell.estimate().low()))
                .count();
        return lone == cells.size()
                ? "There are no intervals, because each value comes from one run."
                : "Whiskers are 95% intervals from each result's own repeats."
                        + (lone > 0 ? " A lone run has none." : "");
    }

    private static String range(double low, double high, DoubleFunction<String> format) {
        return Double.isNaN(low) ? "" : Units.range(new double[] {low, high}, format);
    }
}
