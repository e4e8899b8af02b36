package repro.report;

import it.unimi.dsi.fastutil.doubles.DoubleList;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;
import repro.analysis.Stats;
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

    /** A legend entry and where it goes. */
    private record Key(Layer layer, int x, int line) {}

    private final Plot plot;
    private final MarkStyles styles;
    private final List<Key> legend = new ArrayList<>();
    private final int top;
    private final int chartHeight;

    Drawing(Plot plot) {
        this.plot = plot;
        styles = new MarkStyles(plot.layers);
        int x = MARGIN;
        int line = 0;
        for (Layer layer : plot.layers) {
            if (!layer.label().isEmpty()
                    && legend.stream().noneMatch(key -> key.layer().label().equals(layer.label()))) {
                int width = SWATCH + Typeface.width(layer.label(), Typeface.TEXT) + 2 * MARGIN;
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
        Typeface.write(
                graphics, Typeface.fit(plot.title, Typeface.TITLE, WIDTH - 2 * MARGIN), Typeface.TITLE, MARGIN, 18);
        legend.forEach(key -> paintKey(graphics, key));
        if (plot.layers.isEmpty()) {
            Typeface.write(graphics, "Nothing was measured.", Typeface.TEXT, MARGIN, top + ROW);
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
            String label = Typeface.fit(plot.rows.get(row), Typeface.TEXT, WIDEST_LABEL);
            Typeface.write(graphics, label, Typeface.TEXT, left - Typeface.width(label, Typeface.TEXT), y);
            Typeface.write(
                    graphics,
                    Typeface.fit(plot.notes.getOrDefault(row, ""), Typeface.TEXT, WIDEST_LABEL),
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
            series.setMarker(layer.shape() == Shape.POINT ? styles.marker(layer) : SeriesMarkers.NONE);
            series.setMarkerColor(styles.colour(layer));
            series.setLineColor(styles.colour(layer));
            series.setLineStyle(styles.stroke(layer));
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
        style.setChartFontColor(Typeface.INK);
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
        graphics.setColor(styles.colour(layer));
        if (layer.shape() == Shape.POINT) {
            styles.marker(layer).paint(graphics, key.x() + 16, y, 9);
        } else {
            graphics.setStroke(styles.stroke(layer));
            graphics.drawLine(key.x(), y, key.x() + SWATCH - 6, y);
        }
        Typeface.write(graphics, layer.label(), Typeface.TEXT, key.x() + SWATCH, y);
    }

    private static int widest(Collection<String> texts) {
        return texts.stream()
                .mapToInt(text -> MARGIN + Math.min(WIDEST_LABEL, Typeface.width(text, Typeface.TEXT)))
                .max()
                .orElse(0);
    }
}
