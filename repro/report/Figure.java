package repro.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import repro.report.Drawing.Size;

/** A finished picture with its caption. It is drawn when it is asked for. */
public final class Figure {
    private static final double PIXELS_PER_POINT = 1.5;

    private final String name;
    private final String caption;
    private final Palette palette;
    final Plot plot;

    Figure(String name, String caption, Plot plot, Palette palette) {
        this.name = name;
        this.caption = caption;
        this.plot = plot;
        this.palette = palette;
    }

    /** The same figures, with one colour for each name in all of them. */
    public static List<Figure> colouredAlike(List<Figure> figures) {
        Palette shared = new Palette(figures.stream().map(figure -> figure.plot).toList());
        return figures.stream()
                .map(figure -> new Figure(figure.name, figure.caption, figure.plot, shared))
                .toList();
    }

    /** Also its file name. */
    public String name() {
        return name;
    }

    public Figure named(String other) {
        return new Figure(other, caption, plot, palette);
    }

    public String title() {
        return plot.title;
    }

    public String caption() {
        return caption;
    }

    /** Whether it has no data to show. A report leaves such a figure out. */
    public boolean isEmpty() {
        return plot.layers.isEmpty();
    }

    public BufferedImage image() {
        Scene scene = scene(Size.FILE);
        BufferedImage image = new BufferedImage(
                (int) (scene.width * PIXELS_PER_POINT),
                (int) (scene.height * PIXELS_PER_POINT),
                BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D graphics = image.createGraphics();
        graphics.setColor(Color.WHITE);
        graphics.fillRect(0, 0, image.getWidth(), image.getHeight());
        graphics.scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
        paint(scene, graphics);
        graphics.dispose();
        return image;
    }

    public byte[] png() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (var stream = new MemoryCacheImageOutputStream(out)) {
            ImageIO.write(image(), "png", stream);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    String svg(Size size) {
        return Svg.of(scene(size), title());
    }

    Scene scene(Size size) {
        return Drawing.of(plot, palette, size);
    }

    private static void paint(Scene scene, Graphics2D graphics) {
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        for (Scene.Mark mark : scene.marks) {
            graphics.setColor(mark.colour());
            if (mark.stroke() == 0) {
                graphics.fill(mark.shape());
            } else {
                float[] dashes = mark.dashes().length == 0 ? null : mark.dashes();
                graphics.setStroke(
                        new BasicStroke(mark.stroke(), BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashes, 0));
                graphics.draw(mark.shape());
            }
        }
        for (Scene.Words words : scene.words) {
            graphics.setColor(words.colour());
            graphics.setFont(Typeface.sized(words.size()));
            graphics.drawString(words.text(), (float) words.left(), (float) words.baseline());
        }
    }
}
