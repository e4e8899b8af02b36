package repro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    void ollamaRunsQwenAndWritesWhatTheBuiltInEngineDoes() {
        assertThat(qwen("ollama").findings()).contains("timed by chunk", "cache may have been warm");
    }

    @Tag("large-engine")
    @ParameterizedTest
    @ValueSource(strings = {"llama.cpp", "vllm", "sglang"})
    void theOthersRunQwenAndPassItsGate(String engine) {
        assertThat(qwen(engine).json().get("gate_passed").flag()).isTrue();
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

    /** Greedy text is the same on every engine until rounding parts them. vLLM reads the weights that our GGUF was made from. */
    private Cli qwen(String engine) {
        assumeTrue(Recipe.named(engine).installed(), engine + " is not installed");
        Path prompts = Given.file(
                folder.resolve("prompts.json"), "[\"Explain how a bicycle works.\", \"Describe a year in a forest.\"]");
        Map<String, Cli> runs = new HashMap<>();
        for (String name : List.of(engine, "builtin")) {
            runs.put(
                    name,
                    Cli.run(
                                    "qwen-b70",
                                    "--engine",
                                    name,
                                    "--model",
                                    Models.small(),
                                    "--quick",
                                    "--prompts",
                                    prompts,
                                    "--json",
                                    "--out",
                                    folder.resolve(name))
                            .exits(0));
        }
        assertThat(Given.json(folder.resolve(engine + "/record.json"))
                        .at("/rows/0/text")
                        .text())
                .startsWith(Given.json(folder.resolve("builtin/record.json"))
                        .at("/rows/0/text")
                        .text()
                        .substring(0, 30));
        return runs.get(engine);
    }
}
