package repro.report;

import java.awt.Color;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.knowm.xchart.AnnotationLine;
import org.knowm.xchart.XYSeries;
import repro.report.Plot.Annotation;
import repro.report.Plot.Kind;
import repro.report.Plot.Layer;
import repro.report.Plot.Piece;
import repro.report.Scene.Anchor;

/** Lines and points on two axes. Each is named where it runs; if one name finds no room, all go to a legend. */
final class CurveChart {
    private static final int MOST_NAMES_IN_PLACE = 6;
    private static final double RING = 9;
    private static final int PANEL_HEIGHT = 150;
    /** Where the plots of a stack start, whatever the width of their ticks' labels. */
    private static final int PANEL_INDENT = 56;

    private final Plot plot;
    private final Palette palette;
    private final Scene scene;
    private final int margin;
    private final boolean panel;
    private final int left;
    private final String xLabel;
    private final Axis x;
    private final Chart chart;
    private final Rectangle2D area;
    private final double top;
    private final LabelPlacer placer;

    /** @param whole the stack that the plot is a panel of, or else the plot itself */
    CurveChart(Plot plot, Plot whole, Palette palette, Scene scene, int margin) {
        this.plot = plot;
        this.palette = palette;
        this.scene = scene;
        this.margin = margin;
        x = whole.xAxis();
        panel = !whole.panels.isEmpty();
        xLabel = !panel || whole.panels.getLast().equals(plot) ? whole.xLabel : "";
        Axis y = plot.yAxis();
        scene.paragraph(y.title(plot.yLabel), margin, scene.width - 2 * margin, Anchor.START, Palette.MUTED);
        scene.height += 4;
        top = scene.height;
        int width = scene.width - 2 * margin - 2;
        int height = panel ? PANEL_HEIGHT : scene.width < 500 ? 260 : 320;
        int shift = panel
                ? Math.max(
                        0,
                        PANEL_INDENT
                                - (int) new Chart(width, height, scene.textSize, x, y)
                                        .layOut()
                                        .getX())
                : 0;
        left = margin + shift;
        chart = new Chart(width - shift, height, scene.textSize, x, y);
        area = chart.layOut();
        placer = new LabelPlacer(new Rectangle2D.Double(area.getX() + 2, -2, area.getWidth(), area.getHeight()));
    }

    /** Returns the labels that are left for a legend. */
    List<String> draw() {
        scene.add(chart, left);
        scene.height += 6;
        scene.paragraph(x.title(xLabel), left + area.getCenterX(), area.getWidth(), Anchor.MIDDLE, Palette.MUTED);
        plot.layers.forEach(this::keepClear);
        List<String> unplaced = annotate();
        List<String> labels = plot.layers.stream()
                .map(Layer::label)
                .filter(label -> !label.isEmpty())
                .distinct()
                .toList();
        // In a low panel, a name would be as near to one line as to another.
        boolean inPlace = !panel && nameInPlace(labels);
        Drawing.inPaintingOrder(plot).forEach(layer -> layer.pieces().forEach(piece -> paint(layer, piece, !inPlace)));
        unplaced.forEach(text -> scene.paragraph(text, margin, scene.width - 2 * margin, Anchor.START, Palette.INK));
        return inPlace ? List.of() : labels;
    }

    private List<Point2D> points(Piece piece) {
        return IntStream.range(0, piece.x().length)
                .mapToObj(i -> chart.place(piece.x()[i], piece.y()[i]))
                .toList();
    }

    private void keepClear(Layer layer) {
        for (Piece piece : layer.pieces()) {
            List<Point2D> points = points(piece);
            for (int i = 0; i < points.size(); i++) {
                if (layer.kind() == Kind.WHISKER && i > 0) {
                    Rectangle2D box = around(points.get(i), 5);
                    box.add(around(points.get(i - 1), 5));
                    placer.avoid(box);
                } else if (layer.kind() == Kind.POINT) {
                    placer.avoid(around(points.get(i), 5));
                } else if (i > 0) {
                    placer.avoid(new Line2D.Double(points.get(i - 1), points.get(i)));
                }
            }
        }
    }

    /** Draws the rules and rings, and returns the texts that found no room, to be written below the chart. */
    private List<String> annotate() {
        List<List<Point2D>> places = plot.annotations.stream().map(this::paint).toList();
        List<String> unplaced = new ArrayList<>();
        for (int i = 0; i < places.size(); i++) {
            String text = plot.annotations.get(i).text();
            boolean ring = places.get(i).size() == 1;
            if (!text.isEmpty() && !write(text, places.get(i), ring ? RING + 4 : 4, Palette.INK)) {
                unplaced.add((ring ? "Ringed: " : "Dashed line: ") + text);
            }
        }
        for (Annotation label : plot.pointLabels) {
            write(label.text(), List.of(chart.place(label.x(), label.y())), RING, Palette.INK);
        }
        return unplaced;
    }

