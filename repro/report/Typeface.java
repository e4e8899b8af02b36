package repro.report;

import static java.util.Objects.requireNonNull;

import java.awt.Color;
import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import repro.base.Failure;
import repro.base.Fmt;

/** Measures and writes the words of a figure. The font comes from a jar, so that figures look the same everywhere. */
final class Typeface {
    static final Font TEXT = load();
    static final Font TITLE = TEXT.deriveFont(17f);

    static final Color INK = new Color(0x222222);

    private static final FontRenderContext MEASURE = new FontRenderContext(null, true, true);

    private Typeface() {}

    /** Writes outlines, which need no font where the SVG is shown. {@code y} is the middle of the line. */
    static void write(Graphics2D graphics, String text, Font font, double x, double y) {
        if (!text.isEmpty()) {
            graphics.setColor(INK);
            graphics.fill(font.createGlyphVector(MEASURE, text).getOutline((float) x, (float) y + 5));
        }
    }

    static String fit(String text, Font font, int room) {
        String line = Fmt.line(text);
        String fitted = line;
        for (int length = Math.min(line.length(), 100); width(fitted, font) > room; length--) {
            fitted = line.substring(0, length) + "…";
        }
        return fitted;
    }

    static int width(String text, Font font) {
        return (int) Math.ceil(
                font.createGlyphVector(MEASURE, text).getLogicalBounds().getWidth());
    }

    private static Font load() {
        System.getProperties().putIfAbsent("java.awt.headless", "true");
        try (InputStream font =
                Typeface.class.getResourceAsStream("/net/sf/jasperreports/fonts/dejavu/DejaVuSans.ttf")) {
            if (System.getProperty("os.name").equals("Linux")) {
                // On a server with no fonts Java refuses to load any, unless it is given a configuration of its own.
                Path configuration = Files.createTempFile("repro-fonts", ".properties");
                configuration.toFile().deleteOnExit();
                Files.writeString(configuration, "version=1\nsequence.allfonts=default\n");
                System.getProperties().putIfAbsent("sun.awt.fontconfig", configuration.toString());
            }
            return Font.createFont(Font.TRUETYPE_FONT, requireNonNull(font)).deriveFont(14f);
        } catch (IOException | FontFormatException e) {
            throw Failure.run("the figures' font cannot be loaded: %s", Failure.cause(e));
        }
    }
}
