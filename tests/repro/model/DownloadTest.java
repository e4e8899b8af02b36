package repro.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Sha256;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedServer;

class DownloadTest {
    private static final byte[] BYTES = "0123456789".repeat(1000).getBytes(UTF_8);
    private static final String SHA256 = Sha256.of(BYTES);

    @TempDir
    Path folder;

    private final List<String> ranges = new CopyOnWriteArrayList<>();
    private final ScriptedServer hub = new ScriptedServer(_ -> {}).page("/file", call -> {
        String range = requireNonNullElse(call.http().getRequestHeaders().getFirst("Range"), "bytes=0-");
        ranges.add(range);
        int from = Integer.parseInt(range.replaceAll("\\D", ""));
        call.send(from > 0 ? 206 : 200, "application/octet-stream", Arrays.copyOfRange(BYTES, from, BYTES.length));
    });

    @AfterEach
    void stop() {
        hub.close();
    }

    @Test
    void anInterruptedDownloadContinues() {
        Given.file(folder.resolve("file.part"), "0123");
        assertThat(fetch(SHA256)).hasBinaryContent(BYTES);
        assertThat(ranges).containsExactly("bytes=4-");
    }

    @Test
    void aDamagedPartIsFetchedAgain() {
        Given.file(folder.resolve("file.part"), "junk");
        assertThat(fetch(SHA256)).hasBinaryContent(BYTES);
    }

    @Test
    void aWrongChecksumLeavesNothing() {
        assertThatThrownBy(() -> fetch("0".repeat(64))).hasMessageContaining("checksum");
        assertThat(folder).isDirectoryNotContaining("glob:**/file{,.part}");
    }

    @Test
    void concurrentUsersShareOneDownload() {
        IntStream.range(0, 4)
                .mapToObj(_ -> CompletableFuture.runAsync(() -> fetch(SHA256)))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(ranges).hasSize(1);
    }

    @Test
    void theUsersEndpointAndTokenAreUsedAndTheTokenGoesNowhereElse() {
        List<String> tokens = new CopyOnWriteArrayList<>();
        try (ScriptedServer mirror = new ScriptedServer(_ -> {})) {
            hub.page("/elsewhere", call -> {
                tokens.add(String.valueOf(call.http().getRequestHeaders().getFirst("Authorization")));
                call.send(403, "text/plain", new byte[0]);
            });
            mirror.page("/a/b/resolve/main/c.gguf", call -> {
                tokens.add(call.http().getRequestHeaders().getFirst("Authorization"));
                call.http().getResponseHeaders().set("Location", hub.url() + "/elsewhere");
                call.start(302, "text/plain");
            });
            Cli cli = Cli.spawn(
                            Map.of(
                                    "HF_ENDPOINT",
                                    mirror.url(),
                                    "HF_TOKEN",
                                    "hf_secret_token",
                                    "REPRO_CACHE",
                                    folder.toString()),
                            "qwen-b70",
                            "--engine",
                            "builtin",
                            "--model",
                            "a/b/c.gguf",
                            "--out",
                            folder.resolve("run"))
                    .exits(3);
            assertThat(cli.err()).contains("HTTP 403").doesNotContain("hf_secret_token");
        }
        assertThat(tokens).containsExactly("Bearer hf_secret_token", "null");
    }

    private Path fetch(String sha256) {
        return Download.to(folder.resolve("file"), URI.create(hub.url() + "/file"), sha256, Optional.empty());
    }
}
