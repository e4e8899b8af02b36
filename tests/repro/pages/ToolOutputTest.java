package repro.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.format.Texts;
import repro.testing.Cli;

/** The output of other tools, alone and on a page. The first four samples are from our own runs of them. */
class ToolOutputTest {
    private static final String OLLAMA = """
            total duration:       798.487521ms
            load duration:        436.113949ms
            prompt eval count:    14 token(s)
            prompt eval duration: 34.954279ms
            prompt eval rate:     400.52 tokens/s
            eval count:           32 token(s)
            eval duration:        314.164518ms
            eval rate:            101.86 tokens/s
            """;

    private static final String TIMINGS = """
            0.01.556.551 I common_perf_print:        load time =     191.90 ms
            0.01.556.553 I common_perf_print: prompt eval time =     158.03 ms /     6 tokens (   26.34 ms per token,    37.97 tokens per second)
            0.01.556.554 I common_perf_print:        eval time =     998.86 ms /    31 runs   (   32.22 ms per token,    31.04 tokens per second)
            0.01.556.555 I common_perf_print:       total time =    1163.06 ms /    37 tokens
            """;

    private static final String BATCHED = """
            |    PP |     TG |    B |   N_KV |   T_PP s | S_PP t/s |   T_TG s | S_TG t/s |      T s |    S t/s |
            |-------|--------|------|--------|----------|----------|----------|----------|----------|----------|
            |    32 |      8 |    2 |     80 |    0.199 |   321.23 |    0.188 |    85.11 |    0.387 |   206.60 |
            """;

    private static final String MLX = """
            ==========
            Prompt: 31 tokens, 11.721 tokens-per-sec
            Generation: 8 tokens, 8.250 tokens-per-sec
            Peak memory: 0.276 GB
            """;

    private static final String COMMAND =
            "vllm bench serve --model acme/small --random-input-len %d --random-output-len 16 --num-prompts 40\n";

    private Audits pages;

    @BeforeEach
    void inAFolder(@TempDir Path folder) {
        pages = new Audits(folder);
    }

    private static String fenced(String heading, String... blocks) {
        return "## " + heading + "\n\n```\n" + String.join("```\n\n```\n", blocks) + "```\n\n";
    }

    @Test
    void eachIsReadByItsOwnDefinitions() {
        assertThat(pages.speeds(OLLAMA)).containsExactly("decode 101.86, prefill 400.52");
        assertThat(pages.speeds(TIMINGS)).containsExactly("decode 31.04, prefill 37.97");
        assertThat(pages.speeds(BATCHED)).containsExactly("prefill 321.23, output 85.11, total 206.6");
        assertThat(pages.speeds(MLX)).containsExactly("decode 8.25, prefill 11.721");
    }

    @Test
    void anEditedFigureIsAMismatch() {
        for (String edited : List.of(
                OLLAMA.replace("101.86", "121.86"),
                TIMINGS.replace("31.04", "41.04"),
                BATCHED.replace("85.11", "95.11"))) {
            assertThat(pages.audit(edited)
                            .exits(1)
                            .json()
                            .at("/claims/mismatch")
                            .integer())
                    .isPositive();
        }
    }

    @Test
    void aHandMadeRowThatDoesNotAddUpIsOnlyQuestioned() {
        Cli audit = pages.audit("""
                | Engine | Output tokens | Time (s) | Throughput (tokens/s) |
                |---|---|---|---|
                | A | 1000 | 10.0 | 100.0 |
                | B | 1000 | 8.0 | 125.0 |
                | C | 1000 | 5.0 | 200.0 |
                | D | 1000 | 2.0 | 500.0 |
                | E | 1000 | 4.0 | 450.0 |
                """);
        assertThat(Audits.warnings(audit.exits(0))).containsExactly("warning row-does-not-add-up");
    }

    @Test
    void aPageWithSeveralGivesAllOfThem() {
        assertThat(pages.speeds(fenced("Ollama", OLLAMA) + fenced("vLLM", Texts.vllm(4, 200, 40)) + fenced("MLX", MLX)
                        + "## Cards\n\n" + Audits.CARDS))
                .containsExactly(
                        "output 80, total 400",
                        "decode 101.86, prefill 400.52",
                        "decode 8.25, prefill 11.721",
                        "decode 127.7",
                        "decode 111.7",
                        "decode 55.1");
    }

    @Test
    void aCommandBelongsToItsOwnSection() {
        Cli audit = pages.audit(
                fenced("Short prompts", Texts.vllm(4, 200, 40)) + fenced("Long prompts", COMMAND.formatted(4096)));
        assertThat(Audits.warnings(audit.exits(0))).isEmpty();
        assertThat(audit.json().at("/points/0/input_len").number()).isEqualTo(64);
    }

    @Test
    void tablesUnderDifferentHeadingsAreNoRepeatsAndAnExampleComesLast() {
        List<Node> points = pages.points(fenced("Example of the format", Texts.vllm(4, 900, 90))
                + fenced("FlashInfer", Texts.vllm(4, 200, 40))
                + fenced("Triton", Texts.vllm(4, 300, 50)));
        assertThat(points)
                .map(point -> point.get("label").text())
                .containsExactly("FlashInfer", "Triton", "Example of the format");
    }
}
