package repro.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;

/**
 * Says what a figure shows: either curves on two axes, or labelled rows along one. Marks with the same label share a
 * colour, in every figure of a report. Absent values (NaN) are left out. The title should state the figure's point.
 */
public final class Plot {
    /** Several to a pixel. */
    private static final int MOST_STEPS = 4000;

    /** The kinds of mark, in the order of painting. */
    enum Kind {
        BAND,
        FAINT_LINE,
        BAR,
        LINE,
        WHISKER,
        SWARM,
        POINT,
        TICK
    }

    /** One line, or one set of points. In a plot of rows, {@code y} is the row's number with a minus sign. */
    record Piece(double[] x, double[] y) {}

    /** All marks of one label and kind. */
    record Layer(String label, Kind kind, List<Piece> pieces) {}

    /** Words at a place. A rule has NaN for the coordinate along which it runs. */
    record Annotation(String text, double x, double y) {}

    /** More points than this in one curve cannot be told apart, and would only slow the drawing. */
    private static final int MOST_POINTS = 600;

    final String title;
    final String xLabel;
    final String yLabel;
    final List<String> rows;
    final List<Annotation> pointLabels = new ArrayList<>();
    final Map<Integer, String> notes = new TreeMap<>();
    final List<Layer> layers = new ArrayList<>();
    final Set<String> faults = new HashSet<>();
    final List<Annotation> annotations = new ArrayList<>();
    /** The plots that it stacks, if it does. Its own layers are then all of theirs. */
    final List<Plot> panels = new ArrayList<>();

    boolean logX;
    boolean logY;
    boolean fromZero = true;

    private Plot(String title, String xLabel, String yLabel, List<String> rows) {
        this.title = title;
        this.xLabel = xLabel;
        this.yLabel = yLabel;
        this.rows = rows;
    }

    public static Plot xy(String title, String xLabel, String yLabel) {
        return new Plot(title, xLabel, yLabel, List.of());
    }

    public static Plot rows(String title, String xLabel, List<String> rows) {
        return new Plot(title, xLabel, "", rows);
    }

    /** Plots of curves, one above the other on one horizontal axis. Those with nothing to show are left out. */
    public static Plot stacked(String title, String xLabel, List<Plot> plots) {
        Plot whole = xy(title, xLabel, "");
        plots.stream().filter(plot -> !plot.layers.isEmpty()).forEach(whole.panels::add);
        whole.panels.forEach(panel -> whole.layers.addAll(panel.layers));
        return whole;
    }

    /** One bar for each entry, with its value written beside it in this format. */
    public static Plot bars(String title, String xLabel, Map<String, Double> values, String format) {
        return bars(title, xLabel, values, value -> Fmt.of(format, value));
    }

    public static Plot bars(String title, String xLabel, Map<String, Double> values, DoubleFunction<String> format) {
        Plot plot = rows(title, xLabel, List.copyOf(values.keySet()));
        values.forEach((label, value) -> {
            int row = plot.rows.indexOf(label);
            plot.bar("", row, 0, value).note(row, value.isNaN() ? "n/a" : format.apply(value));
        });
        return plot;
    }

    /** Call this before adding marks, since it leaves out those at or below 0. */
    public Plot logX() {
        logX = true;
        return this;
    }

    public Plot logY() {
        logY = true;
        return this;
    }

    /** Lets the horizontal axis start where the data does. Not for bars. */
    public Plot zoom() {
        fromZero = false;
        return this;
    }

    public Plot line(String label, double[] x, double[] y) {
        return add(label, Kind.LINE, x, y);
    }

    /** A line through marked points, as of a sweep. */
    public Plot curve(String label, double[] x, double[] y) {
        return line(label, x, y).points(label, x, y);
    }

    /** The same, with a whisker from {@code low} to {@code high} at each point that has them. */
    public Plot curve(String label, double[] x, double[] y, double[] low, double[] high) {
        for (int i = 0; i < x.length; i++) {
            add(label, Kind.WHISKER, new double[] {x[i], x[i]}, new double[] {low[i], high[i]});
        }
        return curve(label, x, y);
    }

    /** The percentage of the values at or below each, as steps. Of very many values, evenly spaced ranks are drawn. */
    public Plot distribution(String label, double[] values) {
        double[] sorted = Stats.present(values).clone();
        Arrays.sort(sorted);
        int steps = Math.min(sorted.length, MOST_STEPS);
        return line(
                label,
                IntStream.range(0, 2 * steps)
                        .mapToDouble(i -> sorted[(int) ((long) (i / 2) * (sorted.length - 1) / Math.max(1, steps - 1))])
                        .toArray(),
                IntStream.range(0, 2 * steps)
                        .mapToDouble(i -> 100.0 * Math.ceilDiv(i, 2) / steps)
                        .toArray());
    }

    /** A thin grey line, for context. */
    public Plot faintLine(String label, double[] x, double[] y) {
        return add(label, Kind.FAINT_LINE, x, y);
    }

    public Plot points(String label, double[] x, double[] y) {
        return add(label, Kind.POINT, x, y);
    }

