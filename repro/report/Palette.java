package repro.report;

import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Path2D;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The colour, marker and dashes of each name. One palette serves a whole report, so a name looks the same in all its figures. */
final class Palette {
    static final Color INK = new Color(0x1F2328);
    static final Color MUTED = new Color(0x59636E);
    static final Color FAINT = new Color(0xB4BAC1);
    static final Color GRID = new Color(0xE6E9EC);
    static final Color BAND = new Color(0xDCEFE4);
    static final float[] RULE_DASHES = {4, 3};

    private static final Color UNNAMED = new Color(0x7C8B9B);
    /** Six of Okabe and Ito's colours, which colour-blind readers can tell apart, and then four of Paul Tol's. */
    private static final int[] COLOURS = {
        0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0x332288, 0x999933, 0x882255, 0x117733
    };

    private static final float[][] DASHES = {Scene.SOLID, {8, 3}, {2, 3}, {10, 3, 2, 3}};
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
            int look = IntStream.range(0, LOOKS)
                    .boxed()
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

    float[] dashes(Plot.Layer layer) {
        return DASHES[look(layer) % DASHES.length];
    }

    /** A circle, a diamond or a square, so that names differ in print without colour too. */
    Shape marker(Plot.Layer layer, double x, double y, double radius) {
        int form = look(layer) % 3;
        if (form == 0) {
            return new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius);
        }
        Path2D path = new Path2D.Double();
        for (int corner = 0; corner < 4; corner++) {
            double angle = Math.PI / 2 * corner + (form == 1 ? 0 : Math.PI / 4);
            double cornerX = x + 1.25 * radius * Math.cos(angle);
            double cornerY = y + 1.25 * radius * Math.sin(angle);
            if (corner == 0) {
                path.moveTo(cornerX, cornerY);
            } else {
                path.lineTo(cornerX, cornerY);
            }
        }
        path.closePath();
        return path;
    }

    private int look(Plot.Layer layer) {
        return looks.getOrDefault(layer.label(), 0);
    }
}
