package repro.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Clock;
import repro.base.Node;
import repro.cli.Main;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** Whole runs against servers that buffer, refuse, drop and limit. */
class ServerMannersTest {
    @TempDir
    Path folder;

    private List<Object> load(String url, String pattern) {
        return List.of(
                "vllm-load",
                "--url",
                url,
                "--pattern",
                pattern,
                "--seeds",
                1,
                "--window",
                0.2,
                "--json",
                "--out",
                folder.resolve("run"));
    }

    @Test
    void aBufferedStreamIsNamedAndGivesNoRate() {
        String token =
                "data: {\"choices\":[{\"delta\":{\"content\":\"a\"},\"token_ids\":[7],\"finish_reason\":\"length\"}]}\n\n";
        Path prompts = Given.file(folder.resolve("p.json"), "[{\"id\": \"a\", \"prompt\": \"Hello\"}]");
        try (ScriptedServer server = new ScriptedServer(call -> {
            Clock.sleep(0.25);
            call.send(200, "text/event-stream", token.repeat(128).getBytes(UTF_8));
        })) {
            Cli cli = Cli.run(
                    "qwen-b70",
                    "--url",
                    server.url(),
                    "--prompts",
                    prompts,
                    "--same-setup",
                    "--json",
                    "--out",
                    folder.resolve("run"));
            assertThat(cli.findings())
                    .contains("1 of 1 answers", "buffering")
                    .doesNotContainIgnoringCase("short answers");
            assertThat(cli.json().get("verdict").textOr("")).isNotIn("reproduced", "not-reproduced");
        }
        Node row = Given.json(folder.resolve("run/record.json")).at("/rows/0");
        assertThat(row.get("tok_s_1_100_after_ttft").present()).isFalse();
        assertThat(row.get("ttft_s").present()).isFalse();
    }

    @Test
    void aRefusedFieldIsDroppedAndEachMishapIsCounted() {
        AtomicInteger measured = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
            int n = call.warmUp() ? -1 : measured.getAndIncrement();
            if (!call.http().getRequestURI().getPath().equals("/v3/chat/completions")) {
                call.send(404, "text/plain", new byte[0]);
            } else if (call.body().has("ignore_eos")) {
                call.send(400, "text/plain", "unknown field".getBytes(UTF_8));
            } else if (n == 1) {
                call.send(429, "text/plain", new byte[0]);
            } else if (n != 0) {
                call.tokens(n == 2 ? 0 : 3, 0, "a", 0);
            }
        })) {
            assertThat(Cli.run(load(server.url(), "burst_6")).exits(3).err()).contains("404 for /v1/chat/completions");
            folder = folder.resolve("second");
            assertThat(Cli.run(load(server.url() + "/v3", "burst_6")).findings())
                    .contains(
                            "went without ignore_eos,",
                            "connection of 1 of 6 requests",
                            "1 of 6 requests with HTTP 429",
                            "2 of 6 requests failed");
            assertThat(server.posts.getLast().body().fieldNames())
                    .toIterable()
                    .contains("temperature", "return_token_ids");
        }
    }

    @Test
    void aServerThatRefusesEveryFormStopsTheRunAtTheWarmUp() {
        try (ScriptedServer server =
                new ScriptedServer(call -> call.send(400, "text/plain", "no chat template".getBytes(UTF_8)))) {
            assertThat(Cli.run(load(server.url(), "burst_6")).exits(3).err()).contains("warm-up", "no chat template");
            assertThat(server.posts).allMatch(ScriptedServer.Call::warmUp);
        }
    }

    @Test
    @Tag("slow")
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void theLimitOnOpenFilesIsEnoughOrIsNamed() {
        try (ScriptedServer server = new ScriptedServer(call -> call.tokens(2, 0, "a", 0))) {
            assertThat(limited(256, load(server.url(), "burst_300")).exits(2).err())
                    .contains("ulimit -n");
            assertThat(server.posts).isEmpty();
            folder = folder.resolve("second");
            limited(1024, load(server.url(), "burst_600"));
        }
        assertThat(Given.json(folder.resolve("run/record.json"))
                        .at("/patterns/burst_600/runs/0/n_completed")
                        .integer())
                .isEqualTo(600);
    }

    private static Cli limited(int openFiles, List<Object> args) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n " + openFiles + " && exec \"$@\"", "sh"));
        command.addAll(Cli.java(Main.class, args));
        return Cli.of(new ProcessBuilder(command));
    }
}
