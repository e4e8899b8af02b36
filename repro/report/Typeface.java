package repro.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.font.FontRenderContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import repro.base.Failure;
import repro.base.Fmt;

/** Measures the words of a figure. The font comes from a jar, so that figures are laid out alike everywhere. */
final class Typeface {
    /** What an SVG viewer may use. All of these are about as wide as the font that the text was measured in. */
    static final String FAMILIES = "Arial,Helvetica,'Liberation Sans','DejaVu Sans Condensed',sans-serif";

    private static final FontRenderContext MEASURE = new FontRenderContext(null, true, true);
    private static final Map<Integer, Double> ADVANCES = new ConcurrentHashMap<>();

    private static @Nullable Font loaded;

    private Typeface() {}

    static Font sized(float size) {
        return font().deriveFont(size);
    }

    static double width(String text, float size) {
        double ems = 0;
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            ems += ADVANCES.computeIfAbsent(text.codePointAt(i), Typeface::advance);
        }
        return size * ems;
    }

    static double height(String text, float size) {
        return sized(size).createGlyphVector(MEASURE, text).getVisualBounds().getHeight();
    }

    /** Breaks text into lines that fit the room. What the last line cannot hold becomes an ellipsis. */
    static List<String> wrap(String text, float size, double room, int mostLines) {
        List<String> lines = new ArrayList<>();
        String rest = Fmt.line(text);
        while (!rest.isEmpty()) {
            if (width(rest, size) <= room) {
                lines.add(rest);
                break;
            }
            if (lines.size() == mostLines - 1) {
                lines.add(rest.substring(0, fitting(rest, size, room - width("…", size))) + "…");
                break;
            }
            int end = fitting(rest, size, room);
            int space = rest.lastIndexOf(' ', end);
            end = space > 0 ? space : end;
            lines.add(rest.substring(0, end));
            rest = rest.substring(end).strip();
        }
        return lines;
    }

    /** The length of the longest start of the text that fits, which is at least one character. */
    private static int fitting(String text, float size, double room) {
        int end = text.offsetByCodePoints(0, 1);
        while (end < text.length() && width(text.substring(0, text.offsetByCodePoints(end, 1)), size) <= room) {
            end = text.offsetByCodePoints(end, 1);
        }
        return end;
    }

    /** A browser takes a character that our font lacks from another font, where it is most often a square. */
    private static double advance(int character) {
        return font().canDisplay(character)
                ? font().getStringBounds(Character.toString(character), MEASURE).getWidth() / font().getSize()
                : 1.1;
    }

    /** Loads the font on first use, outside any static initialiser, so that a failure reaches the user as one line. */
    private static synchronized Font font() {
        if (loaded == null) {
            loaded = load();
        }
        return loaded;
    }

    private static Font load() {
        System.getProperties().putIfAbsent("java.awt.headless", "true");
        try (InputStream file =
                Typeface.class.getResourceAsStream("/net/sf/jasperreports/fonts/dejavu/DejaVuSansCondensed.ttf")) {
            byte[] font = Objects.requireNonNull(file).readAllBytes();
            if (System.getProperty("os.name").equals("Linux")) {
                // On a server with no fonts Java refuses to load any, unless it is given a configuration of its own.
                // Ours then also stands in for "SansSerif" and the like, which a script's own charts ask for.
                String fonts = "version=1\nsequence.allfonts=default\nallfonts.default=ours\nfilename.ours="
                        + temporary(".ttf", font);
                System.getProperties()
                        .putIfAbsent("sun.awt.fontconfig", temporary(".properties", fonts.getBytes(UTF_8)));
            }
            return Font.createFont(Font.TRUETYPE_FONT, new ByteArrayInputStream(font))
                    .deriveFont(100f);
        } catch (IOException | FontFormatException e) {
            throw Failure.run("the figures' font cannot be loaded: %s", Failure.cause(e));
        }
    }

    private static String temporary(String suffix, byte[] content) throws IOException {
        Path file = Files.createTempFile("repro-fonts", suffix);
        file.toFile().deleteOnExit();
        return Files.write(file, content).toString();
    }
}