    /** Draws a ring or a rule, and returns the places beside which its text may go. */
    private List<Point2D> paint(Annotation annotation) {
        Point2D at = chart.place(annotation.x(), annotation.y());
        if (Double.isFinite(annotation.x() + annotation.y())) {
            Palette.ring(chart.series(new double[] {annotation.x()}, new double[] {annotation.y()}, null), RING);
            placer.avoid(around(at, RING));
            return List.of(at);
        }
        boolean upright = Double.isNaN(annotation.y());
        chart.addAnnotation(new AnnotationLine(upright ? x.at(annotation.x()) : annotation.y(), upright, false));
        Line2D rule = upright
                ? new Line2D.Double(at.getX(), area.getMinY() + 6, at.getX(), area.getMaxY())
                : new Line2D.Double(area.getMinX(), at.getY(), area.getMaxX(), at.getY());
        placer.avoid(rule);
        return along(rule.getP1(), rule.getP2(), 12);
    }

    private boolean nameInPlace(List<String> labels) {
        int before = scene.words.size();
        boolean placed = labels.size() <= MOST_NAMES_IN_PLACE
                && labels.stream().allMatch(label -> {
                    List<Layer> layers = plot.layers.stream()
                            .filter(layer -> layer.label().equals(label) && layer.kind() != Kind.WHISKER)
                            .toList();
                    return !layers.isEmpty()
                            && write(label, places(layers.getFirst()), 8, palette.textColour(layers.getFirst()));
                });
        if (!placed) {
            scene.words.subList(before, scene.words.size()).clear();
        }
        return placed;
    }

    /** Places on a layer's marks, from its end backwards. */
    private List<Point2D> places(Layer layer) {
        List<Point2D> points = points(layer.pieces().getLast()).reversed();
        if (points.size() > 30 || layer.kind() == Kind.POINT) {
            return IntStream.iterate(0, i -> i < points.size(), i -> i + Math.ceilDiv(points.size(), 30))
                    .mapToObj(points::get)
                    .toList();
        }
        return IntStream.range(1, points.size())
                .mapToObj(i -> along(points.get(i - 1), points.get(i), 3))
                .flatMap(List::stream)
                .toList();
    }

    private boolean write(String text, List<Point2D> near, double gap, Color colour) {
        // A text that finds no room on one line is tried again on two or three.
        for (double room : new double[] {scene.width / 2.0, scene.width / 4.0 + 20}) {
            List<String> lines = Typeface.wrap(text, scene.textSize, room, 3);
            double width = lines.stream().mapToDouble(scene::widthOf).max().orElse(0);
            Optional<Rectangle2D> box = placer.near(near, width + 2, lines.size() * scene.lineHeight(), gap);
            if (box.isPresent() && !String.join("", lines).endsWith("…")) {
                for (int i = 0; i < lines.size(); i++) {
                    double middle = top + box.get().getY() + (i + 0.5) * scene.lineHeight();
                    scene.write(lines.get(i), left + box.get().getCenterX(), middle, Anchor.MIDDLE, colour);
                }
                return true;
            }
        }
        return false;
    }

    /** Lines that only a legend names are dashed as well as coloured. */
    private void paint(Layer layer, Piece piece, boolean dashed) {
        double[] y = piece.y();
        if (layer.kind() == Kind.WHISKER) {
            double half = Math.abs(y[1] - y[0]) / 2;
            chart.series(new double[] {piece.x()[0]}, new double[] {Math.min(y[0], y[1]) + half}, new double[] {half})
                    .setLineColor(palette.colour(layer));
            return;
        }
        XYSeries series = chart.series(piece.x(), y, null);
        float size = layer.kind() == Kind.POINT ? (y.length > 60 ? 5 : 8) : layer.kind() == Kind.LINE ? 2 : 1.2f;
        palette.dress(series, layer, size, dashed);
        // Only a smooth line is one path, along which dashes run on. Smoothing bends no level or narrow step.
        List<Point2D> points = points(piece);
        series.setSmooth(IntStream.range(1, y.length)
                .allMatch(i -> y[i] == y[i - 1]
                        || Math.abs(points.get(i).getX() - points.get(i - 1).getX()) < 3));
    }

    private static List<Point2D> along(Point2D from, Point2D to, int steps) {
        return IntStream.rangeClosed(0, steps)
                .<Point2D>mapToObj(i -> new Point2D.Double(
                        from.getX() + (to.getX() - from.getX()) * i / steps,
                        from.getY() + (to.getY() - from.getY()) * i / steps))
                .toList();
    }

    private static Rectangle2D around(Point2D point, double radius) {
        return new Rectangle2D.Double(point.getX() - radius, point.getY() - radius, 2 * radius, 2 * radius);
    }
}
