package repro.report;

import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2D;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Locale;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import repro.base.Fmt;

/** Paints a scene as PNG, PDF or SVG. XChart's own encoders take one chart only, and the one for SVG needs an LGPL library. */
public final class ImageWriter {
    private static final double PIXELS_PER_POINT = 1.5;

    private ImageWriter() {}

    public static BufferedImage image(Scene scene) {
        BufferedImage image = new BufferedImage(
                (int) (scene.width * PIXELS_PER_POINT),
                (int) (scene.height * PIXELS_PER_POINT),
                BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
        paint(scene, graphics);
        return image;
    }

    public static byte[] png(Scene scene) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (var stream = new MemoryCacheImageOutputStream(out)) {
            ImageIO.write(image(scene), "png", stream);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** All text is outlines, so that a journal finds no font missing. */
    public static void pdf(Scene scene, Path file) throws IOException {
        try (PDDocument document = new PDDocument()) {
            PDPage page = new PDPage(new PDRectangle(scene.width, (float) scene.height));
            document.addPage(page);
            PdfBoxGraphics2D graphics = new PdfBoxGraphics2D(document, page.getMediaBox());
            paint(scene, graphics);
            try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                content.drawForm(graphics.getXFormObject());
            }
            document.save(file.toFile());
        }
    }

    /**
     * The scene's own words stay text, which is far shorter than outlines and shows in any script. Batik shares one
     * number format between all its writers, so two at a time would garble each other's coordinates.
     */
    public static synchronized String svg(Scene scene, String title) {
        try {
            Document document = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument();
            SVGGeneratorContext context = SVGGeneratorContext.createDefault(document);
            context.setComment(null);
            context.setPrecision(2);
            SVGGraphics2D graphics = new SVGGraphics2D(context, true) {
                /** Nothing needs clipping, and the ids of clips would clash between the figures of a page. */
                @Override
                public void setClip(Shape clip) {}
            };
            scene.paintCharts(graphics);
            Element svg = graphics.getRoot();
            svg.removeChild(svg.getElementsByTagName("defs").item(0));
            set(svg, "role", "img", "aria-label", clean(title), "font-family", Typeface.FAMILIES);
            set(svg, "width", scene.width, "height", (int) scene.height);
            set(svg, "viewBox", "0 0 " + scene.width + " " + (int) scene.height);
            for (Scene.Lettering words : scene.words) {
                Element text = document.createElementNS(svg.getNamespaceURI(), "text");
                set(text, "x", Fmt.of("%.1f", words.x()), "y", Fmt.of("%.1f", words.baseline()));
                set(
                        text,
                        "font-size",
                        words.size(),
                        "text-anchor",
                        words.anchor().name().toLowerCase(Locale.ROOT));
                set(
                        text,
                        "stroke",
                        "none",
                        "fill",
                        Fmt.of("#%06x", words.colour().getRGB() & 0xFFFFFF));
                svg.appendChild(text).setTextContent(clean(words.text()));
            }
            StringWriter out = new StringWriter();
            graphics.stream(svg, out, false, false);
            return out.getBuffer().substring(out.getBuffer().indexOf("<svg"));
        } catch (IOException | ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void paint(Scene scene, Graphics2D graphics) {
        graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        scene.paintCharts(graphics);
        for (Scene.Lettering words : scene.words) {
            graphics.setColor(words.colour());
            graphics.setFont(Typeface.sized(words.size()));
            graphics.drawString(words.text(), (float) words.left(), (float) words.baseline());
        }
        graphics.dispose();
    }

    private static void set(Element element, Object... namesAndValues) {
        for (int i = 0; i < namesAndValues.length; i += 2) {
            element.setAttribute(namesAndValues[i].toString(), namesAndValues[i + 1].toString());
        }
    }

    /** XML has no way to write control characters or the two that end the basic plane. */
    private static String clean(String text) {
        return text.replaceAll("[\\p{Cc}\\x{FFFE}\\x{FFFF}]", " ");
    }
}
