package repro.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Failure;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

/** We treat the hub, its cache and its variables as its own tools and the engines do. */
class HubTest {
    @TempDir
    Path folder;

    private final AtomicInteger requests = new AtomicInteger();

    /** Prints where a model's file is. */
    public static void main(String[] args) {
        try {
            System.out.println(Models.gguf(args[0]));
        } catch (Failure e) {
            System.out.println(e.getMessage());
        }
    }

    @ParameterizedTest
    @CsvSource({"401, '', 'gated, private or misspelt'", "403, hf_secret_token, does not let your token"})
    void aGatedModelGetsOneLineThatNamesTheToken(int status, String token, String cause) {
        assertThat(ask(status, Map.of("HF_TOKEN", token), "a/b/c.gguf"))
                .hasLineCount(1)
                .contains("a/b", cause, "HF_TOKEN", "HTTP " + status)
                .doesNotContain("hf_secret_token");
        assertThat(requests).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"})
    void offlineTheHubIsNotAsked(String variable) {
        assertThat(ask(200, Map.of(variable, "Yes"), "a/b/c.gguf"))
                .hasLineCount(1)
                .contains("c.gguf of a/b", variable);
        assertThat(requests).hasValue(0);
    }

    @Test
    void offlineTheHubsCacheServesTheRevisionAskedFor() {
        Given.file(folder.resolve("old/models--a--b/refs/main"), "1111");
        Path wanted = Given.file(folder.resolve("old/models--a--b/snapshots/1111/c.gguf"), "main");
        Given.file(folder.resolve("old/models--a--b/snapshots/2222/c.gguf"), "other");
        Map<String, String> env = Map.of("HF_HUB_OFFLINE", "1", "HUGGINGFACE_HUB_CACHE", "~/old");
        assertThat(ask(200, env, "a/b/c.gguf").lines()).containsExactly(wanted.toString());
        assertThat(requests).hasValue(0);
    }

    private String ask(int status, Map<String, String> more, String... models) {
        try (ScriptedServer hub = new ScriptedServer(_ -> {}).page("/a/b/resolve/main/c.gguf", call -> {
            requests.incrementAndGet();
            call.http().getResponseHeaders().set("WWW-Authenticate", "Bearer realm=\"Authentication required\"");
            call.start(status, "text/plain");
        })) {
            ProcessBuilder builder = new ProcessBuilder(Cli.java(HubTest.class, List.of(models)));
            Map<String, String> env = builder.environment();
            env.keySet().removeIf(name -> name.matches("HF_.*|HUGGING.*|TRANSFORMERS_.*|XDG_CACHE_HOME"));
            env.putAll(Map.of("HOME", folder.toString(), "REPRO_CACHE", folder.toString(), "HF_ENDPOINT", hub.url()));
            env.putAll(more);
            return Cli.of(builder).exits(0).out();
        }
    }
}
