package repro.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** The colour, marker and dashes of each name. One palette serves a whole report, so a name looks the same in all its figures. */
final class Palette {
    static final Color INK = new Color(0x1F2328);
    static final Color MUTED = new Color(0x59636E);
    static final Color FAINT = new Color(0xB4BAC1);
    static final Color GRID = new Color(0xE6E9EC);
    static final Color BAND = new Color(0xDCEFE4);

    private static final Color UNNAMED = new Color(0x7C8B9B);
    /** Six of Okabe and Ito's colours, which colour-blind readers can tell apart, and then four of Paul Tol's. */
    private static final int[] COLOURS = {
        0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0x332288, 0x999933, 0x882255, 0x117733
    };

    /** The places of orange and vermilion among them. */
    private static final List<Integer> WARM = List.of(1, 4);

    private static final float[][] DASHES = {{}, {8, 3}, {2, 3}, {10, 3, 2, 3}};
    /** Names differ in print without colour too. */
    private static final List<Marker> MARKERS =
            List.of(SeriesMarkers.CIRCLE, SeriesMarkers.DIAMOND, SeriesMarkers.SQUARE);
    /** As many looks as there are pairs of a colour and a marker, which repeat after 10 and after 3 names. */
    private static final int LOOKS = 30;

    private final Map<String, Integer> looks = new HashMap<>();

    /** Names that share a figure get different colours. Beyond that, each takes the colour that has been used least. */
    Palette(List<Plot> plots) {
        List<List<String>> figures = plots.stream().map(Plot::names).toList();
        int[] uses = new int[COLOURS.length];
        figures.stream().flatMap(List::stream).distinct().forEach(name -> {
            List<Integer> beside = figures.stream()
                    .filter(names -> names.contains(name))
                    .flatMap(List::stream)
                    .filter(looks::containsKey)
                    .map(looks::get)
                    .toList();
            boolean fault = plots.stream().anyMatch(plot -> plot.faults.contains(name));
            int look = IntStream.range(0, LOOKS)
                    .boxed()
                    .filter(n -> !fault || WARM.contains(n % COLOURS.length))
                    .min(Comparator.<Integer, Boolean>comparing(beside::contains)
                            .thenComparing(n -> beside.stream().anyMatch(other -> (other - n) % COLOURS.length == 0))
                            .thenComparing(n -> uses[n % COLOURS.length]))
                    .orElseThrow();
            uses[look % COLOURS.length]++;
            looks.put(name, look);
        });
    }

    Color colour(Plot.Layer layer) {
        return switch (layer.kind()) {
            case FAINT_LINE -> FAINT;
            case BAND -> BAND;
            default -> layer.label().isEmpty() ? UNNAMED : new Color(COLOURS[look(layer) % COLOURS.length]);
        };
    }

    /** The layer's colour, dark enough to be read as text. */
    Color textColour(Plot.Layer layer) {
        return layer.kind() == Plot.Kind.FAINT_LINE ? MUTED : colour(layer).darker();
    }

    /** Gives a series the layer's look. The size is the width of its line, or the height of its marker. */
    void dress(XYSeries series, Plot.Layer layer, float size, boolean dashed) {
        Color colour = colour(layer);
        Marker shape = MARKERS.get(look(layer) % MARKERS.size());
        float[] dashes = DASHES[dashed ? look(layer) % DASHES.length : 0];
        switch (layer.kind()) {
            case BAND, BAR, FAINT_LINE, WHISKER -> series.setLineColor(colour).setLineStyle(stroke(size));
            // XChart draws a line piece by piece, and round ends close the joints.
            case LINE ->
                series.setLineColor(colour)
                        .setLineStyle(
                                dashes.length > 0
                                        ? stroke(size, dashes)
                                        : new BasicStroke(size, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
            case POINT, SWARM ->
                series.setMarkerColor(colour).setMarker(marker((g, x, y) -> shape.paint(g, x, y, (int) size)));
            case TICK ->
                series.setMarkerColor(colour)
                        .setMarker(
                                marker((g, x, y) -> g.fill(new Rectangle2D.Double(x - 1.25, y - size / 2, 2.5, size))));
        }
    }

    static void ring(XYSeries series, double radius) {
        series.setMarkerColor(INK).setMarker(marker((g, x, y) -> {
            g.setStroke(stroke(1.5f));
            g.draw(new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius));
        }));
    }

    static BasicStroke stroke(float width, float... dashes) {
        return new BasicStroke(
                width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashes.length == 0 ? null : dashes, 0);
    }

    private interface Glyph {
        void at(Graphics2D g, double x, double y);
    }

    /** XChart has one size for all markers of a chart, so ours keep their own. */
    private static Marker marker(Glyph stamp) {
        return new Marker() {
            @Override
            public void paint(Graphics2D g, double x, double y, int size) {
                stamp.at(g, x, y);
            }
        };
    }

    private int look(Plot.Layer layer) {
        return looks.getOrDefault(layer.label(), 0);
    }
}
