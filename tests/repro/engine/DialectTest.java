package repro.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** What particular servers mean by what they say, or leave out. */
class DialectTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sglangsSilenceMeansNoCachedTokensOnlyIfItsReportIsOn(boolean reports) {
        Path prompts = Given.file(folder.resolve("prompts.json"), "[\"Explain how a bicycle works.\"]");
        try (ScriptedServer server = new ScriptedServer(call -> {
                    call.start(200, "text/event-stream");
                    call.event("{\"choices\":[{\"delta\":{\"content\":\"Hi\"},\"finish_reason\":\"stop\"}]}");
                    call.event(
                            "{\"choices\":[],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":1,\"prompt_tokens_details\":null}}");
                    call.event("[DONE]");
                })
                .page("/server_info", call -> call.json(Map.of("version", "0.5.19", "enable_cache_report", reports)))) {
            Cli cli = Cli.run(
                    "qwen-b70", "--url", server.url(), "--prompts", prompts, "--json", "--out", folder.resolve("run"));
            assertThat(cli.exits(0).findings().contains("cache may have been warm"))
                    .isEqualTo(!reports);
        }
    }

    @Test
    void aSpeechServerThatFailedToLoadIsNotWaitedFor() {
        try (ScriptedServer server = new ScriptedServer(_ -> {})
                .page(
                        "/api/state",
                        call -> call.json(Map.of("busy", false, "phase", "error", "error", "out of memory")))) {
            Cli cli = Cli.run("tts-pilot", "--url", server.url(), "--timeout", "20", "--out", folder);
            assertThat(cli.exits(3).err()).contains("failed to load", "out of memory");
        }
    }
}
