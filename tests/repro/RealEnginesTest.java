package repro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Node;
import repro.base.Programs;
import repro.cli.Main;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.Recipe;
import repro.engine.Sidecar;
import repro.gpu.Telemetry;
import repro.model.Models;
import repro.result.Request;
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
        quick(engine, "vllm-load", "--out", folder);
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

    @Tag("large-engine")
    @Test
    void sglangAnswersEveryRequestOfBenchAndStopsWithoutACrash() {
        Path run = folder.resolve("run");
        quick("sglang", "bench", "--num-prompts", 4, "--out", run);
        assertThat(Repro.read(run)
                        .result()
                        .points()
                        .getFirst()
                        .runs()
                        .getFirst()
                        .requests())
                .hasSize(4)
                .allMatch(Request::ok);
        assertThat(run.resolve("engine.log"))
                .content()
                .contains("Finished server process")
                .doesNotContain("SIGQUIT", "crashed");
    }

    @Tag("large-engine")
    @Test
    void sglangRacesOneSlotAgainstFourAndJudgesTheText() {
        Node race =
                quick("sglang", "pareton", "--max-tokens", 4, "--out", folder).json();
        assertThat(race.get("quality").text()).isEqualTo("quality passed");
        assertThat(race.get("score").number()).isFinite();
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
        Path prompts = Given.file(
                folder.resolve("prompts.json"), "[\"Explain how a bicycle works.\", \"Describe a year in a forest.\"]");
        return quick(engine, "qwen-b70", "--prompts", prompts, "--out", folder.resolve(engine));
    }

    private static Cli quick(String engine, Object... words) {
        assumeTrue(Recipe.named(engine).installed(), engine + " is not installed");
        Object[] args = {List.of(words), "--engine", engine, "--model", Models.small(), "--quick", "--json"};
        return (engine.equals("sglang") ? withOnlyLoopback(args) : Cli.run(args)).exits(0);
    }

    /** SGLang's scheduler listens on every interface, so it gets a network namespace. Nothing can be fetched in there. */
    private static Cli withOnlyLoopback(Object... args) {
        List<String> command = new ArrayList<>(
                List.of("unshare", "--map-root-user", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh"));
        assumeTrue(Programs.run(10, new ProcessBuilder(command)).ok(), "no network namespace can be made");
        Engine.prepare(EngineSpec.recipe("sglang", Models.small(), List.of()));
        new Sidecar("TokenizerMain").command();
        command.addAll(Cli.java(Main.class, args));
        return Cli.of(new ProcessBuilder(command));
    }

    private String firstAnswer(String engine) {
        return Given.json(folder.resolve(engine + "/record.json"))
                .at("/rows/0/text")
                .text();
    }
}
