package repro.report;

import com.samskivert.mustache.Escapers;
import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.PathIterator;
import java.util.HexFormat;
import java.util.Locale;

/** Writes a scene as SVG, in which words stay text that can be searched, read aloud and edited. */
final class Svg {
    private Svg() {}

    static String of(Scene scene, String title) {
        StringBuilder svg = new StringBuilder("<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\"");
        svg.append(" aria-label=\"").append(escape(title));
        svg.append("\" width=\"").append(scene.width).append("\" height=\"").append((int) scene.height);
        svg.append("\" viewBox=\"0 0 ").append(scene.width).append(' ').append((int) scene.height);
        svg.append("\" font-family=\"").append(Typeface.FAMILIES).append("\" stroke-linejoin=\"round\">\n");
        svg.append("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
        for (Scene.Mark mark : scene.marks) {
            path(svg.append("<path d=\""), mark.shape());
            if (mark.stroke() == 0) {
                svg.append("\" fill=\"").append(hex(mark.colour()));
            } else {
                svg.append("\" fill=\"none\" stroke=\"").append(hex(mark.colour()));
                svg.append("\" stroke-width=\"").append(mark.stroke());
            }
            for (int i = 0; i < mark.dashes().length; i++) {
                svg.append(i == 0 ? "\" stroke-dasharray=\"" : " ").append(mark.dashes()[i]);
            }
            svg.append("\"/>\n");
        }
        for (Scene.Words words : scene.words) {
            number(svg.append("<text x=\""), words.x());
            number(svg.append("\" y=\""), words.baseline());
            svg.append("\" font-size=\"")
                    .append(words.size())
                    .append("\" fill=\"")
                    .append(hex(words.colour()));
            svg.append("\" text-anchor=\"").append(words.anchor().name().toLowerCase(Locale.ROOT));
            svg.append("\">").append(escape(words.text())).append("</text>\n");
        }
        return svg.append("</svg>\n").toString();
    }

    private static void path(StringBuilder svg, Shape shape) {
        double[] point = new double[6];
        for (PathIterator step = shape.getPathIterator(null); !step.isDone(); step.next()) {
            // Java numbers the steps: move, line, quadratic curve, cubic curve, close.
            int type = step.currentSegment(point);
            svg.append("MLQCZ".charAt(type));
            int coordinates = type == PathIterator.SEG_CLOSE ? 0 : 2 * Math.max(1, type);
            for (int i = 0; i < coordinates; i++) {
                number(i == 0 ? svg : svg.append(' '), point[i]);
            }
        }
    }

    /** To a tenth of a pixel. */
    private static void number(StringBuilder svg, double value) {
        long tenths = Math.round(10 * Math.abs(value));
        svg.append(value < 0 ? "-" : "").append(tenths / 10);
        if (tenths % 10 != 0) {
            svg.append('.').append(tenths % 10);
        }
    }

    private static String hex(Color colour) {
        return "#" + HexFormat.of().toHexDigits(colour.getRGB()).substring(2);
    }

    /** XML has no way to write control characters or the two that end the basic plane. */
    private static String escape(String text) {
        return Escapers.HTML.escape(text.replaceAll("[\\p{Cc}\\x{FFFE}\\x{FFFF}]", " "));
    }
}
