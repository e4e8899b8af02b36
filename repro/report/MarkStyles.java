package repro.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.util.List;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;
import repro.report.Plot.Layer;
import repro.report.Plot.Shape;

/** The colour, marker and line of each of a plot's layers. */
final class MarkStyles {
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

    private final List<Layer> layers;
    private final List<String> labels;

    MarkStyles(List<Layer> layers) {
        this.layers = layers;
        labels = layers.stream()
                .filter(layer -> layer.shape() != Shape.FAINT_LINE && layer.shape() != Shape.RULE)
                .map(Layer::label)
                .distinct()
                .toList();
    }

    Color colour(Layer layer) {
        return switch (layer.shape()) {
            case FAINT_LINE -> new Color(0xB0B0B0);
            case RULE -> Typeface.INK;
            default -> new Color(COLOURS[labels.indexOf(layer.label()) % COLOURS.length]);
        };
    }

    Marker marker(Layer layer) {
        return MARKERS[rank(layer) % MARKERS.length];
    }

    BasicStroke stroke(Layer layer) {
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
        return layers.stream()
                .filter(other -> other.shape() == layer.shape())
                .toList()
                .indexOf(layer);
    }
}
