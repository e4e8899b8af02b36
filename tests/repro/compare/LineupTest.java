package repro.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static repro.compare.Summaries.H100;
import static repro.compare.Summaries.failing;
import static repro.compare.Summaries.point;
import static repro.compare.Summaries.save;
import static repro.compare.Summaries.steady;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.report.Figure;
import repro.result.Setup;
import repro.study.Outcome;
import repro.testing.Cli;
import repro.testing.Given;
import tech.tablesaw.api.Table;

class LineupTest {
    @TempDir
    Path folder;

    @Test
    void threeSweepsInTwoFormatsGiveATableAndCurvesForEachMetric() {
        Path claim = Given.file(folder.resolve("post.yaml"), """
                points:
                  - {max_concurrency: 1, output_throughput: 100}
                  - {max_concurrency: 4, output_throughput: 102}
                """);
        Path out = folder.resolve("out");
        Outcome outcome = Repro.run(
                "compare",
                sweep("one", 1, 100).toString(),
                sweep("four", 4, 340).toString(),
                claim.toString(),
                "--names",
                "one,four,the post",
                "--metrics",
                "throughput",
                "--out",
                out.toString());
        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.json().get("runs"))
                .map(run -> run.get("name").asText() + ": " + run.get("verdict").asText())
                .containsExactly("one: null", "four: not-reproduced", "the post: reproduced");
        assertThat(outcome.json().at("/differences/0/fact").asText()).isEqualTo("engine flags");
        assertThat(outcome.ratios().columnNames()).containsExactly("quantity", "one", "four", "the post");
        assertThat(outcome.ratios().doubleColumn("four").asDoubleArray())
                .containsExactly(new double[] {100, 340}, within(0.01));
        assertThat(Given.text(out.resolve("figures/by-output-throughput.svg")))
                .contains("requests at once", ">the post<");
        assertThat(Given.text(out.resolve("tables/by-output-throughput.tex"))).contains("\\toprule", "3.4", "the post");
    }

    @Test
    void anIntervalIsStudentsOnTheLogarithms() {
        Table table =
                Repro.compare(one("a", H100, 90, 100, 110), one("b", H100, 200)).table("by-output-throughput");
        // The logarithms deviate by 0.10038, and t is 4.3027 with two degrees of freedom.
        double factor = Math.exp(4.3027 * 0.10038 / Math.sqrt(3));
        assertThat(table.doubleColumn("low").get(0)).isCloseTo(Math.cbrt(90 * 100 * 110) / factor, within(0.01));
        assertThat(table.doubleColumn("high").get(0)).isCloseTo(Math.cbrt(90 * 100 * 110) * factor, within(0.01));
        assertThat(table.doubleColumn("low").isMissing(1)).isTrue();
        assertThat(table.doubleColumn("ratio").get(1)).isCloseTo(2.007, within(0.001));
    }

    @Test
    void resultsAreNamedByWhatDiffersOrElseByTheirFiles() {
        assertThat(Repro.compare(sweep("a", 1, 1), sweep("b", 4, 1), sweep("c", 8, 1))
                        .names())
                .containsExactly("--slots 1", "--slots 4", "--slots 8");
        Repro.compare(sweep("a", 1, 1), sweep("b", 4, 1), sweep("c", 8, 1))
                .withMetrics("ttft")
                .write(folder.resolve("out"));
        assertThat(Given.text(folder.resolve("out/tables/comparison.csv")))
                .as("a spreadsheet would take a flag for a formula")
                .startsWith("quantity,'--slots 1,'--slots 4,'--slots 8");
        assertThat(Repro.compare(one("a", H100.stated("engine flags", "none"), 1), sweep("b", 4, 1))
                        .names())
                .containsExactly("default flags", "--threads 2 --slots 4");
        Setup other = H100.stated("gpu", "A100");
        assertThat(Repro.compare(
                                one("a", H100.stated("engine", "vllm"), 1),
                                one("b", other.stated("engine", "vllm"), 1),
                                one("c", other.stated("engine", "sglang"), 1))
                        .names())
                .containsExactly("vllm, NVIDIA H100", "vllm, A100", "sglang, A100");
        assertThat(Repro.compare(one("x/summary", H100, 1), one("y/summary", H100, 1))
                        .names())
                .containsExactly("x", "y");
        assertThat(Repro.compare(one("a", H100, 1), one("a", H100, 1)).names()).containsExactly("A", "B");
    }

    @Test
    void twoResultsKeepTheColumnsAAndBUnlessTheyAreNamed() {
        Path out = folder.resolve("out");
        List<Object> command =
                List.of("compare", one("a", H100, 99, 100), one("b", H100, 99, 100), "--out", out, "--json");
        assertThat(Cli.run(command).exits(0).json().get("runs").exists()).isFalse();
        assertThat(Given.text(out.resolve("tables/comparison.csv"))).startsWith("quantity,A,B,ratio,");
        assertThat(Given.text(out.resolve("tables/setup.csv"))).startsWith("fact,A,B,status");
        Cli.run(command, "--names", "B,new").exits(0);
        assertThat(Given.text(out.resolve("tables/comparison.csv"))).startsWith("quantity,B,new,ratio,");
        assertThat(Given.text(out.resolve("tables/setup.csv"))).startsWith("fact,B,new,status");
        Cli.run(command, "--names", "a").refuses("1 name for 2 results");
        Cli.run(command, "--names", "a,A").refuses("must differ");
    }

    @Test
    void anInvalidResultIsLeftOutAndOtherHardwareGetsNoVerdict() {
        Lineup lineup = Repro.compare(
                        one("a", H100, 99, 100),
                        one("b", H100.stated("gpu", "A100"), 49, 50),
                        save(folder.resolve("c.json"), failing(steady(H100, 1, 900), 100)))
                .withNames("a", "b", "c");
        assertThat(List.of("b", "c")).map(lineup::verdict).containsExactly("not-comparable", "invalid");
        assertThat(lineup.table("by-output-throughput").stringColumn("name").asList())
                .containsExactly("a", "b");
        assertThat(lineup.withSameSetup().verdict("b")).isEqualTo("not-reproduced");
    }

    @Test
    void aSuiteIsShownByItsOwnHeadlines() {
        Path stored = Path.of("tests/fixtures/format-1/qwen-b70");
        assertThat(Repro.compare(Given.QWEN, stored, stored.resolve("record.json"))
                        .figures())
                .map(Figure::name)
                .startsWith("by-decode-rate", "by-time-to-first-token");
    }

    private Path sweep(String name, int slots, double atFour) {
        Setup setup = H100.stated(Setup.ENGINE_FLAGS, "--threads 2 --slots " + slots);
        return save(folder.resolve(name + ".json"), steady(setup, 1, 100), steady(setup, 4, atFour));
    }

    private Path one(String name, Setup setup, double... throughputs) {
        return save(folder.resolve(name + ".json"), point(setup, 1, throughputs));
    }
}
