package repro.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Disk;
import repro.cli.Catalog;
import repro.model.Models;
import repro.suite.PublishedSetup;

class RecipeTest {
    private static final PublishedSetup QWEN = Catalog.suite("qwen-b70").setup();
    private static final EngineSpec RECORDS = EngineSpec.recipe("vllm", QWEN.fact("model"), List.of())
            .withTuning(QWEN.tuning())
            .withColdCache()
            .withSlots(1);

    @Test
    void onArcVllmGetsTheRecordsFlags() {
        assertThat(RECORDS.preview("xpu"))
                .contains(
                        "VLLM_TARGET_DEVICE=xpu",
                        "ZE_AFFINITY_MASK=0,1",
                        "--tensor-parallel-size 2",
                        "--max-num-seqs 1",
                        "--no-enable-prefix-caching",
                        "--enable-prompt-tokens-details",
                        "--revision f5750c90",
                        "'{\"method\":\"qwen3_next_mtp\",\"num_speculative_tokens\":3}'");
    }

    @Test
    void onNvidiaItGetsNoneOfArcs() {
        assertThat(RECORDS.preview("cuda")).contains("qwen3_next_mtp").doesNotContain("xpu", "ZE_", "tensor-parallel");
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "sglang", "llama.cpp"})
    void noFlagTakesAnEngineOffLoopback(String name) {
        assertThat(EngineSpec.recipe(name, "a/b", List.of("--host", "0.0.0.0")).preview("cpu"))
                .endsWith("--host 127.0.0.1 --port PORT");
    }

    @ParameterizedTest
    @CsvSource({"vllm, --tensor-parallel-size 8 --mine", "sglang, --tp-size 8 --mine"})
    void aModelIsSplitOverCardsAheadOfTheUsersFlags(String name, String flags) {
        assertThat(EngineSpec.recipe(name, "a/b", List.of("--mine")).withTensorParallel(8))
                .hasValueSatisfying(spec -> assertThat(spec.preview("cuda")).contains(flags));
    }

    @Test
    void sglangGetsTheCpusSettingsOnlyOnTheCpu() {
        EngineSpec sglang = EngineSpec.recipe("sglang", "a/b", List.of());
        assertThat(List.of(
                        sglang.preview("cpu"),
                        sglang.withMoreFlags(List.of("--device=cpu")).preview("cuda")))
                .allMatch(command -> command.contains("SGLANG_USE_CPU_ENGINE=1") && command.contains("torch_native"));
        assertThat(List.of(
                        sglang.preview("cuda"),
                        sglang.withMoreFlags(List.of("--device", "npu")).preview("cpu")))
                .noneMatch(command -> command.matches("(?i).*(cpu|torch_native|8192).*"));
    }

    @Test
    void anEngineThatCannotBeSplitSaysSo() {
        assertThat(EngineSpec.recipe("ollama", "a", List.of()).withTensorParallel(8))
                .isEmpty();
        assertThat(EngineSpec.command("serve {port}", "a").withTensorParallel(8))
                .isEmpty();
    }

    @Test
    void aModelsNameStaysOneWord() {
        assertThat(Recipe.named("vllm")
                        .tuning(EngineSpec.recipe("vllm", "a b; {port}", List.of()), "cuda", "w", "1")
                        .args())
                .contains("a b; {port}");
    }

    @Test
    void aPlanShowsTheFileThatTheEngineWillBeGiven() {
        assertThat(EngineSpec.recipe("llama.cpp", "a/b/c.gguf", List.of()).preview("cpu"))
                .contains(Disk.cache().resolve("models/a--b/main/c.gguf").toString());
        assertThat(EngineSpec.recipe("ollama", Models.small(), List.of()).preview("cpu"))
                .contains("OLLAMA_MODELS=");
    }
}
