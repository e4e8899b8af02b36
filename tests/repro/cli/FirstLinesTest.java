package repro.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;
import repro.workload.CommandWords;

/** Each command gives its answer in the first five lines of a terminal. */
class FirstLinesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
sweep  | The knee is at one at a time; 23.72 tokens/s; 322.3 ms; what saturates is not known
search | The server sustains 4 requests a second; its queue kept growing
rerun  | Inconclusive; 20% faster (7.3 to 34%); time per output token; Only vouched for: GPU, engine
vary   | partly faster and partly slower; 2.8 times as slow (2.7 to 3.0); 1.8 times as fast
""")
    void aRunOpensWithItsFinding(String run, String parts) throws IOException {
        for (String name : List.of("run.json", "journal.jsonl")) {
            Files.copy(Path.of("tests/fixtures/format-1", run, name), folder.resolve(name));
        }
        Cli resumed = Cli.run("resume", folder);
        assertThat(opening(resumed)).contains(parts.split("; "));
        assertThat(resumed.out()).doesNotContain("measurement is valid", "no mismatch", "own share");
    }

    @Test
    void anAuditOpensWithWhatCannotBeAndLeadsOnToTheArithmetic() {
        Cli audit = audit("Llama 3 70B in FP16 generates 95 tok/s on one RTX 4090.");
        assertThat(opening(audit)).contains("faster than plain decoding can be", "13 times the limit of 7.252");
        Cli next = Cli.run(nextStep(audit), "--out", folder.resolve("next")).exits(0);
        assertThat(opening(next)).contains("It does not fit", "cannot pass 7.252");
        assertThat(next.out()).containsOnlyOnce("not fit");
    }

    @Test
    void orElseWithHowNearTheLimitItIsAndLeadsOnToARerun() {
        Cli audit = audit(
                "GPU,Model,Quant,test,t/s\nRTX 4090,Llama-3-8B,Q4_K_M,pp512,3000\nRTX 4090,Llama-3-8B,Q4_K_M,tg128,125\n");
        assertThat(opening(audit)).contains("It reaches up to 57% of the most");
        assertThat(nextStep(audit))
                .startsWith("rerun", folder.resolve("page.csv").toString())
                .endsWith("--dry-run");
    }

    @Test
    void aRerunPassesOverARowThatItCannotTime() {
        audit("Model,Prefill (tok/s),Decode (tok/s)\nsmall,3000,\nsmall,,125\n");
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            List<Object> rerun = List.of(
                    "rerun",
                    folder.resolve("page.csv"),
                    "--url",
                    server.url(),
                    "--tokenizer",
                    "tests/fixtures/workloads/tiny-tokenizer",
                    "--dry-run");
            assertThat(Cli.run(rerun).exits(0).out()).contains("one at a time");
            Cli.run(rerun, "--point", 1).refuses("cannot time");
        }
    }

    @Test
    void noStepIsOfferedThatCouldOnlyBeRefused() {
        assertThat(audit("Model,GPU,RTF\nF5-TTS,L20,0.04\n").out()).doesNotContain("repro rerun");
    }

    @Test
    void aRunThatFailedIsNotSaidToBeUntrue() {
        Path failed = Given.file(folder.resolve("failed.json"), """
{"backend": "vllm", "model_id": "m", "num_prompts": 8, "duration": 1.0, "completed": 0, "total_input_tokens": 0,
 "total_output_tokens": 0, "request_throughput": 0.0, "output_throughput": 0.0, "total_token_throughput": 0.0}""");
        assertThat(opening(
                        Cli.run("audit", failed, "tests/fixtures/format-1/claim.yaml", "--out", folder.resolve("out"))
                                .exits(3)))
                .contains("failed.json: The run is invalid")
                .doesNotContain("cannot be true");
    }

    @Test
    void theReadmeShowsWhatItsFirstCommandPrints() {
        Matcher shown = Pattern.compile("(?s)echo '(.*?)' .*?```text\n(.*?)[.]{3}\n```")
                .matcher(Given.text(Path.of("README.md")));
        assertThat(shown.find()).isTrue();
        assertThat(audit(shown.group(1)).out()).startsWith(shown.group(2));
    }

    @Test
    void aFileThatContradictsItselfIsNamedBeforeAnyVerdict() {
        Path honest = Given.file(
                folder.resolve("honest.json"),
                Given.text(Path.of("tests/fixtures/peers/vllm.jsonl"))
                        .lines()
                        .findFirst()
                        .orElseThrow());
        Path forged = Given.edited(
                honest, folder.resolve("forged.json"), root -> root.put("output_throughput", 999.123456789));
        assertThat(opening(Cli.run("compare", honest, forged, "--out", folder.resolve("pair"))
                        .exits(1)))
                .contains("contradicted by its own data", "output_throughput");
        assertThat(opening(Cli.run("audit", honest, forged, "--out", folder.resolve("table"))
                        .exits(1)))
                .contains("1 of them has a serious fault. forged.json");
        assertThat(opening(Cli.run("audit", forged, "--out", folder.resolve("alone"))
                        .exits(1)))
                .contains("it says 999.1,");
        Cli.run("audit", folder.resolve("alone/report.html")).refuses("is a report of repro");
    }

    @Test
    void aShareOfTheLimitSaysWhenItAllowsAnyNumberOfStreams() {
        assertThat(opening(audit("GPU,Model,Quant,Total output throughput (tok/s)\nRTX 4090,Llama-3-8B,Q4_K_M,125\n")))
                .contains("with any number of requests at once");
    }

    private Cli audit(String page) {
        return Cli.run("audit", Given.file(folder.resolve("page.csv"), page), "--out", folder.resolve("out"))
                .exits(0);
    }

    private static List<String> nextStep(Cli audit) {
        return CommandWords.split(audit.out()
                .lines()
                .filter(line -> line.startsWith("  repro "))
                .findFirst()
                .orElseThrow()
                .substring("  repro ".length()));
    }

    private static String opening(Cli run) {
        return run.out().lines().limit(5).collect(joining(" "));
    }
}