    /** Rings one point of a curve, such as its knee, and writes the text beside it. */
    public Plot mark(String text, double x, double y) {
        return fits(x, y) ? annotate(text, x, y) : this;
    }

    /** Names one point of a curve, if there is room beside it. */
    public Plot label(String text, double x, double y) {
        if (fits(x, y)) {
            pointLabels.add(new Annotation(text, x, y));
        }
        return this;
    }

    /** A dashed level line across curves, such as a limit, with its label on it. */
    public Plot level(String label, double y) {
        return fits(1, y) ? annotate(label, Double.NaN, y) : this;
    }

    /** A dashed upright line through the whole plot, with its label on it. */
    public Plot rule(String label, double x) {
        return fits(x, 1) ? annotate(label, x, Double.NaN) : this;
    }

    public Plot dot(String label, int row, double... x) {
        return inRow(label, Kind.POINT, row, x);
    }

    /** Many values in one row, heaped so that none hides another. The row grows to hold them. */
    public Plot strip(String label, int row, double... x) {
        return inRow(label, Kind.SWARM, row, x);
    }

    public Plot bar(String label, int row, double from, double to) {
        return inRow(label, Kind.BAR, row, from, to);
    }

    public Plot whisker(String label, int row, double from, double to) {
        return inRow(label, Kind.WHISKER, row, from, to);
    }

    /** A pale range behind one row's marks, such as a margin. */
    public Plot band(String label, int row, double from, double to) {
        return inRow(label, Kind.BAND, row, from, to);
    }

    /** An upright line through one row. */
    public Plot tick(String label, int row, double x) {
        return inRow(label, Kind.TICK, row, x);
    }

    /** Text at the right of a row, where it can cover nothing. */
    public Plot note(int row, String text) {
        notes.put(row, text);
        return this;
    }

    /** Gives this label a colour of warning. */
    public Plot fault(String label) {
        faults.add(label);
        return this;
    }

    public Figure figure(String name, String caption) {
        return new Figure(name, caption, this, new Palette(List.of(this)));
    }

    /** The labels that take a colour. */
    List<String> names() {
        return layers.stream()
                .filter(layer -> layer.kind() != Kind.FAINT_LINE && layer.kind() != Kind.BAND)
                .map(Layer::label)
                .filter(label -> !label.isEmpty())
                .distinct()
                .toList();
    }

    /** All the words that are drawn. */
    public Stream<String> words() {
        return Stream.of(
                        List.of(title, xLabel, yLabel),
                        rows,
                        notes.values(),
                        panels.stream().flatMap(Plot::words).toList(),
                        layers.stream().map(Layer::label).toList(),
                        annotations.stream().map(Annotation::text).toList())
                .flatMap(texts -> texts.stream());
    }

    Axis xAxis() {
        return Axis.around(values(Piece::x, Annotation::x), logX, fromZero, rows.isEmpty());
    }

    Axis yAxis() {
        return Axis.around(values(Piece::y, Annotation::y), logY, true, false);
    }

    private double[] values(Function<Piece, double[]> ofPiece, ToDoubleFunction<Annotation> ofAnnotation) {
        return DoubleStream.concat(
                        layers.stream()
                                .flatMap(layer -> layer.pieces().stream())
                                .flatMapToDouble(piece -> Arrays.stream(ofPiece.apply(piece))),
                        annotations.stream().mapToDouble(ofAnnotation).filter(Double::isFinite))
                .toArray();
    }

    private Plot annotate(String text, double x, double y) {
        annotations.add(new Annotation(text, x, y));
        return this;
    }

    private boolean fits(double x, double y) {
        return Double.isFinite(x + y) && (!logX || x > 0) && (!logY || y > 0);
    }

    private Plot inRow(String label, Kind kind, int row, double... x) {
        double[] y = new double[x.length];
        Arrays.fill(y, -row);
        return add(label, kind, x, y);
    }

    private Plot add(String label, Kind kind, double[] x, double[] y) {
        int[] shown = IntStream.range(0, Math.min(x.length, y.length))
                .filter(i -> fits(x[i], y[i]))
                .toArray();
        if (shown.length < (kind.compareTo(Kind.SWARM) >= 0 ? 1 : 2)) {
            return this;
        }
        int count = Math.min(shown.length, MOST_POINTS);
        int[] kept = IntStream.range(0, count)
                .map(i -> shown[(int) ((long) i * (shown.length - 1) / Math.max(1, count - 1))])
                .toArray();
        layer(label, kind)
                .pieces()
                .add(new Piece(
                        Arrays.stream(kept).mapToDouble(i -> x[i]).toArray(),
                        Arrays.stream(kept).mapToDouble(i -> y[i]).toArray()));
        return this;
    }

    private Layer layer(String label, Kind kind) {
        for (Layer layer : layers) {
            if (layer.label().equals(label) && layer.kind() == kind) {
                return layer;
            }
        }
        layers.add(new Layer(label, kind, new ArrayList<>()));
        return layers.getLast();
    }
}
