package repro.page;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import repro.analysis.Columns;
import repro.check.Severity;
import repro.report.Figure;
import repro.report.Finding;
import repro.report.Plot;
import tech.tablesaw.api.Table;

/** Reports that use every part of the page. */
final class Samples {
    /** Text that means something to HTML, Markdown, LaTeX or XML. */
    static final String AWKWARD =
            "[x](javascript:alert(1)) <script>alert(1)</script> \"&' \\input{a} 5% $x_1^2$ #~| é ж 日本 \uD83D\uDE00 \u0007\uFFFF -- ```";

    private Samples() {}

    static Figure sweep() {
        double[] users = {1, 2, 4, 8, 16, 32};
        Plot plot = Plot.xy("Throughput levels off at 8 requests at once", "requests at once", "throughput (tokens/s)")
                .logX();
        for (int slots : new int[] {1, 4, 8}) {
            double[] rate = IntStream.range(0, 6)
                    .mapToDouble(i -> 90 * Math.pow(Math.min(users[i], slots), 0.8) + i)
                    .toArray();
            plot.curve("--slots " + slots, users, rate, times(rate, 0.93), times(rate, 1.07));
        }
        return plot.mark("the knee: 478 tokens/s", 8, 478)
                .level("the claim", 400)
                .figure("sweep", "Whiskers are 95% intervals.");
    }

    static Figure strip() {
        Random random = new Random(1);
        double[] many = IntStream.range(0, 200)
                .mapToDouble(_ -> 40 * Math.exp(0.4 * random.nextGaussian()))
                .toArray();
        return Plot.rows("The class spans a factor of nine", "rate (tokens/s)", List.of("200 laptops", "--slots 4"))
                .strip("", 0, many)
                .tick("median", 0, 40)
                .note(0, "median 40")
                .band("margin", 1, 50, 80)
                .whisker("--slots 4", 1, 55, 70)
                .dot("--slots 4", 1, 62)
                .rule("published", 65)
                .figure("class", "One mark for each student.");
    }

    static Table table(String text) {
        return Columns.of("points", List.of(1, 2))
                .text("name", _ -> text)
                .number("median_ttft_ms", n -> 6.2 * n)
                .number("output_throughput", n -> -1234.56 * n)
                .number("busy", n -> 0.31011 * n)
                .number("usd_per_million", n -> 1.2351 * n)
                .number("p99_tpot_ms", _ -> Double.NaN)
                .number("mean_power_w", n -> 117 * n)
                .table();
    }

    /** A report with this text wherever a file's own words can appear. */
    static Report report(String text) {
        Figure named = Plot.rows(text, text, List.of(text))
                .dot(text + " 2", 0, 1)
                .note(0, text)
                .rule(text, 2)
                .figure("named", text);
        Figure curve = Plot.xy(text, text, text)
                .curve(text, new double[] {1, 2}, new double[] {3, 4})
                .mark(text, 1, 3)
                .figure("curve", text);
        return new Report(
                FirstScreen.titled(text)
                        .line("Claimed", "A median of 6.2 ms. " + text)
                        .line("By", text, "https://example.org/post?a=1&b=2")
                        .line("Also by", text, "javascript:alert(1)")
                        .verdict(FirstScreen.Tone.GOOD, "It holds", "The median is the same. " + text)
                        .know(text)
                        .command("repro audit " + text),
                List.of(
                        Section.of("The figures").figures(List.of(sweep(), strip(), named, curve)),
                        Section.of("The numbers")
                                .table(TableView.of(table(text)).caption(text)),
                        Section.ofFindings(
                                "Notes",
                                List.of(
                                        new Finding("note", Severity.NOTE, "A note", text + " too"),
                                        new Finding("mild", Severity.WARNING, "A mild fault", text),
                                        new Finding("grave", Severity.SERIOUS, "A grave fault", text)))),
                List.of(),
                List.of(table(text)));
    }

    private static double[] times(double[] values, double factor) {
        return Arrays.stream(values).map(value -> value * factor).toArray();
    }
}
