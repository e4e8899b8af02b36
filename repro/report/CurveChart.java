package repro.report;

import java.awt.Color;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import repro.report.Plot.Annotation;
import repro.report.Plot.Kind;
import repro.report.Plot.Layer;
import repro.report.Plot.Piece;
import repro.report.Scene.Anchor;

/** Draws lines and points on two axes. Each is named where it runs; if one name finds no room, all go to a legend. */
final class CurveChart {
    private static final int MOST_NAMES_IN_PLACE = 6;
    private static final int MOST_SWEEP_TICKS = 10;
    private static final double RING = 9;

    private final Plot plot;
    private final Palette palette;
    private final Scene scene;
    private final int margin;
    private final Axis x;
    private final Axis y;
    private final LabelPlacer placer;

    CurveChart(Plot plot, Palette palette, Scene scene, int margin) {
        this.plot = plot;
        this.palette = palette;
        this.scene = scene;
        this.margin = margin;
        Axis upright = plot.yAxis();
        scene.paragraph(upright.title(plot.yLabel), margin, scene.width - 2 * margin, Anchor.START, Palette.MUTED);
        double top = scene.height + 10;
        y = upright.between(top + (scene.width < 500 ? 230 : 290), top);
        double labels = Arrays.stream(y.ticks(6))
                .map(tick -> scene.widthOf(Axis.text(tick)))
                .max()
                .orElse(0);
        x = plot.xAxis().between(margin + labels + 8, scene.width - margin - 6);
        placer = new LabelPlacer(
                new Rectangle2D.Double(x.from() + 2, top - 8, x.to() - x.from() + 4, y.from() - top + 7));
    }

    Drawing.Chart draw() {
        axes();
        plot.layers.forEach(this::keepClear);
        List<String> unplaced = annotate();
        List<String> labels = plot.layers.stream()
                .map(Layer::label)
                .filter(label -> !label.isEmpty())
                .distinct()
                .toList();
        boolean inPlace = nameInPlace(labels);
        Drawing.inPaintingOrder(plot).forEach(layer -> layer.pieces().forEach(piece -> paint(layer, piece, !inPlace)));
        unplaced.forEach(text -> scene.paragraph(text, margin, scene.width - 2 * margin, Anchor.START, Palette.INK));
        return new Drawing.Chart(scene, inPlace ? List.of() : labels);
    }

    private void axes() {
        for (double tick : y.ticks(6)) {
            scene.line(x.from(), y.place(tick), x.to(), y.place(tick), Palette.GRID, 1);
            scene.write(Axis.text(tick), x.from() - 7, y.place(tick), Anchor.END, Palette.MUTED);
        }
        double[] ticks = xTicks();
        for (double tick : ticks) {
            scene.line(x.place(tick), y.from(), x.place(tick), y.to(), Palette.GRID, 1);
        }
        scene.line(x.from(), y.from(), x.to(), y.from(), Palette.FAINT, 1);
        scene.height = y.from() + 3;
        x.label(scene, ticks);
        scene.paragraph(x.title(plot.xLabel), (x.from() + x.to()) / 2, x.to() - x.from(), Anchor.MIDDLE, Palette.MUTED);
    }

    /** A sweep over a few round values, such as 1, 2, 4 and 8, is labelled at those values. */
    private double[] xTicks() {
        double[] swept = plot.layers.stream()
                .flatMap(layer -> layer.pieces().stream())
                .flatMapToDouble(piece -> Arrays.stream(piece.x()))
                .distinct()
                .sorted()
                .toArray();
        boolean round = swept.length <= MOST_SWEEP_TICKS
                && Arrays.stream(swept).allMatch(value -> Axis.text(value).length() <= 5);
        return round ? swept : x.ticks((int) ((x.to() - x.from()) / 55));
    }

    private List<Point2D> points(Piece piece) {
        return IntStream.range(0, piece.x().length)
                .<Point2D>mapToObj(i -> new Point2D.Double(x.place(piece.x()[i]), y.place(piece.y()[i])))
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
            write(label.text(), List.of(new Point2D.Double(x.place(label.x()), y.place(label.y()))), RING, Palette.INK);
        }
        return unplaced;
    }

    /** Draws a ring or a rule, and returns the places beside which its text may go. */
    private List<Point2D> paint(Annotation annotation) {
        double atX = x.place(annotation.x());
        double atY = y.place(annotation.y());
        if (Double.isFinite(atX + atY)) {
            Point2D centre = new Point2D.Double(atX, atY);
            scene.draw(
                    new Ellipse2D.Double(atX - RING, atY - RING, 2 * RING, 2 * RING), Palette.INK, 1.5f, Scene.SOLID);
            placer.avoid(around(centre, RING));
            return List.of(centre);
        }
        Line2D rule = Double.isNaN(atY)
                ? new Line2D.Double(atX, y.to(), atX, y.from())
                : new Line2D.Double(x.from(), atY, x.to(), atY);
        scene.draw(rule, Palette.INK, 1, Palette.RULE_DASHES);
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
                    double middle = box.get().getY() + (i + 0.5) * scene.lineHeight();
                    scene.write(lines.get(i), box.get().getCenterX(), middle, Anchor.MIDDLE, colour);
                }
                return true;
            }
        }
        return false;
    }

    /** Lines that only a legend names are dashed as well as coloured. */
    private void paint(Layer layer, Piece piece, boolean dashed) {
        List<Point2D> points = points(piece);
        Color colour = palette.colour(layer);
        if (layer.kind() == Kind.POINT) {
            double radius = points.size() > 60 ? 2.5 : 4.2;
            points.forEach(point -> scene.fill(palette.marker(layer, point.getX(), point.getY(), radius), colour));
            return;
        }
        Path2D path = new Path2D.Double();
        path.moveTo(points.getFirst().getX(), points.getFirst().getY());
        points.stream().skip(1).forEach(point -> path.lineTo(point.getX(), point.getY()));
        boolean line = layer.kind() == Kind.LINE;
        scene.draw(path, colour, line ? 2 : 1.2f, line && dashed ? palette.dashes(layer) : Scene.SOLID);
        if (layer.kind() == Kind.WHISKER) {
            points.forEach(end -> scene.line(end.getX() - 4, end.getY(), end.getX() + 4, end.getY(), colour, 1.2f));
        }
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
