package repro.report;

import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Line2D;
import java.util.ArrayList;
import java.util.List;

/** A figure once it is laid out: shapes and words at their places, in the order of painting. Y grows downwards. */
final class Scene {
    /** A shape, which is filled if its {@code stroke} is 0 and outlined otherwise. */
    record Mark(Shape shape, Color colour, float stroke, float[] dashes) {}

    /** Which part of a line of text is at its {@code x}. */
    enum Anchor {
        START,
        MIDDLE,
        END
    }

    /** One line of text. Words are painted over all marks. */
    record Words(String text, double x, double baseline, float size, Anchor anchor, Color colour) {
        double left() {
            return switch (anchor) {
                case START -> x;
                case MIDDLE -> x - Typeface.width(text, size) / 2;
                case END -> x - Typeface.width(text, size);
            };
        }
    }

    static final float[] SOLID = {};

    final int width;
    final float textSize;
    final List<Mark> marks = new ArrayList<>();
    final List<Words> words = new ArrayList<>();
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

    void fill(Shape shape, Color colour) {
        marks.add(new Mark(shape, colour, 0, SOLID));
    }

    void draw(Shape shape, Color colour, float stroke, float[] dashes) {
        marks.add(new Mark(shape, colour, stroke, dashes));
    }

    void line(double x1, double y1, double x2, double y2, Color colour, float stroke) {
        draw(new Line2D.Double(x1, y1, x2, y2), colour, stroke, SOLID);
    }

    /** Writes one line, whose middle is at the height {@code y}. */
    void write(String text, double x, double y, Anchor anchor, Color colour) {
        if (!text.isEmpty()) {
            words.add(new Words(text, x, y + 0.35 * textSize, textSize, anchor, colour));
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
        AffineTransform down = AffineTransform.getTranslateInstance(0, height);
        other.marks.forEach(
                m -> marks.add(new Mark(down.createTransformedShape(m.shape), m.colour, m.stroke, m.dashes)));
        other.words.forEach(w -> words.add(new Words(w.text, w.x, w.baseline + height, w.size, w.anchor, w.colour)));
        height += other.height;
    }
}
