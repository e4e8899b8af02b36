package repro.report;

import it.unimi.dsi.fastutil.doubles.DoubleList;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.font.FontRenderContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Plot.Layer;
import repro.report.Plot.Shape;

/** Lays a plot out. XChart draws the axes and marks; all words get room of their own around it, so none can overlap. */
final class Drawing {
    static final int WIDTH = 660;
    private static final int LINE = 21;
    private static final int ROW = 25;
    private static final int MARGIN = 10;
    private static final int SWATCH = 34;
    private static final int WIDEST_LABEL = 270;
    private static final Color INK = new Color(0x222222);
    private static final FontRenderContext MEASURE = new FontRenderContext(null, true, true);
    /** Okabe and Ito's palette, which colour-blind readers can tell apart. Markers and dashes differ as well. */
    private static final int[] COLOURS = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0x000000};

    private static final Marker[] MARKERS = {
        SeriesMarkers.CIRCLE,
        SeriesMarkers.DIAMOND,
        SeriesMarkers.SQUARE,
        SeriesMarkers.TRIANGLE_UP,
        SeriesMarkers.TRIANGLE_DOWN
    };
    private static final float[][] DASHES = {{1, 0}, {8, 3}, {2, 3}, {10, 3, 2, 3}, {4, 4}};

    /** A legend entry and where it goes. */
    private record Key(Layer layer, int x, int line) {}

    private final Plot plot;
    private final List<String> labels;
    private final List<Key> legend = new ArrayList<>();
    private final int top;
    private final int chartHeight;

    Drawing(Plot plot) {
        this.plot = plot;
        labels = plot.layers.stream()
                .filter(layer -> layer.shape() != Shape.FAINT_LINE && layer.shape() != Shape.RULE)
                .map(Layer::label)
                .distinct()
                .toList();
        int x = MARGIN;
        int line = 0;
        for (Layer layer : plot.layers) {
            if (!layer.label().isEmpty()
                    && legend.stream().noneMatch(key -> key.layer().label().equals(layer.label()))) {
                int width = SWATCH + width(layer.label(), Typeface.TEXT) + 2 * MARGIN;
                if (x > MARGIN && x + width > WIDTH + MARGIN) {
                    x = MARGIN;
                    line++;
                }
                legend.add(new Key(layer, x, line));
                x += width;
            }
        }
        top = 34 + (legend.isEmpty() ? 0 : LINE * (line + 1));
        chartHeight = plot.rows.isEmpty() ? 330 : 74 + ROW * plot.rows.size();
    }

    int height() {
        return top + chartHeight;
    }

    void paint(Graphics2D graphics) {
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        graphics.setColor(Color.WHITE);
        graphics.fillRect(0, 0, WIDTH, height());
        write(graphics, fit(plot.title, Typeface.TITLE, WIDTH - 2 * MARGIN), Typeface.TITLE, MARGIN, 18);
        legend.forEach(key -> paintKey(graphics, key));
        if (plot.layers.isEmpty()) {
            write(graphics, "Nothing was measured.", Typeface.TEXT, MARGIN, top + ROW);
            return;
        }
        int left = widest(plot.rows);
        int right = Math.max(MARGIN, widest(plot.notes.values()));
        XYChart chart = chart();
        Graphics2D area = (Graphics2D) graphics.create();
        area.translate(left, top);
        chart.paint(area, WIDTH - left - right, chartHeight);
        area.dispose();
        for (int row = 0; row < plot.rows.size(); row++) {
            double y = top + chart.getScreenYFromChart(-row);
            String label = fit(plot.rows.get(row), Typeface.TEXT, WIDEST_LABEL);
            write(graphics, label, Typeface.TEXT, left - width(label, Typeface.TEXT), y);
            write(
                    graphics,
                    fit(plot.notes.getOrDefault(row, ""), Typeface.TEXT, WIDEST_LABEL),
                    Typeface.TEXT,
                    WIDTH - right,
                    y);
        }
    }

    private XYChart chart() {
        XYChart chart = new XYChart(WIDTH, chartHeight);
        chart.setXAxisTitle(plot.xLabel);
        chart.setYAxisTitle(plot.yLabel);
        style(chart.getStyler());
        for (Layer layer : plot.layers) {
            XYSeries series = chart.addSeries(
                    "series " + plot.layers.indexOf(layer),
                    layer.x().toDoubleArray(),
                    layer.y().toDoubleArray());
            series.setMarker(layer.shape() == Shape.POINT ? marker(layer) : SeriesMarkers.NONE);
            series.setMarkerColor(colour(layer));
            series.setLineColor(colour(layer));
            series.setLineStyle(stroke(layer));
            if (layer.shape() == Shape.POINT) {
                series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter);
            }
        }
        return chart;
    }

    private void style(XYStyler style) {
        style.setLocale(Locale.ROOT);
        style.setLegendVisible(false);
        style.setChartTitleVisible(false);
        style.setChartBackgroundColor(Color.WHITE);
        style.setChartFontColor(INK);
        style.setAxisTitleFont(Typeface.TEXT);
        style.setAxisTickLabelsFont(Typeface.TEXT);
        style.setPlotBorderColor(new Color(0xBBBBBB));
        style.setPlotGridLinesColor(new Color(0xE6E6E6));
        style.setPlotGridLinesStroke(new BasicStroke(1));
        style.setPlotTicksMarksVisible(false);
        style.setAxisTicksLineVisible(false);
        style.setPlotContentSize(0.95);
        style.setMarkerSize(9);
        style.setDecimalPattern("0.######");
        style.setXAxisLogarithmic(plot.logX);
        style.setYAxisLogarithmic(plot.logY);
        double[] x = extent(Layer::x, plot.logX, plot.fromZero);
        style.setXAxisMin(x[0]).setXAxisMax(x[1]);
        if (plot.rows.isEmpty()) {
            double[] y = extent(Layer::y, plot.logY, true);
            style.setYAxisMin(y[0]).setYAxisMax(y[1]);
        } else {
            style.setYAxisMin(0.5 - plot.rows.size()).setYAxisMax(0.5);
            style.setYAxisTicksVisible(false).setYAxisTitleVisible(false).setPlotGridHorizontalLinesVisible(false);
        }
    }

    /** An axis's ends. A logarithmic one spans whole decades, so that it has at least two labels. */
    private double[] extent(Function<Layer, DoubleList> axis, boolean log, boolean fromZero) {
        double[] values = plot.layers.stream()
                .map(axis)
                .flatMapToDouble(list -> list.doubleStream())
                .toArray();
        double low = Stats.min(values);
        double high = Stats.max(values);
        if (log) {
            double decade = Math.pow(10, Math.floor(Math.log10(low)));
            return new double[] {decade, Math.max(high, decade * 10)};
        }
        low = fromZero ? Math.min(0, low) : low;
        return new double[] {low, high - low > 1e-6 * Math.abs(high) ? high : low + 1};
    }

    private void paintKey(Graphics2D graphics, Key key) {
        Layer layer = key.layer();
        int y = 44 + LINE * key.line();
        graphics.setColor(colour(layer));
        if (layer.shape() == Shape.POINT) {
            marker(layer).paint(graphics, key.x() + 16, y, 9);
        } else {
            graphics.setStroke(stroke(layer));
            graphics.drawLine(key.x(), y, key.x() + SWATCH - 6, y);
        }
        write(graphics, layer.label(), Typeface.TEXT, key.x() + SWATCH, y);
    }

    private Color colour(Layer layer) {
        return switch (layer.shape()) {
            case FAINT_LINE -> new Color(0xB0B0B0);
            case RULE -> INK;
            default -> new Color(COLOURS[labels.indexOf(layer.label()) % COLOURS.length]);
        };
    }

    private Marker marker(Layer layer) {
        return MARKERS[rank(layer) % MARKERS.length];
    }

    private BasicStroke stroke(Layer layer) {
        float[] dash = DASHES[rank(layer) % DASHES.length];
        return switch (layer.shape()) {
            case BAR -> new BasicStroke(14, BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL);
            case WHISKER -> new BasicStroke(2.5f);
            case FAINT_LINE, POINT -> new BasicStroke(1);
            case LINE, RULE ->
                new BasicStroke(
                        layer.shape() == Shape.LINE ? 2.2f : 1.2f,
                        BasicStroke.CAP_BUTT,
                        BasicStroke.JOIN_ROUND,
                        1,
                        dash[1] == 0 ? null : dash,
                        0);
        };
    }

    /** How many earlier layers have this one's shape. */
    private int rank(Layer layer) {
        return plot.layers.stream()
                .filter(other -> other.shape() == layer.shape())
                .toList()
                .indexOf(layer);
    }

    /** Writes outlines, which need no font where the SVG is shown. {@code y} is the middle of the line. */
    private static void write(Graphics2D graphics, String text, Font font, double x, double y) {
        if (!text.isEmpty()) {
            graphics.setColor(INK);
            graphics.fill(font.createGlyphVector(MEASURE, text).getOutline((float) x, (float) y + 5));
        }
    }

    private static int widest(Collection<String> texts) {
        return texts.stream()
                .mapToInt(text -> MARGIN + Math.min(WIDEST_LABEL, width(text, Typeface.TEXT)))
                .max()
                .orElse(0);
    }

    private static String fit(String text, Font font, int room) {
        String line = Fmt.line(text);
        String fitted = line;
        for (int length = Math.min(line.length(), 100); width(fitted, font) > room; length--) {
            fitted = line.substring(0, length) + "…";
        }
        return fitted;
    }

    private static int width(String text, Font font) {
        return (int) Math.ceil(
                font.createGlyphVector(MEASURE, text).getLogicalBounds().getWidth());
    }
}
