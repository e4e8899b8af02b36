package repro.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.base.Failure;
import repro.limit.facts.ModelFiles;
import repro.limit.facts.ModelShape;
import repro.testing.Cli;
import repro.testing.Given;

/** A model's own files are better than the table. */
class ModelFilesTest {
    @TempDir
    Path folder;

    @Test
    void aConfigShowsExpertsThatTheNameHides() {
        Given.file(folder.resolve("Llama-3.1-70B/config.json"), """
                {"hidden_size": 2048, "num_hidden_layers": 48, "num_attention_heads": 32, "num_key_value_heads": 4, "head_dim": 128,
                 "intermediate_size": 6144, "moe_intermediate_size": 768, "num_experts": 128, "num_experts_per_tok": 8,
                 "vocab_size": 151936, "sliding_window": null, "torch_dtype": "bfloat16"}""");
        String model = folder.resolve("Llama-3.1-70B").toString();
        ModelShape shape = ModelFiles.read(model).orElseThrow();
        assertThat(shape.parameters()).isCloseTo(30.53e9, withinPercentage(0.1));
        assertThat(shape.cacheAt(1)).isEqualTo(48 * 2 * 4 * 128 * 2);
        assertThat(Repro.expect("H100 SXM", model, "").limitTokS())
                .isCloseTo(3350 / (2 * 3.042), withinPercentage(0.1));
    }

    @Test
    void aConfigWithLayersThatCannotBeCountedIsNotGuessedAt() {
        Path config = Given.file(folder.resolve("config.json"), """
                {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8, "vocab_size": 9, "ssm_state_size": 4}""");
        assertThat(ModelFiles.read(config.toString())).isEmpty();
    }

    @Test
    void aGgufHeaderGivesWhatATokenReads() throws IOException {
        ModelShape shape = ModelFiles.read(gguf().toString()).orElseThrow();
        assertThat(shape.parameters()).isEqualTo(64 * (2 * 100 + 64 + 800));
        assertThat(shape.active()).isEqualTo(64 * (100 + 64 + 800 / 4));
        assertThat(shape.bytes()).isCloseTo(2 * shape.parameters(), withinPercentage(0.1));
        assertThat(shape.cacheAt(10)).isEqualTo(10 * 2 * 2 * 16 * 2);
    }

    @Test
    void aGgufThatIsCutAnywhereInItsHeaderOrItsEarlierTensorsIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(gguf());
        for (int length : List.of(0, 3, 20, 100, 300, 5000)) {
            Path cut = Files.write(folder.resolve("cut.gguf"), Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> ModelFiles.read(cut.toString()))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("cut.gguf");
        }
    }

    @Test
    void aPathThatAFileNamesIsNotRead() throws IOException {
        Path model = gguf();
        Path claim = Given.file(
                folder.resolve("claim.yaml"),
                "setup: {gpu: H100, model: '" + model + "'}\npoints: [{max_concurrency: 1, output_throughput: 5}]");
        Path out = folder.resolve("out");
        assertThat(Cli.run("audit", claim, "--json", "--out", out)
                        .json()
                        .get("limit_tok_s")
                        .present())
                .isFalse();
        assertThat(Cli.run("audit", claim, "--model", model, "--json", "--out", out)
                        .json()
                        .get("limit_tok_s")
                        .present())
                .isTrue();
    }

    private Path gguf() throws IOException {
        Path file = folder.resolve("toy.gguf");
        Gguf.write(
                file,
                Map.of(
                        "general.architecture", "toy",
                        "toy.block_count", 1,
                        "toy.embedding_length", 64,
                        "toy.attention.head_count", 4,
                        "toy.attention.head_count_kv", new int[] {0, 2},
                        "toy.expert_count", 8,
                        "toy.expert_used_count", 2,
                        "tokenizer.ggml.tokens", new String[] {"a", "b"}),
                List.of(
                        tensor("token_embd", 100),
                        tensor("blk.0.attn_output", 64),
                        tensor("blk.0.ffn_up_exps", 800),
                        tensor("output", 100)));
        return file;
    }

    private static Gguf.Tensor tensor(String name, int rows) {
        return new Gguf.Tensor(name + ".weight", rows, 64, _ -> new float[64]);
    }
}
