package repro.report;

import de.erichseifert.vectorgraphics2d.VectorGraphics2D;
import de.erichseifert.vectorgraphics2d.svg.SVGProcessor;
import de.erichseifert.vectorgraphics2d.util.PageSize;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.jspecify.annotations.Nullable;

/** A finished picture with its caption. It is drawn when it is asked for. */
public final class Figure {
    private static final double PIXELS_PER_POINT = 1.5;

    private final String name;
    private final String caption;
    private final Plot plot;
    private byte @Nullable [] png;

    Figure(String name, String caption, Plot plot) {
        this.name = name;
        this.caption = caption;
        this.plot = plot;
    }

    /** Also its file name. */
    public String name() {
        return name;
    }

    public Figure named(String other) {
        return new Figure(other, caption, plot);
    }

    public String title() {
        return plot.title;
    }

    public String caption() {
        return caption;
    }

    public BufferedImage image() {
        Drawing drawing = new Drawing(plot);
        BufferedImage image = new BufferedImage(
                (int) (Drawing.WIDTH * PIXELS_PER_POINT),
                (int) (drawing.height() * PIXELS_PER_POINT),
                BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
        drawing.paint(graphics);
        graphics.dispose();
        return image;
    }

    public synchronized byte[] png() {
        if (png == null) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (var stream = new MemoryCacheImageOutputStream(out)) {
                ImageIO.write(image(), "png", stream);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            png = out.toByteArray();
        }
        return png;
    }

    void writeSvg(Path file) throws IOException {
        Drawing drawing = new Drawing(plot);
        VectorGraphics2D graphics = new VectorGraphics2D();
        drawing.paint(graphics);
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            new SVGProcessor()
                    .getDocument(graphics.getCommands(), new PageSize(Drawing.WIDTH, drawing.height()))
                    .writeTo(out);
        }
    }
}
