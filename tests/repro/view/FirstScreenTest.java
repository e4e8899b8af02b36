package repro.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;

/** What stands above a report's first heading. The four published records are in the golden files. */
class FirstScreenTest {
    @TempDir
    Path folder;

    @Test
    void aMismatchOverrulesWhatTheSuiteWouldSay() {
        Path edited = Given.edited(
                Given.QWEN, folder.resolve("edited.json"), root -> Given.set(root, "/rows/3/tok_s_wall_full", 99));
        Cli.run("audit", edited, "--out", out()).exits(1);
        assertThat(top())
                .contains("It does not agree with itself", "/rows/3/tok_s_wall_full", "/edited.json\n")
                .doesNotContain("It holds");
    }

    @Test
    void aRunOnOtherHardwareOpensWithWhatWasMeasuredAndHasNoInterval() throws IOException {
        Node json = resume("qwen-b70");
        assertThat(top())
                .containsSubsequence("Measured:", "Claimed:", "Not comparable", "repro qwen-b70")
                .doesNotContain("ratio", "resume");
        assertThat(json.get("answer").text()).doesNotContain("ratio");
        assertThat(json.get("ratios").list())
                .isNotEmpty()
                .noneMatch(ratio -> ratio.get("low").present());
    }

    @Test
    void aVoidRoundIsTheFirstThingSaid() throws IOException {
        resume("pareton");
        assertThat(top()).contains("- **Measured:** The round is void");
    }

    @Test
    void aComparisonNamesItsSidesAndWhatChanged() {
        Path before = Given.edited(Given.LOAD, folder.resolve("old/record.json"), _ -> {});
        Path after = Given.edited(
                Given.LOAD, folder.resolve("new/record.json"), root -> Given.set(root, "/meta/vllm_version", "0.25.0"));
        Cli.run("compare", before, after, "--out", out()).exits(0);
        assertThat(top())
                .startsWith("# Does vllm 0.25.0 give the same result as vllm 0.24.0?")
                .contains("from vllm 0.24.0 to vllm 0.25.0", "Reproduced within");
        assertThat(Given.text(out().resolve("tables/comparison.csv"))).startsWith("quantity,A,B,ratio");
    }

    @Test
    void thePriceOfThePublishedMachineCanBeChanged() {
        Node json = Cli.run("vllm-load", "--price", "4", "--json", "--out", out())
                .exits(0)
                .json();
        assertThat(json.at("/patterns/poisson_0.05/usd_per_million_tokens").number())
                .isBetween(168.0, 168.1);
        assertThat(top()).contains("At \\$4.00 an hour", "\\$2.47", "68 times", "repro vllm-load --price 4\n");
        assertThat(Cli.run("vllm-load", "--price", "0", "--out", out()).exits(2).err())
                .contains("--price should be");
        assertThat(Cli.run("vllm-load", "--window", "5", "--out", out())
                        .exits(2)
                        .err())
                .contains("add --live");
    }

    private Node resume(String suite) throws IOException {
        Files.createDirectories(out());
        for (String name : List.of("run.json", "journal.jsonl")) {
            Files.copy(Path.of("tests/fixtures/format-1", suite, name), out().resolve(name));
        }
        return Cli.run("resume", out(), "--json").exits(0).json();
    }

    private Path out() {
        return folder.resolve("out");
    }

    /** Without the links to the glossary. */
    private String top() {
        return Given.text(out().resolve("report.md"))
                .split("\n## ", 2)[0]
                .replaceAll("\\[([^\\]]*)]\\(#glossary\\)", "$1");
    }
}
