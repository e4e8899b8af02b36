package repro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Node;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.Recipe;
import repro.gpu.Telemetry;
import repro.model.Models;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** The suites on real engines with the small model. Each engine that is on the PATH is tried. */
@Tag("installed")
class RealEnginesTest {
    @TempDir
    Path folder;

    @Test
    void ollamaRunsQwenAndWhatItCannotShowIsNamed() {
        assertThat(qwen("ollama").findings()).contains("timed by chunk", "cache may have been warm");
        assertThat(firstAnswer("ollama")).containsIgnoringCase("bicycle");
    }

    @Tag("large-engine")
    @ParameterizedTest
    @ValueSource(strings = {"llama.cpp", "vllm", "sglang"})
    void theOthersPassQwensGateAndWriteWhatTheBuiltInEngineDoes(String engine) {
        assertThat(qwen(engine).json().get("gate_passed").flag()).isTrue();
        qwen("builtin");
        // Greedy text is the same until rounding parts them. vLLM reads the weights that our GGUF was made from.
        assertThat(firstAnswer(engine)).startsWith(firstAnswer("builtin").substring(0, 30));
    }

    @Tag("large-engine")
    @ParameterizedTest
    @ValueSource(strings = {"builtin", "ollama", "llama.cpp", "vllm", "sglang"})
    void eachRunsTheLoadPatterns(String engine) {
        assumeTrue(Recipe.named(engine).installed(), engine + " is not installed");
        Cli.run("vllm-load", "--engine", engine, "--model", Models.small(), "--quick", "--out", folder)
                .exits(0);
        assertThat(Given.json(folder.resolve("record.json"))
                        .get("patterns")
                        .members()
                        .values())
                .hasSize(5)
                .allMatch(pattern -> pattern.at("/runs/0/n_completed").integer() >= 10);
    }

    @Tag("large-engine")
    @Test
    void nonsenseDoesNotWinAgainstVllm() {
        assumeTrue(Recipe.named("vllm").installed(), "vllm is not installed");
        EngineSpec spec = EngineSpec.recipe("vllm", Models.small(), List.of());
        try (Engine vllm = Engine.start(
                        spec, Telemetry.find().device(), folder.resolve("vllm.log"), "real-engines-test", 900);
                ScriptedServer cheat = new ScriptedServer(call -> call.tokens(
                        call.maxTokens(),
                        0,
                        " " + Long.toString(call.body().toString().hashCode(), 36),
                        0))) {
            Node honest =
                    race(vllm, vllm.endpoint().toString(), "honest").exits(0).json();
            assertThat(honest.get("quality").text()).isEqualTo("quality passed");
            Node nonsense = race(vllm, cheat.url(), "nonsense").exits(1).json();
            assertThat(nonsense.get("speed_score").number()).isPositive();
            assertThat(nonsense.get("score").present()).isFalse();
            System.out.println("vLLM against itself: " + honest.get("score").number() + "; nonsense, on speed alone: "
                    + nonsense.get("speed_score").number());
        }
    }

    private Cli race(Engine baseline, String candidate, String name) {
        return Cli.run(
                "pareton",
                "--baseline-url",
                baseline.endpoint(),
                "--candidate-url",
                candidate,
                "--quick",
                "--json",
                "--out",
                folder.resolve(name));
    }

    private Cli qwen(String engine) {
        assumeTrue(Recipe.named(engine).installed(), engine + " is not installed");
        Path prompts = Given.file(
                folder.resolve("prompts.json"), "[\"Explain how a bicycle works.\", \"Describe a year in a forest.\"]");
        return Cli.run(
                        "qwen-b70",
                        "--engine",
                        engine,
                        "--model",
                        Models.small(),
                        "--quick",
                        "--prompts",
                        prompts,
                        "--json",
                        "--out",
                        folder.resolve(engine))
                .exits(0);
    }

    private String firstAnswer(String engine) {
        return Given.json(folder.resolve(engine + "/record.json"))
                .at("/rows/0/text")
                .text();
    }
}
