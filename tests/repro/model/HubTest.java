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
    private static final String INDEX = """
            {"weight_map": {"a": "model-1.safetensors", "b": "model-1.safetensors", "c": "model-2.safetensors"}}""";

    @TempDir
    Path folder;

    private final AtomicInteger requests = new AtomicInteger();

    /** Prints where a model's file is, and then the size of each further model's weights. */
    public static void main(String[] args) {
        try {
            System.out.println(Models.gguf(args[0]));
        } catch (Failure e) {
            System.out.println(e.getMessage());
        }
        List.of(args).subList(1, args.length).forEach(model -> System.out.println(Models.weightBytes(model)));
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
    void offlineTheHubsCacheServesTheRevisionAskedForAndUnlikeRevisionsHaveNoSize() {
        Given.file(folder.resolve("old/models--a--b/refs/main"), "1111");
        Path wanted = Given.file(folder.resolve("old/models--a--b/snapshots/1111/c.gguf"), "main");
        Given.file(folder.resolve("old/models--a--b/snapshots/2222/c.gguf"), "other");
        Given.file(folder.resolve("old/models--a--one/snapshots/1111/model.safetensors"), "1234");
        Given.file(folder.resolve("old/models--a--two/snapshots/1111/model.safetensors"), "1234");
        Given.file(folder.resolve("old/models--a--two/snapshots/2222/model.safetensors"), "12345678");
        Map<String, String> env = Map.of("HF_HUB_OFFLINE", "1", "HUGGINGFACE_HUB_CACHE", "~/old");
        assertThat(ask(200, env, "a/b/c.gguf", "a/one", "a/two").lines())
                .containsExactly(wanted.toString(), "OptionalLong[4]", "OptionalLong.empty");
        assertThat(requests).hasValue(0);
    }

    /** Each file is as long as its name. */
    @ParameterizedTest
    @CsvSource({
        "true, consolidated model-1 model-2, 38",
        "true, model-1 model-2 unused, 38",
        "false, consolidated model, 17",
        "true, consolidated, 24",
        "true, model-1, 0"
    })
    void oneCopyOfTheWeightsIsCounted(boolean indexed, String files, long bytes) {
        for (String name : files.split(" ", -1)) {
            Given.file(folder.resolve(name + ".safetensors"), name + ".safetensors");
        }
        if (indexed) {
            Given.file(folder.resolve("model.safetensors.index.json"), INDEX);
        }
        assertThat(Models.weightBytes(folder.toString()).orElse(0)).isEqualTo(bytes);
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
