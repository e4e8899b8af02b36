package repro.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.geom.Rectangle2D;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.report.Drawing.Size;
import repro.testing.Given;

class ReportTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void write() {
        Samples.report(Samples.AWKWARD).write(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"report.html", "report.md"})
    void warningsComeBeforeFiguresAndTheWorstFirst(String file) {
        assertThat(Given.text(folder.resolve(file)))
                .containsSubsequence(
                        "It holds",
                        "Serious: A grave fault",
                        "Warning: A mild fault",
                        "The figures",
                        "A note",
                        "Glossary");
    }

    @Test
    void aStrangersTextStaysTextAndOnlyWebAddressesAreLinked() {
        String html = Given.text(folder.resolve("report.html"));
        assertThat(html).doesNotContain("<script", "\u0007").contains("&lt;script&gt;");
        assertThat(html).doesNotContainPattern("(href|src)=\"(?!#|data:|https://example.org/post)");
        String markdown = Given.text(folder.resolve("report.md"));
        assertThat(markdown).contains("](<https://example.org/post?a=1&b=2>)");
        assertThat(markdown.replaceAll("(?s)``````\n.*?\n``````", "")).doesNotContain("[x](", "<script>");
    }

    @Test
    void aTermIsLinkedOnceAndOnlyUsedTermsAreExplained() {
        assertThat(Given.text(folder.resolve("report.html")))
                .containsOnlyOnce("href=\"#term-median\"")
                .containsSubsequence("href=\"#term-median\"", "It holds", "id=\"term-median\"")
                .contains("id=\"term-knee\"")
                .doesNotContain("term-prefill");
    }

    @Test
    void headsCarryUnitsWhileTheCsvKeepsItsNames() {
        assertThat(TableView.of(Samples.table("a")).grid().header())
                .map(head -> head.text() + (head.unit().isEmpty() ? "" : " (" + head.unit() + ")"))
                .containsExactly(
                        "Name",
                        "Median time to first token (ms)",
                        "Output throughput (tokens/s)",
                        "GPU busy (%)",
                        "Price ($ a million tokens)",
                        "Mean power (W)");
        assertThat(TableView.of(Samples.table("a")).grid().rows().getFirst())
                .map(Grid.Cell::text)
                .containsExactly("a", "6.2", "-1235", "31.01", "1.24", "117");
        assertThat(Given.text(folder.resolve("tables/points.csv")))
                .startsWith("name,median_ttft_ms,output_throughput,busy,usd_per_million,p99_tpot_ms,mean_power_w\n");
    }

    @Test
    void theWordsOfAFigureAreTextInSvgAndPdf() throws Exception {
        for (String name : List.of("sweep", "named", "curve")) {
            var svg = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(folder.resolve("figures/" + name + ".svg").toFile());
            assertThat(svg.getDocumentElement().getTextContent())
                    .contains(name.equals("sweep") ? "--slots 4" : "<script>");
        }
        try (PDDocument pdf = Loader.loadPDF(folder.resolve("figures/sweep.pdf").toFile())) {
            assertThat(new PDFTextStripper().getText(pdf)).contains("Throughput levels off", "--slots 4");
        }
    }

    @Test
    void aNameKeepsItsColourWhateverItsPlaceInAFigure() {
        List<Figure> figures = Figure.colouredAlike(List.of(bars("a", "b", "c"), bars("c", "d", "a")));
        List<?> first = barColours(figures.get(0));
        List<?> second = barColours(figures.get(1));
        assertThat(List.of(second.get(2), second.get(0))).isEqualTo(List.of(first.get(0), first.get(2)));
        assertThat(List.of(first.get(0), first.get(1), first.get(2), second.get(1)))
                .doesNotHaveDuplicates();
    }

    @Test
    void noneOf200ValuesInAStripHidesAnother() {
        for (Size size : Size.values()) {
            List<Rectangle2D> dots = Samples.strip().scene(size).marks.stream()
                    .filter(mark -> mark.stroke() == 0)
                    .map(mark -> mark.shape().getBounds2D())
                    .limit(200)
                    .toList();
            assertThat(dots)
                    .allMatch(dot -> dots.stream()
                                    .filter(other -> other.contains(dot.getCenterX(), dot.getCenterY()))
                                    .count()
                            <= 2);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -3, 1e-300, 1e300, 5})
    void anyLoneValueCanBeDrawn(double value) {
        double[] one = {value};
        for (Plot plot : List.of(
                Plot.xy("t", "x", "y").curve("a", one, one),
                Plot.xy("t", "x", "y").logX().logY().curve("a", one, one),
                Plot.rows("t", "x", List.of("a")).zoom().dot("", 0, value))) {
            assertThat(plot.figure("f", "").svg(Size.NARROW))
                    .doesNotContain("NaN", "Infinity")
                    .hasSizeLessThan(9000);
        }
    }

    @Test
    void theCommandLeavesOutWhereItsOutputWent() {
        assertThat(Invocation.of("repro audit 'my file' --out 'Jo'\\''s d' --json -- --out e", Invocation::command))
                .isEqualTo("repro audit 'my file' -- --out e");
    }

    private static Figure bars(String... names) {
        Plot plot = Plot.rows("t", "x", List.of(names));
        IntStream.range(0, names.length).forEach(row -> plot.bar(names[row], row, 0, 1));
        return plot.figure(names[0], "");
    }

    private static List<?> barColours(Figure figure) {
        return figure.scene(Size.WIDE).marks.stream()
                .filter(mark -> mark.stroke() == 0)
                .map(Scene.Mark::colour)
                .toList();
    }
}
