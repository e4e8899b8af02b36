package repro.report;

import java.awt.Color;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import repro.report.Plot.Annotation;
import repro.report.Plot.Kind;
import repro.report.Plot.Layer;
import repro.report.Plot.Piece;
import repro.report.Scene.Anchor;

/**
 * Draws labelled rows along one axis. Where there is room, a row's label and note stand at its two ends. On a phone
 * they stand above it, so that the marks have the whole width.
 */
final class RowChart {
    private static final int GAP = 10;
    private static final double WIDEST_LABEL = 250;
    private static final double WIDEST_NOTE = 190;
    private static final double TALLEST_STRIP = 170;

    /** One value of a strip, and how far it is from the middle of its row. */
    private record Dot(Layer layer, double x, double offset, double radius) {}

    private final Plot plot;
    private final Palette palette;
    private final Scene scene;
    private final int margin;
    private final boolean stacked;
    private final Axis axis;
    private final double[] ticks;
    private final double dotRadius;

    RowChart(Plot plot, Palette palette, Scene scene, int margin, boolean stacked) {
        this.plot = plot;
        this.palette = palette;
        this.scene = scene;
        this.margin = margin;
        this.stacked = stacked;
        double left = margin + (stacked ? 5 : widest(plot.rows, WIDEST_LABEL) + GAP);
        double right = margin + (stacked ? 5 : widest(plot.notes.values(), WIDEST_NOTE) + GAP);
        axis = plot.xAxis().between(left, scene.width - right);
        ticks = axis.ticks((int) Math.max(3, (axis.to() - axis.from()) / 52));
        dotRadius = dotRadius();
    }

    Drawing.Chart draw() {
        labelRules();
        for (int row = 0; row < plot.rows.size(); row++) {
            row(row);
        }
        scene.line(axis.from(), scene.height, axis.to(), scene.height, Palette.FAINT, 1);
        axis.label(scene, ticks);
        double middle = (axis.from() + axis.to()) / 2;
        scene.paragraph(
                axis.title(plot.xLabel),
                middle,
                2 * Math.min(middle, scene.width - middle),
                Anchor.MIDDLE,
                Palette.MUTED);
        // A label that is also a row's name is explained by that row.
        return new Drawing.Chart(
                scene,
                plot.layers.stream()
                        .map(Layer::label)
                        .filter(label -> !label.isEmpty() && !plot.rows.contains(label))
                        .distinct()
                        .toList());
    }

    /** Writes each rule's label above it, starting a new line where two would touch. */
    private void labelRules() {
        double taken = Double.POSITIVE_INFINITY;
        for (Annotation rule : rules()) {
            String text = String.join("", Typeface.wrap(rule.text(), scene.textSize, scene.width - 2 * margin, 1));
            double half = scene.widthOf(text) / 2;
            double x = Math.max(margin + half, Math.min(axis.place(rule.x()), scene.width - margin - half));
            if (!text.isEmpty()) {
                scene.height += x - half < taken + GAP ? scene.lineHeight() : 0;
                scene.write(text, x, scene.height - scene.lineHeight() / 2, Anchor.MIDDLE, Palette.INK);
                taken = x + half;
            }
        }
    }

    private List<Annotation> rules() {
        return plot.annotations.stream()
                .filter(annotation -> Double.isNaN(annotation.y()))
                .sorted(Comparator.comparingDouble(Annotation::x))
                .toList();
    }

    private void row(int row) {
        List<String> note = Typeface.wrap(plot.notes.getOrDefault(row, ""), scene.textSize, WIDEST_NOTE, 3);
        double room = stacked ? scene.width - 2 * margin - widest(note, WIDEST_NOTE) - GAP : WIDEST_LABEL;
        List<String> label = Typeface.wrap(plot.rows.get(row), scene.textSize, room, 3);
        double textHeight = Math.max(label.size(), note.size()) * scene.lineHeight();
        List<Dot> strip = squeezed(heap(row, dotRadius));
        double height = Math.max(
                stacked ? 18 : Math.max(28, textHeight + 8),
                strip.stream()
                        .mapToDouble(dot -> 2 * (Math.abs(dot.offset()) + dot.radius()) + 8)
                        .max()
                        .orElse(0));
        double textMiddle = scene.height + (stacked ? 6 + textHeight / 2 : height / 2);
        write(label, stacked ? margin : axis.from() - GAP, textMiddle, stacked ? Anchor.START : Anchor.END);
        write(note, scene.width - margin, textMiddle, Anchor.END);
        double top = scene.height + (stacked ? 6 + textHeight : 0);
        for (double tick : ticks) {
            scene.line(axis.place(tick), top, axis.place(tick), top + height, Palette.GRID, 1);
        }
        for (Layer layer : Drawing.inPaintingOrder(plot)) {
            if (layer.kind() == Kind.SWARM) {
                strip.stream()
                        .filter(dot -> dot.layer().label().equals(layer.label()))
                        .forEach(dot -> scene.fill(
                                palette.marker(layer, dot.x(), top + height / 2 + dot.offset(), 0.9 * dot.radius()),
                                palette.colour(layer)));
            }
            pieces(layer, row).forEach(piece -> paint(layer, piece, top + height / 2, height));
        }
        for (Annotation rule : rules()) {
            double x = axis.place(rule.x());
            scene.draw(new Line2D.Double(x, top, x, top + height), Palette.INK, 1, Palette.RULE_DASHES);
        }
        scene.height = top + height;
    }

