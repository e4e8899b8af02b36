package repro.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.awt.geom.Point2D;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.knowm.xchart.XYSeries;
import repro.report.Chart;
import repro.report.Drawing.Size;
import repro.report.Figure;
import repro.report.ImageWriter;
import repro.report.Plot;
import repro.report.Scene;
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
                .containsSubsequence("It holds", "href=\"#term-median\"", "id=\"term-median\"")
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
    void aUsersWordsAreTextInTheSvgInAnyScript() throws Exception {
        for (String name : List.of("sweep", "named", "curve")) {
            var svg = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(folder.resolve("figures/" + name + ".svg").toFile());
            assertThat(svg.getDocumentElement().getTextContent())
                    .contains(name.equals("sweep") ? "--slots 4" : "<script>");
        }
        assertThat(Plot.rows("t", "x", List.of("a"))
                        .dot("日本", 0, 1)
                        .figure("f", "")
                        .svg(Size.WIDE))
                .as("a name in the legend")
                .contains(">日本<");
    }

    @Test
    void thePdfShowsWhatThePngShowsAndNeedsNoFont() throws Exception {
        BufferedImage png = ImageIO.read(folder.resolve("figures/sweep.png").toFile());
        try (PDDocument pdf = Loader.loadPDF(folder.resolve("figures/sweep.pdf").toFile())) {
            assertThat(new PDFTextStripper().getText(pdf)).isBlank();
            assertThat(ink(new PDFRenderer(pdf).renderImage(0, 1.5f))).isCloseTo(ink(png), withinPercentage(15));
        }
    }

    @Test
    void figuresThatAreDrawnAtTheSameTimeDoNotDisturbEachOther() {
        Figure figure = Samples.strip();
        assertThat(IntStream.range(0, 8)
                        .parallel()
                        .mapToObj(_ -> figure.svg(Size.WIDE))
                        .distinct()
                        .count())
                .isOne();
    }

    @Test
    void barsAndDotsLieAtTheirValuesAndInTheirRows() {
        Figure figure = Plot.rows("t", "x", List.of("first", "second"))
                .bar("first", 0, 20, 60)
                .dot("second", 1, 100)
                .figure("f", "");
        Scene scene = figure.scene(Size.FILE);
        BufferedImage image = ImageWriter.image(scene);
        Scene.Placed placed = scene.charts.getLast();
        BiFunction<String, Integer, Integer> pixel = (row, value) ->
                image.getRGB((int) (1.5 * (placed.x() + placed.chart().getScreenXFromChart(value))), (int) (1.5
                                * (scene.words.stream()
                                                .filter(words -> words.text().equals(row))
                                                .findFirst()
                                                .orElseThrow()
                                                .baseline()
                                        - 5)))
                        & 0xFFFFFF;
        assertThat(Stream.of(19, 21, 59, 61).map(value -> pixel.apply("first", value)))
                .containsExactly(0xFFFFFF, 0x0072B2, 0x0072B2, 0xFFFFFF);
        assertThat(pixel.apply("second", 100)).isEqualTo(0xE69F00);
    }

    @Test
    void aWhiskerRunsFromItsLowToItsHighWhereverItsPointIs() {
        double[] one = {1};
        Figure figure = Plot.xy("t", "x", "y")
                .curve("a", one, new double[] {12}, new double[] {10}, new double[] {30})
                .figure("f", "");
        assertThat(figure.scene(Size.WIDE).charts.getLast().chart().getSeriesCollection())
                .filteredOn(series -> series.getExtraValues() != null)
                .map(series -> List.of(series.getYMin(), series.getYMax()))
                .containsExactly(List.of(10.0, 30.0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | 1 2 4 8 16 32    | 1 2 4 8 16 32
            true  | 0.05 0.2 1 3.6   | 0.05 0.1 0.2 0.5 1 2
            true  | 3 70 200000      | 10 100 1000 10000 100000
            true  | 110 130 190      | 120 140 160 180
            false | 1 2 3            | 0 1 2 3
            false | 0 0.37 0.74 1.11 | 0 0.2 0.4 0.6 0.8 1
            """)
    void aPhoneShowsRoundTicks(boolean log, String values, String ticks) {
        double[] x =
                Stream.of(values.split(" ")).mapToDouble(Double::parseDouble).toArray();
        Plot plot = Plot.xy("t", "x", "y");
        Figure figure = (log ? plot.logX() : plot).curve("", x, x).figure("f", "");
        Chart chart = figure.scene(Size.NARROW).charts.getLast().chart();
        chart.layOut();
        assertThat(String.join(" ", chart.xLabels())).isEqualTo(ticks);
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
            Chart chart = Samples.strip().scene(size).charts.getLast().chart();
            chart.layOut();
            XYSeries strip = chart.getSeriesCollection().stream()
                    .filter(series -> series.getXData().length == 200)
                    .findFirst()
                    .orElseThrow();
            List<Point2D> dots = IntStream.range(0, 200)
                    .mapToObj(i -> chart.place(strip.getXData()[i], strip.getYData()[i]))
                    .toList();
            assertThat(dots)
                    .allMatch(dot -> dots.stream()
                                    .filter(other -> other.distance(dot) < 4)
                                    .count()
                            == 1);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -3, 1e-300, 1e-10, 3e-4, 1e300, Double.MAX_VALUE, 5})
    void anyLoneValueCanBeDrawn(double value) {
        double[] one = {value};
        for (Plot plot : List.of(
                Plot.xy("t", "x", "y").curve("a", one, one),
                Plot.xy("t", "x", "y").logX().logY().curve("a", one, one),
                Plot.rows("t", "x", List.of("a")).zoom().dot("", 0, value))) {
            assertThat(plot.figure("f", "").svg(Size.NARROW))
                    .doesNotContain("NaN", "Infinity", "∞")
                    .hasSizeLessThan(60_000);
        }
    }

    @Test
    void theCommandLeavesOutWhereItsOutputWent() {
        assertThat(Invocation.of("repro audit 'my file' --out 'Jo'\\''s d' --json -- --out e", Invocation::command))
                .isEqualTo("repro audit 'my file' -- --out e");
    }

    private static double ink(BufferedImage image) {
        return IntStream.of(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()))
                .mapToDouble(rgb -> 255 - (rgb >> 16 & 255))
                .sum();
    }

    private static Figure bars(String... names) {
        Plot plot = Plot.rows("t", "x", List.of(names));
        IntStream.range(0, names.length).forEach(row -> plot.bar(names[row], row, 0, 1));
        return plot.figure(names[0], "");
    }

    private static List<?> barColours(Figure figure) {
        return figure.scene(Size.WIDE).charts.getLast().chart().getSeriesCollection().stream()
                .filter(XYSeries::isEnabled)
                .map(XYSeries::getLineColor)
                .toList();
    }
}
