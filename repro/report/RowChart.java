package repro.report;

import java.awt.Color;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.knowm.xchart.AnnotationLine;
import org.knowm.xchart.XYSeries;
import repro.analysis.Stats;
import repro.report.Plot.Annotation;
import repro.report.Plot.Kind;
import repro.report.Plot.Layer;
import repro.report.Plot.Piece;
import repro.report.Scene.Anchor;

/**
 * Labelled rows along one axis. They are series of an XY chart whose other axis counts pixels, since XChart's bar chart
 * takes neither dots nor bars that start away from zero. Where there is room, a row's label and note stand at its two ends. On a phone
 * they stand above it, so that the marks have the whole width.
 */
final class RowChart {
    private static final int GAP = 10;
    private static final double WIDEST_LABEL = 250;
    private static final double WIDEST_NOTE = 190;
    private static final double TALLEST_STRIP = 170;

    /** One value of a strip, and how far it is from the middle of its row. */
    private record Dot(Layer layer, double x, double offset) {}

    private final Plot plot;
    private final Palette palette;
    private final Scene scene;
    private final int margin;
    private final boolean stacked;
    private final Axis axis;
    private final double left;
    private final Chart chart;
    private final Rectangle2D area;
    private final double dotRadius;

    RowChart(Plot plot, Palette palette, Scene scene, int margin, boolean stacked) {
        this.plot = plot;
        this.palette = palette;
        this.scene = scene;
        this.margin = margin;
        this.stacked = stacked;
        axis = plot.xAxis();
        left = margin + (stacked ? 0 : Math.ceil(widest(plot.rows, WIDEST_LABEL)) + GAP);
        double right = margin + (stacked ? 0 : widest(plot.notes.values(), WIDEST_NOTE) + GAP);
        chart = new Chart(
                (int) (scene.width - left - right), 200, scene.textSize, axis, new Axis(0, 1, Axis.Scale.LINEAR));
        chart.hideYAxis();
        area = chart.layOut();
        dotRadius = dotRadius();
    }

    /** Returns the labels that are left for a legend. */
    List<String> draw() {
        labelRules();
        double top = scene.height;
        for (int row = 0; row < plot.rows.size(); row++) {
            row(row);
        }
        rules().forEach(rule -> chart.addAnnotation(new AnnotationLine(rule.x(), true, false)));
        double height = Math.ceil(scene.height - top);
        double rim = height * (1 - Chart.CONTENT) / 2;
        chart.getStyler().setYAxisMax(-top - rim).setYAxisMin(-top - height + rim);
        chart.grow((int) (height - area.getHeight()));
        scene.height = top;
        scene.add(chart, left);
        scene.height += 6;
        double middle = left + area.getCenterX();
        scene.paragraph(
                axis.title(plot.xLabel),
                middle,
                2 * Math.min(middle, scene.width - middle),
                Anchor.MIDDLE,
                Palette.MUTED);
        // A label that is also a row's name is explained by that row.
        return plot.layers.stream()
                .map(Layer::label)
                .filter(label -> !label.isEmpty() && !plot.rows.contains(label))
                .distinct()
                .toList();
    }

    /** Writes each rule's label above it, starting a new line where two would touch. */
    private void labelRules() {
        double taken = Double.POSITIVE_INFINITY;
        for (Annotation rule : rules()) {
            String text = String.join("", Typeface.wrap(rule.text(), scene.textSize, scene.width - 2 * margin, 1));
            double half = scene.widthOf(text) / 2;
            double x = Math.max(
                    margin + half, Math.min(left + chart.getScreenXFromChart(rule.x()), scene.width - margin - half));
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
        double height =
                Math.ceil(Math.max(stacked ? 18 : Math.max(28, textHeight + 8), height(strip) + 2 * dotRadius + 8));
        double textMiddle = scene.height + (stacked ? 6 + textHeight / 2 : height / 2);
        write(label, stacked ? margin : left - GAP, textMiddle, stacked ? Anchor.START : Anchor.END);
        write(note, scene.width - margin, textMiddle, Anchor.END);
        double top = scene.height + (stacked ? 6 + textHeight : 0);
        if (stacked) {
            scene.blanks.add(new Rectangle2D.Double(0, scene.height, scene.width, top - scene.height));
        }
        double y = -top - height / 2;
        for (Layer layer : Drawing.inPaintingOrder(plot)) {
            List<Dot> dots =
                    strip.stream().filter(dot -> dot.layer().equals(layer)).toList();
            if (dots.isEmpty()) {
                pieces(layer, row).forEach(piece -> paint(layer, piece.x(), y, (float) height));
            } else {
                XYSeries series = chart.series(Stats.of(dots, Dot::x), Stats.of(dots, dot -> y - dot.offset()), null);
                palette.dress(series, layer, (int) Math.round(1.8 * dotRadius), false);
            }
        }
        scene.height = top + height;
    }

    private static List<Piece> pieces(Layer layer, int row) {
        return layer.pieces().stream()
                .filter(piece -> Math.round(-piece.y()[0]) == row)
                .toList();
    }

    private void paint(Layer layer, double[] x, double y, float height) {
        double[] level = Arrays.stream(x).map(_ -> y).toArray();
        if (layer.kind() == Kind.POINT) {
            // A white rim sets a dot off from the bar or the dot behind it.
            XYSeries rim = chart.series(x, level, null);
            palette.dress(rim, layer, 11, false);
            rim.setMarkerColor(Color.WHITE);
        }
        XYSeries series = chart.series(x, level, null);
        palette.dress(
                series,
                layer,
                switch (layer.kind()) {
                    case BAND -> height;
                    case BAR -> 14;
                    case TICK -> height - 4;
                    case POINT, SWARM -> 9;
                    case FAINT_LINE, LINE, WHISKER -> 2;
                },
                false);
        if (layer.kind() == Kind.BAR
                && Math.abs(chart.getScreenXFromChart(x[1]) - chart.getScreenXFromChart(x[0])) < 0.7) {
            // A bar that is too short to see is drawn as a hairline.
            chart.series(new double[] {x[0], x[0]}, new double[] {y - 7, y + 7}, null)
                    .setLineColor(palette.colour(layer))
                    .setLineStyle(Palette.stroke(0.7f));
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
                .map(dot -> new Dot(dot.layer(), dot.x(), factor * dot.offset()))
                .toList();
    }

    /** From left to right, each dot takes the level nearest to the middle on which it covers no other. */
    private List<Dot> heap(int row, double radius) {
        List<Dot> dots = new ArrayList<>();
        for (Layer layer : plot.layers) {
            for (Piece piece : layer.kind() == Kind.SWARM ? pieces(layer, row) : List.<Piece>of()) {
                Arrays.stream(piece.x()).forEach(value -> dots.add(new Dot(layer, value, 0)));
            }
        }
        dots.sort(Comparator.comparingDouble(Dot::x));
        double[] freeFrom = new double[dots.size()];
        dots.replaceAll(dot -> {
            double x = chart.getScreenXFromChart(dot.x());
            int level = 0;
            while (freeFrom[level] > x) {
                level++;
            }
            freeFrom[level] = x + 1.8 * radius;
            return new Dot(dot.layer(), dot.x(), (level % 2 == 0 ? 2 : -2) * radius * Math.ceilDiv(level, 2));
        });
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
