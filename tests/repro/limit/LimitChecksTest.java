package repro.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static repro.limit.ExpectTest.ids;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.Repro;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Finding;
import repro.testing.Cli;
import repro.testing.Given;

/** The limit in other people's results. */
class LimitChecksTest {
    private static final String SMALL = "gpu: RTX 3090, model: Llama-3.1-8B, precision: FP16";

    @TempDir
    Path folder;

    /** One stream's limit for the small set-up is 62 tokens/s. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpu: RTX 4090, model: Llama-3.1-70B, precision: FP16 | max_concurrency: 1, output_throughput: 95 | beyond-the-limit does-not-fit
            gpu: 4090 node, model: Llama-3.1-70B, precision: FP16 | max_concurrency: 1, output_throughput: 95 | above-plain-decoding does-not-fit
            gpu: RTX 4090, model: Mystery-70B, precision: FP16   | max_concurrency: 1, output_throughput: 95 | above-plain-decoding does-not-fit
            gpu: RTX 4090, model: Llama-3.1-70B                  | max_concurrency: 1, output_throughput: 95 | above-plain-decoding
            gpu: RTX 4090, model: Qwen3.6-27B-int4-AutoRound, precision: fp16 | max_concurrency: 1, output_throughput: 54 | ''
            gpu: RTX 3090, model: Llama-3.1-8B                   | max_concurrency: 1, output_throughput: 9000 | beyond-the-limit
            gpu: RTX 3090, model: SmolLM2-135M, precision: Q4_0  | test: tg128, tokens_per_s: 15000 | above-plain-decoding
            SMALL | max_concurrency: 1, output_throughput: 50                  | ''
            SMALL | max_concurrency: 1, output_throughput: 9                   | far-below-expected
            gpu: RTX 3090, model: Llama-3.1-8B | max_concurrency: 1, output_throughput: 9 | far-below-expected
            gpu: RTX 3090, model: Llama-3.1-8B | max_concurrency: 1, output_throughput: 25 | ''
            SMALL | request_rate: 0.1, max_concurrency: 1, output_throughput: 9 | ''
            SMALL | max_concurrency: 1, output_throughput: 9, input_len: 30000, output_len: 30 | ''
            SMALL | max_concurrency: 64, output_throughput: 600, median_tpot_ms: 106 | ''
            SMALL | max_concurrency: 1, output_throughput: 550                 | above-plain-decoding
            SMALL | max_concurrency: 1, output_throughput: 700                 | beyond-the-limit
            SMALL | max_concurrency: 1, output_throughput: 700, input_len: 2000, output_len: 100 | above-plain-decoding
            SMALL | output_throughput: 3000                                    | ''
            SMALL | output_throughput: 55000                                   | beyond-the-limit
            SMALL | max_concurrency: 8, median_tpot_ms: 1                      | beyond-the-limit
            SMALL | input_len: 8000, median_ttft_ms: 20                        | above-plain-decoding
            SMALL | test: tg128, tokens_per_s: 66                              | above-plain-decoding
            SMALL | test: tg128, tokens_per_s: 100                             | beyond-the-limit
            SMALL | test: tg128 @ d100000, tokens_per_s: 50                    | above-plain-decoding
            SMALL | test: pp512, tokens_per_s: 5000                            | ''
            SMALL | test: pp512, tokens_per_s: 50000                           | beyond-the-limit
            SMALL, engine: vllm, engine_flags: --max-model-len 4096            | max_concurrency: 1, output_throughput: 100 | beyond-the-limit
            SMALL, engine: vllm, engine_flags: --config a.yaml                 | max_concurrency: 1, output_throughput: 100 | above-plain-decoding
            SMALL, engine: vllm, engine_flags: --speculative-config x          | max_concurrency: 1, output_throughput: 100 | above-plain-decoding
            SMALL, engine: vllm, engine_flags: --tensor-parallel-size 2        | max_concurrency: 1, output_throughput: 100 | ''
            SMALL, engine: vllm, engine_flags: --quantization fp8              | max_concurrency: 1, output_throughput: 100 | ''
            SMALL, engine: vllm, engine_flags: --quantization new              | max_concurrency: 1, output_throughput: 100 | ''
            SMALL, engine: llama.cpp, engine_flags: --special                  | max_concurrency: 1, output_throughput: 100 | beyond-the-limit
            SMALL, engine: llama.cpp, engine_flags: -ngl 0                     | test: tg128, tokens_per_s: 100 | limit-unknown
            SMALL, engine: llama.cpp, engine_flags: -ngl 2                     | test: tg128, tokens_per_s: 100 | above-plain-decoding
            SMALL | max_concurrency: 1, output_throughput: 50, mean_tpot_ms: 0.0001 | above-plain-decoding
            SMALL | max_concurrency: 1, median_e2el_ms: 100, output_len: 1000  | above-plain-decoding
            SMALL | max_concurrency: 1, request_throughput: 100, output_len: 1000 | above-plain-decoding
            SMALL | max_concurrency: 1, median_itl_ms: 0.1                     | above-plain-decoding
            gpu: RTX 4090, model: gpt-oss-20b-F16.gguf | max_concurrency: 1, output_throughput: 190 | ''
            SMALL, engine: llama.cpp, engine_flags: -ngl 10                    | max_concurrency: 1, output_throughput: 5 | ''
            model: Llama-3.1-8B                                                | max_concurrency: 1, output_throughput: 9000 | limit-unknown
            """)
    void onlyWhatNothingCouldExplainIsSerious(String setup, String point, String findings) {
        List<String> found = Repro.read(claim("c.yaml", setup.replace("SMALL", SMALL), point)).findings().stream()
                .map(Finding::id)
                .filter(id -> id.matches(".*-limit|above-plain-decoding|does-not-fit|far-below-expected|limit-unknown"))
                .toList();
        assertThat(String.join(" ", found)).isEqualTo(findings);
    }

    @Test
    void theMissingFlagIsNamedAndThenGivesTheLimit() {
        Path claim = claim("c.yaml", "model: Llama-3.1-8B, price: 0.36", "max_concurrency: 1, output_throughput: 50");
        Cli bare =
                Cli.run("audit", claim, "--json", "--out", folder.resolve("a")).exits(0);
        assertThat(bare.findings()).contains("--hardware", "cost $2.00").doesNotContain("--model");
        assertThat(bare.json().at("/points/0/limit_tok_s").present()).isFalse();

        Path out = folder.resolve("b");
        Node told = Cli.run("audit", claim, "--hardware", "3090", "--precision", "bf16", "--json", "--out", out)
                .exits(0)
                .json();
        assertThat(told.at("/points/0/share_of_limit").number()).isCloseTo(50 * 15.01 / 936, withinPercentage(0.1));
        assertThat(out.resolve("figures/limit.png")).exists();
        assertThat(Repro.read(out.resolve("claim.yaml"))
                        .table("limit")
                        .doubleColumn("limit_tok_s")
                        .get(0))
                .isEqualTo(told.at("/points/0/limit_tok_s").number());
    }

    @Test
    void aCardInAFilesMetadataMayBeOneOfEight() {
        String result =
                "{\"backend\":\"vllm\",\"model_id\":\"Llama-3.1-70B-FP8\",\"gpu\":\"%s\",\"max_concurrency\":1,\"request_rate\":\"inf\","
                        + "\"num_prompts\":10,\"completed\":10,\"duration\":2,\"total_input_tokens\":100,\"total_output_tokens\":1400,"
                        + "\"request_throughput\":5,\"output_throughput\":700}";
        assertThat(audit(Given.file(folder.resolve("a.json"), Fmt.of(result, "H100 SXM"))))
                .isEqualTo("above-plain-decoding");
        assertThat(audit(Given.file(folder.resolve("b.json"), Fmt.of(result, "1x H100 SXM"))))
                .isEqualTo("beyond-the-limit");
    }

    @Test
    void llamaBenchsOwnCountOfTheWeightsOutranksTheName() {
        String table = """
                | model | size | params | backend | ngl | test | t/s |
                | --- | ---: | ---: | --- | --: | ---: | ---: |
                | llama 7B Q4_0 | %s | CUDA | 99 | tg128 | %s ± 0.10 |
                """;
        Path plain = Given.file(folder.resolve("a.md"), Fmt.of(table, "3.56 GiB | 6.74 B", "500.00"));
        assertThat(audit(plain, "--hardware", "3090")).isEqualTo("beyond-the-limit");
        Path other = Given.file(folder.resolve("b.md"), Fmt.of(table, "1.00 GiB | 1.90 B", "500.00"));
        assertThat(audit(other, "--hardware", "3090")).isEmpty();
    }

    @Test
    void aClassSetsTheImpossibleApartAndAComparisonWarnsOfIt() {
        Path honest = claim("class/ann.yaml", SMALL, "max_concurrency: 1, output_throughput: 50");
        Path absurd = claim("class/bob.yaml", SMALL, "max_concurrency: 1, output_throughput: 55000");
        assertThat(Repro.classroom(folder.resolve("class"))
                        .table("apart")
                        .stringColumn("name")
                        .asList())
                .containsExactly("bob.yaml");
        assertThat(ids(Cli.run("compare", honest, absurd, "--json", "--out", folder.resolve("out"))
                        .json()))
                .isEqualTo("beyond-the-limit");
    }

    @Test
    void claimsInUnlikePrecisionsAreNotComparable() {
        String point = "max_concurrency: 1, output_throughput: 50";
        Path[] claims = {claim("a.yaml", SMALL, point), claim("b.yaml", SMALL.replace("FP16", "FP8"), point)};
        assertThat(Cli.run("compare", claims[0], claims[1], "--json", "--out", folder.resolve("out"))
                        .json()
                        .get("verdict")
                        .text())
                .isEqualTo("not-comparable");
    }

    @Test
    void noRowOfAPublicLeaderboardIsAccused() throws IOException {
        String points = Files.readAllLines(Given.outside("limits/leaderboard.csv")).stream()
                .skip(1)
                .map(line -> Fmt.of(
                        "- {max_concurrency: 1, output_throughput: %9$s, setup: {gpu: %2$s, model: %4$s, precision: '%5$s', engine: %6$s}}",
                        (Object[]) line.split(",", -1)))
                .collect(Collectors.joining("\n", "points:\n", "\n"));
        assertThat(Repro.read(Given.file(folder.resolve("all.yaml"), points))
                        .table("limit")
                        .stringColumn("finding")
                        .asList())
                .hasSize(331)
                .contains("above-plain-decoding")
                .doesNotContain("beyond-the-limit");
    }

    private String audit(Path file, String... flags) {
        return ids(Cli.run(Stream.concat(
                                Stream.of("audit", file, "--json", "--out", folder.resolve("out")), Stream.of(flags))
                        .toArray())
                .json());
    }

    private Path claim(String name, String setup, String point) {
        return Given.file(folder.resolve(name), "setup: {" + setup + "}\npoints:\n  - {" + point + "}\n");
    }
}
