package repro.report;

import java.awt.Color;
import java.util.Comparator;
import java.util.List;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler.LegendPosition;
import org.knowm.xchart.style.XYStyler;
import repro.report.Plot.Layer;
import repro.report.Scene.Anchor;

/** Lays a plot out from top to bottom: its title, a legend for what could not be labelled in place, and the chart. */
public final class Drawing {
    /** The room that a drawing is made for. A phone gets a drawing of its own, since shrinking one would shrink its text. */
    public enum Size {
        /** Saved beside the report, with its title. */
        FILE(720, 14),
        WIDE(720, 14),
        NARROW(350, 12.5f);

        final int width;
        final float text;

        Size(int width, float text) {
            this.width = width;
            this.text = text;
        }
    }

    /** The width of a mark in the legend, with the gap after it. */
    private static final int KEY = 24;

    private static final Color CLEAR = new Color(0, true);

    private Drawing() {}

    static Scene of(Plot plot, Palette palette, Size size) {
        int margin = size == Size.FILE ? 10 : 1;
        Scene scene = new Scene(size.width, size.text);
        scene.height = margin;
        if (size == Size.FILE) {
            Scene title = new Scene(size.width, 17);
            title.paragraph(plot.title, margin, size.width - 2 * margin, Anchor.START, Palette.INK);
            scene.append(title);
            scene.height += 6;
        }
        if (plot.layers.isEmpty()) {
            scene.paragraph("Nothing was measured.", margin, size.width, Anchor.START, Palette.MUTED);
        } else {
            for (Plot panel : plot.panels.isEmpty() ? List.of(plot) : plot.panels) {
                Scene area = new Scene(size.width, size.text);
                List<String> unnamed = plot.rows.isEmpty()
                        ? new CurveChart(panel, plot, palette, area, margin).draw()
                        : new RowChart(plot, palette, area, margin, size == Size.NARROW).draw();
                legend(scene, panel, palette, unnamed, margin);
                scene.append(area);
            }
        }
        scene.height = Math.ceil(scene.height + margin);
        return scene;
    }

    static List<Layer> inPaintingOrder(Plot plot) {
        return plot.layers.stream().sorted(Comparator.comparing(Layer::kind)).toList();
    }

    /** XChart's legend does not wrap, so each name has a legend of its own, and they are set in lines here. */
    private static void legend(Scene scene, Plot plot, Palette palette, List<String> labels, int margin) {
        double x = margin;
        for (String label : labels) {
            String text = String.join("", Typeface.wrap(label, scene.textSize, scene.width - KEY - 2 * margin, 1));
            if (x > margin && x + KEY + scene.widthOf(text) > scene.width - margin) {
                x = margin;
                scene.height += scene.lineHeight() + 2;
            }
            XYSeries key = entry(scene, text, x, scene.height + scene.lineHeight() / 2);
            inPaintingOrder(plot).stream()
                    .filter(layer -> layer.label().equals(label))
                    .forEach(layer -> palette.dress(key, layer, keySize(layer), true));
            x += KEY + scene.widthOf(text) + 16;
        }
        scene.height += labels.isEmpty() ? 0 : scene.lineHeight() + 8;
    }

    /** Adds a chart that shows only the legend of one series, and returns that series. */
    private static XYSeries entry(Scene scene, String text, double x, double middle) {
        Axis none = new Axis(0, 1, Axis.Scale.LINEAR);
        // XChart cuts a name that takes more than 45% of its chart's width.
        Chart chart = new Chart(3 * scene.width, 30, scene.textSize, none, none);
        chart.hideYAxis();
        XYStyler style = chart.getStyler();
        style.setXAxisTicksVisible(false).setXAxisTickMarkSpacingHint(Integer.MAX_VALUE);
        style.setChartBackgroundColor(CLEAR).setPlotBackgroundColor(CLEAR);
        style.setLegendVisible(true).setLegendPosition(LegendPosition.InsideNW).setMarkerSize(18);
        style.setLegendBackgroundColor(CLEAR).setLegendBorderColor(CLEAR).setLegendPadding(5);
        style.setLegendFont(Typeface.sized(scene.textSize)).setLegendSeriesLineLength(KEY - 5);
        // The entry starts 11 pixels from the chart's corner. XChart lowers a name by half of its outline's height.
        double sunk = (Typeface.height(text, scene.textSize) - 0.75 * scene.textSize) / 2;
        scene.charts.add(new Scene.Placed(chart, x - 11, middle - 11 - 9 - sunk));
        XYSeries key = chart.series(new double[] {0}, new double[] {Double.NaN}, null);
        if (Typeface.sized(scene.textSize).canDisplayUpTo(text) < 0) {
            // XChart would take a name between two dollar signs for TeX.
            key.setLabel(text + " ");
        } else {
            // A browser may have the letters that our font lacks.
            key.setLabel(" ");
            scene.write(text, x + KEY, middle, Anchor.START, Palette.INK);
        }
        return key;
    }

    private static float keySize(Layer layer) {
        return switch (layer.kind()) {
            case BAND, BAR, TICK -> 13;
            case POINT, SWARM -> 9;
            case LINE, FAINT_LINE, WHISKER -> 2;
        };
    }
}
