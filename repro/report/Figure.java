package repro.report;

import java.awt.image.BufferedImage;
import java.util.List;
import repro.report.Drawing.Size;

/** A finished picture with its caption. It is drawn when it is asked for. */
public final class Figure {
    private final String name;
    private final String caption;
    private final Palette palette;
    public final Plot plot;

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
        return ImageWriter.image(scene(Size.FILE));
    }

    public byte[] png() {
        return ImageWriter.png(scene(Size.FILE));
    }

    public String svg(Size size) {
        return ImageWriter.svg(scene(size), title());
    }

    public Scene scene(Size size) {
        return Drawing.of(plot, palette, size);
    }
}
