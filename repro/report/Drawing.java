package repro.report;

import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.Comparator;
import java.util.List;
import repro.report.Plot.Layer;
import repro.report.Scene.Anchor;

/** Lays a plot out from top to bottom: its title, a legend for what could not be labelled in place, and the chart. */
final class Drawing {
    /** The room that a drawing is made for. A phone gets a drawing of its own, since shrinking one would shrink its text. */
    enum Size {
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

    /** A chart, and the labels that it has left for the legend. */
    record Chart(Scene scene, List<String> legend) {}

    private static final int SWATCH = 24;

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
            Scene area = new Scene(size.width, size.text);
            Chart chart = plot.rows.isEmpty()
                    ? new CurveChart(plot, palette, area, margin).draw()
                    : new RowChart(plot, palette, area, margin, size == Size.NARROW).draw();
            legend(scene, plot, palette, chart.legend(), margin);
            scene.append(chart.scene());
        }
        scene.height = Math.ceil(scene.height + margin);
        return scene;
    }

    static List<Layer> inPaintingOrder(Plot plot) {
        return plot.layers.stream().sorted(Comparator.comparing(Layer::kind)).toList();
    }

    private static void legend(Scene scene, Plot plot, Palette palette, List<String> labels, int margin) {
        double x = margin;
        for (String label : labels) {
            String text = String.join("", Typeface.wrap(label, scene.textSize, scene.width - SWATCH - 2 * margin, 1));
            double width = SWATCH + scene.widthOf(text);
            if (x > margin && x + width > scene.width - margin) {
                x = margin;
                scene.height += scene.lineHeight() + 2;
            }
            double y = scene.height + scene.lineHeight() / 2;
            for (Layer layer : inPaintingOrder(plot)) {
                if (layer.label().equals(label)) {
                    swatch(scene, palette, layer, x, y);
                }
            }
            scene.write(text, x + SWATCH, y, Anchor.START, Palette.INK);
            x += width + 16;
        }
        scene.height += labels.isEmpty() ? 0 : scene.lineHeight() + 8;
    }

    private static void swatch(Scene scene, Palette palette, Layer layer, double x, double y) {
        double width = SWATCH - 5;
        switch (layer.kind()) {
            case BAND, BAR -> scene.fill(new Rectangle2D.Double(x, y - 6, width, 12), palette.colour(layer));
            case POINT, SWARM -> scene.fill(palette.marker(layer, x + width / 2, y, 4.5), palette.colour(layer));
            case TICK -> scene.line(x + width / 2, y - 7, x + width / 2, y + 7, palette.colour(layer), 2.5f);
            case LINE ->
                scene.draw(new Line2D.Double(x, y, x + width, y), palette.colour(layer), 2, palette.dashes(layer));
            case FAINT_LINE, WHISKER -> scene.line(x, y, x + width, y, palette.colour(layer), 2);
        }
    }
}
