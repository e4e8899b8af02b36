package repro.report;

import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.PathIterator;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.fontbox.ttf.CmapLookup;
import org.apache.fontbox.ttf.TTFParser;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.pdfwriter.compress.CompressParameters;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.jspecify.annotations.Nullable;

/** Writes a scene as a PDF of one page, with its font embedded, as journals ask. */
final class Pdf {
    /** Parsing the font takes longer than writing a figure, so it is done once. It is not safe to share between threads. */
    private static @Nullable TrueTypeFont typeface;

    private Pdf() {}

    static synchronized void write(Scene scene, Path file) throws IOException {
        if (typeface == null) {
            typeface = new TTFParser().parse(new RandomAccessReadBuffer(Typeface.file()));
            typeface.setEnableGsub(false);
        }
        CmapLookup glyphs = typeface.getUnicodeCmapLookup();
        try (PDDocument document = new PDDocument()) {
            PDPage page = new PDPage(new PDRectangle(scene.width, (float) scene.height));
            document.addPage(page);
            PDType0Font font = PDType0Font.load(document, typeface, true);
            try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                content.setLineJoinStyle(1);
                for (Scene.Mark mark : scene.marks) {
                    paint(content, mark, new AffineTransform(1, 0, 0, -1, 0, scene.height));
                }
                for (Scene.Words words : scene.words) {
                    StringBuilder text = new StringBuilder();
                    words.text().codePoints().forEach(c -> text.appendCodePoint(glyphs.getGlyphId(c) == 0 ? '?' : c));
                    content.setNonStrokingColor(words.colour());
                    content.beginText();
                    content.setFont(font, words.size());
                    content.newLineAtOffset((float) words.left(), (float) (scene.height - words.baseline()));
                    content.showText(text.toString());
                    content.endText();
                }
            }
            document.save(file.toFile(), CompressParameters.NO_COMPRESSION);
        }
    }

    private static void paint(PDPageContentStream content, Scene.Mark mark, AffineTransform upwards)
            throws IOException {
        if (mark.stroke() == 0) {
            content.setNonStrokingColor(mark.colour());
            trace(content, mark.shape(), upwards);
            content.fill();
        } else {
            content.setStrokingColor(mark.colour());
            content.setLineWidth(mark.stroke());
            content.setLineDashPattern(mark.dashes(), 0);
            trace(content, mark.shape(), upwards);
            content.stroke();
        }
    }

    private static void trace(PDPageContentStream content, Shape shape, AffineTransform upwards) throws IOException {
        float[] p = new float[6];
        for (PathIterator step = shape.getPathIterator(upwards); !step.isDone(); step.next()) {
            switch (step.currentSegment(p)) {
                case PathIterator.SEG_MOVETO -> content.moveTo(p[0], p[1]);
                case PathIterator.SEG_CUBICTO -> content.curveTo(p[0], p[1], p[2], p[3], p[4], p[5]);
                case PathIterator.SEG_CLOSE -> content.closePath();
                default -> content.lineTo(p[0], p[1]);
            }
        }
    }
}
