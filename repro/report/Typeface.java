package repro.report;

import static java.util.Objects.requireNonNull;

import java.awt.Font;
import java.awt.FontFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import repro.base.Failure;

/** The font of the figures. It comes from a jar, so that they look the same everywhere. */
final class Typeface {
    static final Font TEXT = load();
    static final Font TITLE = TEXT.deriveFont(17f);

    private Typeface() {}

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
