package repro.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.AxesChartStyler.TextAlignment;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;
import repro.report.Axis.Scale;

/** XChart's chart in the look of our reports. */
public final class Chart extends XYChart {
    /** The share of the plot that lies between the ends of its axes. The rest keeps marks at the ends whole. */
    static final double CONTENT = 0.95;

    private final Axis x;

    Chart(int width, int height, float textSize, Axis x, Axis y) {
        super(width, height);
        this.x = x;
        XYStyler style = getStyler();
        style.setChartBackgroundColor(Color.WHITE)
                .setChartFontColor(Palette.INK)
                .setChartPadding(0);
        style.setPlotBorderVisible(false).setPlotContentSize(CONTENT).setLegendVisible(false);
        style.setAnnotationLineColor(Palette.INK).setAnnotationLineStroke(Palette.stroke(1, 4, 3));
        style.setPlotGridLinesColor(Palette.GRID).setPlotGridLinesStroke(new BasicStroke(1));
        style.setPlotTicksMarksVisible(false).setPlotMargin(0).setErrorBarsColorSeriesColor(true);
        style.setAxisTicksMarksVisible(false).setAxisTickMarkLength(0).setAxisTickPadding(7);
        style.setAxisTickMarksColor(Palette.FAINT).setYAxisLabelAlignment(TextAlignment.Right);
        style.setAxisTickLabelsFont(Typeface.sized(textSize)).setAxisTickLabelsColor(Palette.MUTED);

        double widest = Typeface.width(x.scale() == Scale.LOG ? x.widestDecade() : "", textSize);
        style.setXAxisMin(x.low()).setXAxisMax(x.high()).setXAxisLogarithmic(x.scale() == Scale.LOG);
        style.setYAxisMin(y.low()).setYAxisMax(y.high()).setYAxisLogarithmic(y.scale() == Scale.LOG);
        style.setXAxisLogarithmicDecadeOnly(false).setYAxisLogarithmicDecadeOnly(false);
        style.setXAxisTickMarkSpacingHint(x.spacing(width)).setYAxisTickMarkSpacingHint(Math.min(62, height / 4));
        setCustomXAxisTickLabelsFormatter(tick -> x.label(tick, (width - 50) / (widest + 10)));
        setCustomYAxisTickLabelsFormatter(tick -> y.label(tick, height / (2.0 * textSize)));
        // Where it finds the data evenly spaced, XChart puts its ticks at the data, round or not. This is never so.
        addSeries("uneven", new double[] {Double.NaN}, new double[] {Double.NaN})
                .setEnabled(false);
    }

    /** Has XChart lay the axes out, and returns the plot between them. Only then can it say where a value lies. */
    public Rectangle2D layOut() {
        Graphics2D nowhere = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics();
        paint(nowhere, getWidth(), getHeight());
        nowhere.dispose();
        return plot.getBounds();
    }

    /** The labels along the bottom, once it is laid out. */
    public List<String> xLabels() {
        return axisPair.getXAxis().getAxisTickCalculator().getTickLabels().stream()
                .filter(label -> !label.isEmpty())
                .toList();
    }

    /** XChart works out even the ticks that it does not show, unless they cannot fit. */
    void hideYAxis() {
        getStyler().setYAxisTicksVisible(false).setYAxisTickMarkSpacingHint(Integer.MAX_VALUE);
    }

    void grow(int pixels) {
        setHeight(getHeight() + pixels);
    }

    public Point2D place(double xValue, double yValue) {
        return new Point2D.Double(getScreenXFromChart(x.at(xValue)), getScreenYFromChart(yValue));
    }

    /** A series that shows nothing until it is given a line or a marker. */
    XYSeries series(double[] xValues, double[] yValues, double @Nullable [] errors) {
        XYSeries series = addSeries(
                "series " + seriesMap.size(), Arrays.stream(xValues).map(x::at).toArray(), yValues, errors);
        series.setMarker(SeriesMarkers.NONE).setLineStyle(SeriesLines.NONE);
        return series;
    }
}
