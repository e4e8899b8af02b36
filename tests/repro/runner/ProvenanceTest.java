package repro.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedEngine;
import repro.testing.ScriptedServer;

class ProvenanceTest {
    @TempDir
    Path folder;

    @Test
    void aLaunchedEngineIsRecordedWithItsMachineAndFlags() {
        Node setup = setup("--engine-cmd", ScriptedEngine.command());
        assertThat(setup.get("cpu").text()).isNotBlank().isNotEqualTo("unknown");
        assertThat(setup.get("cores").text())
                .isEqualTo("" + Runtime.getRuntime().availableProcessors());
        assertThat(setup.get("memory").text()).matches("[1-9]\\d* GiB");
        assertThat(setup.get("system").text()).startsWith(System.getProperty("os.name"));
        assertThat(setup.get("engine flags").text()).isEqualTo(ScriptedEngine.command());
    }

    @Test
    void aServerAtAUrlIsNotGivenTheClientsMachine() {
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            assertThat(setup("--url", server.url()).members()).containsOnlyKeys("gpu", "model", "engine");
        }
    }

    private Node setup(String... engine) {
        Path prompts = Given.file(folder.resolve("prompts.json"), "[\"Explain how a bicycle works.\"]");
        Cli.run("qwen-b70", List.of(engine), "--quick", "--prompts", prompts, "--out", folder.resolve("run"))
                .exits(0);
        return Given.json(folder.resolve("run/record.json")).at("/repro/setup");
    }
}
