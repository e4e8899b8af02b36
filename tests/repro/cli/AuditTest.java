package repro.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;

class AuditTest {
    private static final String RESULT =
            "{\"duration\": 10.0, \"completed\": 5, \"total_output_tokens\": 500, \"output_throughput\": 50.0}";

    @TempDir
    Path folder;

    private Path file(String name, String text) {
        return Given.file(folder.resolve(name), text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            We reached 95 tokens a second. | names no device that repro knows and no model
            <!DOCTYPE html><html> | it has no table, and no number with a unit
            version https://git-lfs.github.com/spec/v1 | a Git LFS pointer
            model,gpu,rate,ttft | it has no table
            {"completed": 5, "dura | JSON that is cut off at line 1
            {"results_ttft_s_mean": 0.2} | no number under a key such as
            {"name": "x"} | JSON of no tool that repro knows
            {"trials": 3} | it was read as tts-pilot
            """)
    void aFileThatCannotBeReadIsNamedWithAPointerToTheClaimFile(String text, String looks) {
        Cli run = Cli.run("audit", file("x", text), "--out", folder.resolve("out"));
        run.refuses(looks);
        assertThat(run.err()).contains("claim file").doesNotContain("Unexpected", "Unrecognized");
    }

    @Test
    void theFormatThatFitsBestReadsAFileAndFormatOverridesIt() {
        Path withASuitesKey = file("a", RESULT.replace("{", "{\"trials\": \"3\", "));
        assertThat(Repro.read(withASuitesKey).kind()).isEqualTo("vllm bench serve");
        Path sglang = file("b", RESULT.replace("{", "{\"total_output_tokens_retokenized\": 500, "));
        assertThat(Repro.read(sglang).kind()).startsWith("SGLang");
        Cli forced = Cli.run("audit", sglang, "--format", "vllm", "--json", "--out", folder.resolve("out"));
        assertThat(forced.exits(0).json().get("suite").text()).isEqualTo("vllm bench serve");
        Cli.run("audit", sglang, "--format", "vlm").refuses("unknown format 'vlm'");
        for (String other : List.of("guidellm", "aiperf", "inference-perf")) {
            Cli.run("audit", sglang, "--format", other).refuses("it was read as " + other);
        }
    }

    @Test
    void jsonIsReadInsideAFenceButAPartOfADamagedFileIsNot() {
        assertThat(Repro.read(file("a", "We got:\n\n```json\n" + RESULT + "\n```\n"))
                        .number("tokens_per_s"))
                .isEqualTo(50);
        Cli.run("audit", file("b", RESULT + "\n" + RESULT.substring(0, 30))).refuses("cut off at line 2");
    }

    @Test
    void aDashReadsStandardInput() {
        InputStream before = System.in;
        System.setIn(new ByteArrayInputStream(RESULT.getBytes(UTF_8)));
        try {
            Node json = Cli.run("audit", "-", "--json", "--out", folder.resolve("out"))
                    .exits(0)
                    .json();
            assertThat(json.get("tokens_per_s").number()).isEqualTo(50);
        } finally {
            System.setIn(before);
        }
    }

    @Test
    void severalFilesGiveARowEachAndABadOneStopsNoOther() {
        Path out = folder.resolve("out");
        List<Path> files = List.of(
                file("bad.txt", "prose"),
                file("good.json", RESULT),
                file("wrong.json", RESULT.replace("50.0", "60.0")));
        List<Node> rows = Cli.run("audit", files, "--json", "--out", out)
                .exits(2)
                .json()
                .get("files")
                .list();
        assertThat(rows.get(0).get("error").text()).contains("claim file");
        assertThat(rows.get(1).get("mismatches").texts()).isEmpty();
        assertThat(rows.get(2).get("mismatches").texts()).containsExactly("/output_throughput");
        assertThat(Path.of(rows.get(1).get("out").text(), "report.html")).exists();
        assertThat(Given.text(out.resolve("tables/files.csv"))).hasLineCount(4);
        assertThat(Cli.run("audit", files.subList(1, 3), "--out", out).exits(1).out())
                .contains("good.json", "wrong.json");
    }
}