    private static List<Piece> pieces(Layer layer, int row) {
        return layer.pieces().stream()
                .filter(piece -> Math.round(-piece.y()[0]) == row)
                .toList();
    }

    private void paint(Layer layer, Piece piece, double y, double height) {
        double[] x = Arrays.stream(piece.x()).map(axis::place).toArray();
        double from = Math.min(x[0], x[x.length - 1]);
        double length = Math.abs(x[0] - x[x.length - 1]);
        switch (layer.kind()) {
            case BAND -> scene.fill(new Rectangle2D.Double(from, y - height / 2, length, height), Palette.BAND);
            // A bar that is too short to see is drawn as a hairline.
            case BAR ->
                scene.fill(new Rectangle2D.Double(from, y - 7, Math.max(0.7, length), 14), palette.colour(layer));
            case FAINT_LINE, LINE, WHISKER -> scene.line(from, y, from + length, y, palette.colour(layer), 2);
            case TICK -> scene.line(from, y - height / 2 + 2, from, y + height / 2 - 2, palette.colour(layer), 2.5f);
            case POINT -> {
                for (double at : x) {
                    scene.fill(palette.marker(layer, at, y, 5.5), Color.WHITE);
                    scene.fill(palette.marker(layer, at, y, 4.5), palette.colour(layer));
                }
            }
            case SWARM -> {}
        }
    }

    /** The largest dots that keep every strip within its height, unless even the smallest do not. */
    private double dotRadius() {
        return DoubleStream.of(4.5, 4, 3.5, 3)
                .filter(radius -> IntStream.range(0, plot.rows.size())
                        .allMatch(row -> height(heap(row, radius)) <= TALLEST_STRIP))
                .findFirst()
                .orElse(2.5);
    }

    private static double height(List<Dot> dots) {
        return 2
                * dots.stream().mapToDouble(dot -> Math.abs(dot.offset())).max().orElse(0);
    }

    /** Lets the dots overlap where the strip would otherwise be too tall. */
    private static List<Dot> squeezed(List<Dot> dots) {
        double factor = Math.min(1, TALLEST_STRIP / height(dots));
        return dots.stream()
                .map(dot -> new Dot(dot.layer(), dot.x(), factor * dot.offset(), dot.radius()))
                .toList();
    }

    /** Values that fall within one dot's width share a column, which fills from the middle outwards. */
    private List<Dot> heap(int row, double radius) {
        List<Dot> dots = new ArrayList<>();
        Map<Long, Integer> filled = new HashMap<>();
        for (Layer layer : plot.layers) {
            for (Piece piece : layer.kind() == Kind.SWARM ? pieces(layer, row) : List.<Piece>of()) {
                for (double value : piece.x()) {
                    double x = axis.place(value);
                    int nth = filled.merge(Math.round(x / (2 * radius)), 1, Integer::sum);
                    dots.add(new Dot(layer, x, (nth % 2 == 0 ? -2 : 2) * radius * Math.floorDiv(nth, 2), radius));
                }
            }
        }
        return dots;
    }

    private void write(List<String> lines, double x, double middle, Anchor anchor) {
        for (int i = 0; i < lines.size(); i++) {
            scene.write(
                    lines.get(i), x, middle + (i - (lines.size() - 1) / 2.0) * scene.lineHeight(), anchor, Palette.INK);
        }
    }

    private double widest(Collection<String> texts, double most) {
        return texts.stream()
                .flatMap(text -> Typeface.wrap(text, scene.textSize, most, 3).stream())
                .mapToDouble(scene::widthOf)
                .max()
                .orElse(0);
    }
}
