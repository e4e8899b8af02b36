package repro.report;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import repro.base.Fmt;

/**
 * Says what a figure shows: either curves on two axes, or labelled rows along one. Marks with the same label share a
 * colour and a line in the legend. Absent values (NaN) are left out.
 */
public final class Plot {
    enum Shape {
        LINE,
        FAINT_LINE,
        POINT,
        BAR,
        WHISKER,
        RULE
    }

    /** Marks of one label and shape. NaN separates the pieces of a line. */
    record Layer(String label, Shape shape, DoubleArrayList x, DoubleArrayList y) {}

    /** More points than this in one curve cannot be told apart, and would only slow the drawing. */
    private static final int MOST_POINTS = 600;

    final String title;
    final String xLabel;
    final String yLabel;
    final List<String> rows;
    final Map<Integer, String> notes = new TreeMap<>();
    final List<Layer> layers = new ArrayList<>();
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

    /** One bar for each entry, with its value written beside it in this format. */
    public static Plot bars(String title, String xLabel, Map<String, Double> values, String format) {
        Plot plot = rows(title, xLabel, List.copyOf(values.keySet()));
        values.forEach((label, value) -> {
            int row = plot.rows.indexOf(label);
            plot.bar("", row, 0, value).note(row, value.isNaN() ? "n/a" : Fmt.of(format, value));
        });
        return plot;
    }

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
        return add(label, Shape.LINE, x, y);
    }

    /** The percentage of the values at or below each, as steps. */
    public Plot distribution(String label, double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return line(
                label,
                IntStream.range(0, 2 * sorted.length)
                        .mapToDouble(i -> sorted[i / 2])
                        .toArray(),
                IntStream.range(0, 2 * sorted.length)
                        .mapToDouble(i -> 100.0 * Math.ceilDiv(i, 2) / sorted.length)
                        .toArray());
    }

    /** A thin grey line, for context. */
    public Plot faintLine(String label, double[] x, double[] y) {
        return add(label, Shape.FAINT_LINE, x, y);
    }

    public Plot points(String label, double[] x, double[] y) {
        return add(label, Shape.POINT, x, y);
    }

    public Plot dot(String label, int row, double... x) {
        double[] y = new double[x.length];
        Arrays.fill(y, -row);
        return points(label, x, y);
    }

    public Plot bar(String label, int row, double from, double to) {
        return add(label, Shape.BAR, new double[] {from, to}, new double[] {-row, -row});
    }

    public Plot whisker(String label, int row, double from, double to) {
        return add(label, Shape.WHISKER, new double[] {from, to}, new double[] {-row, -row});
    }

    /** An upright line through one row. */
    public Plot tick(String label, int row, double x) {
        return add(label, Shape.WHISKER, new double[] {x, x}, new double[] {0.35 - row, -0.35 - row});
    }

    /** An upright line through all rows. */
    public Plot rule(String label, double x) {
        return add(label, Shape.RULE, new double[] {x, x}, new double[] {0.5, 0.5 - rows.size()});
    }

    /** Text in the right margin of a row, where it can cover nothing. */
    public Plot note(int row, String text) {
        notes.put(row, text);
        return this;
    }

    public Figure figure(String name, String caption) {
        return new Figure(name, caption, this);
    }

    private Plot add(String label, Shape shape, double[] x, double[] y) {
        int[] shown = IntStream.range(0, x.length)
                .filter(i -> Double.isFinite(x[i] + y[i]) && (!logX || x[i] > 0) && (!logY || y[i] > 0))
                .toArray();
        if (shown.length < (shape == Shape.POINT ? 1 : 2)) {
            return this;
        }
        Layer layer = layer(label, shape);
        int count = Math.min(shown.length, MOST_POINTS);
        for (int i = 0; i < count; i++) {
            int index = shown[(int) ((long) i * (shown.length - 1) / Math.max(1, count - 1))];
            layer.x().add(x[index]);
            layer.y().add(y[index]);
        }
        if (shape != Shape.POINT) {
            layer.x().add(x[shown[shown.length - 1]]);
            layer.y().add(Double.NaN);
        }
        return this;
    }

    private Layer layer(String label, Shape shape) {
        for (Layer layer : layers) {
            if (layer.label().equals(label) && layer.shape() == shape) {
                return layer;
            }
        }
        layers.add(new Layer(label, shape, new DoubleArrayList(), new DoubleArrayList()));
        return layers.getLast();
    }
}
