package repro.report;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;

/** A figure once it is laid out: XChart's charts, and the words that it cannot wrap or place. Y grows downwards. */
public final class Scene {
    public record Placed(Chart chart, double x, double y) {}

    /** Which part of a line of text is at its {@code x}. */
    enum Anchor {
        START,
        MIDDLE,
        END
    }

    /** One line of text. Words are painted over all marks. */
    public record Lettering(String text, double x, double baseline, float size, Anchor anchor, Color colour) {
        double left() {
            return switch (anchor) {
                case START -> x;
                case MIDDLE -> x - Typeface.width(text, size) / 2;
                case END -> x - Typeface.width(text, size);
            };
        }
    }

    final int width;
    final float textSize;
    public final List<Placed> charts = new ArrayList<>();
    /** Parts of the charts that are wiped, so that no line runs through the words there. */
    final List<Rectangle2D> blanks = new ArrayList<>();

    public final List<Lettering> words = new ArrayList<>();
    /** How far down it has been filled. */
    double height;

    Scene(int width, float textSize) {
        this.width = width;
        this.textSize = textSize;
    }

    double lineHeight() {
        return Math.ceil(1.3 * textSize);
    }

    double widthOf(String text) {
        return Typeface.width(text, textSize);
    }

    /** Puts a chart below all that is there. */
    void add(Chart chart, double x) {
        charts.add(new Placed(chart, x, height));
        height += chart.getHeight();
    }

    /** Paints all but the words. */
    void paintCharts(Graphics2D g) {
        g.setColor(Color.WHITE);
        g.fill(new Rectangle2D.Double(0, 0, width, height));
        for (Placed placed : charts) {
            g.translate(placed.x, placed.y);
            placed.chart.paint(g, placed.chart.getWidth(), placed.chart.getHeight());
            g.translate(-placed.x, -placed.y);
        }
        g.setColor(Color.WHITE);
        blanks.forEach(g::fill);
    }

    /** Writes one line, whose middle is at the height {@code y}. */
    void write(String text, double x, double y, Anchor anchor, Color colour) {
        if (!text.isEmpty()) {
            words.add(new Lettering(text, x, y + 0.35 * textSize, textSize, anchor, colour));
        }
    }

    /** Writes below all that is there, on as many lines as it takes. */
    void paragraph(String text, double x, double room, Anchor anchor, Color colour) {
        for (String line : Typeface.wrap(text, textSize, room, 4)) {
            write(line, x, height + lineHeight() / 2, anchor, colour);
            height += lineHeight();
        }
    }

    /** Puts another scene below all that is there. */
    void append(Scene other) {
        other.charts.forEach(c -> charts.add(new Placed(c.chart, c.x, c.y + height)));
        other.blanks.forEach(
                b -> blanks.add(new Rectangle2D.Double(b.getX(), b.getY() + height, b.getWidth(), b.getHeight())));
        other.words.forEach(
                w -> words.add(new Lettering(w.text, w.x, w.baseline + height, w.size, w.anchor, w.colour)));
        height += other.height;
    }
}
