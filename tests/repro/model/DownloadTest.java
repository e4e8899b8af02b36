package repro.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @Test
    void aBusyHubAndABrokenConnectionAreTriedAgain() {
        hub.page("/file", call -> {
            ranges.add(String.valueOf(call.http().getRequestHeaders().getFirst("Range")));
            switch (ranges.size()) {
                case 1 -> {
                    call.http().sendResponseHeaders(200, BYTES.length);
                    call.write(Arrays.copyOf(BYTES, 4));
                }
                case 2 -> busy(call, 429, "RateLimit", "\"resolvers\";r=0;t=0");
                case 3 -> busy(call, 503, "Retry-After", "0");
                default -> call.send(206, "application/octet-stream", Arrays.copyOfRange(BYTES, 4, BYTES.length));
            }
        });
        assertThat(fetch(SHA256)).hasBinaryContent(BYTES);
        assertThat(ranges).containsExactly("null", "bytes=4-", "bytes=4-", "bytes=4-");
    }

    @ParameterizedTest
    @CsvSource({"500, 0, 5", "429, 3600, 1", "404, 0, 1"})
    void retriesHaveAnEnd(int status, String waitS, int attempts) {
        hub.page("/file", call -> {
            ranges.add("");
            busy(call, status, "Retry-After", waitS);
        });
        assertThatThrownBy(() -> fetch(SHA256)).hasMessageContaining("HTTP " + status);
        assertThat(ranges).hasSize(attempts);
    }

    @Test
    void theTokenThatTheHubsLoginSavedIsUsed() {
        Given.file(folder.resolve("hf/token"), "hf_saved_token\n");
        hub.page("/a/b/resolve/main/c.gguf", call -> {
            ranges.add(call.http().getRequestHeaders().getFirst("Authorization"));
            call.start(401, "text/plain");
        });
        Cli cli = download(
                Map.of("HF_ENDPOINT", hub.url(), "HF_HOME", folder.resolve("hf").toString()));
        assertThat(ranges).containsExactly("Bearer hf_saved_token");
        assertThat(cli.err()).contains("hf auth login").doesNotContain("hf_saved_token");
    }

    @Test
    void httpsGoesThroughTheUsersProxyWithItsPasswordUnlessTheHostIsExempt() throws IOException {
        List<String> heard = new CopyOnWriteArrayList<>();
        try (ServerSocket proxy = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Thread.ofPlatform().daemon().start(() -> refuseTunnels(proxy, heard));
            String url = "http://me:p%40ss@127.0.0.1:" + proxy.getLocalPort();
            Cli cli = download(Map.of("HF_ENDPOINT", hub.url().replace("http", "https"), "https_proxy", url));
            assertThat(heard)
                    .contains(
                            "CONNECT " + URI.create(hub.url()).getAuthority() + " HTTP/1.1",
                            "Proxy-authorization: Basic "
                                    + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8)));
            assertThat(cli.err()).contains("403").doesNotContain("p%40ss", "p@ss");

            heard.clear();
            cli = download(Map.of("HF_ENDPOINT", hub.url(), "http_proxy", url, "no_proxy", ".other.org, 127.0.0.1"));
            assertThat(cli.err()).contains("HTTP 404");
            assertThat(heard).isEmpty();
        }
    }

    /** A proxy that asks for a password, and then declines. */
    private static void refuseTunnels(ServerSocket proxy, List<String> heard) {
        while (!proxy.isClosed()) {
            try (Socket socket = proxy.accept()) {
                List<String> head = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .toList();
                heard.addAll(head);
                String answer = head.toString().contains("Proxy-authorization")
                        ? "403 Forbidden"
                        : "407 Who\r\nProxy-Authenticate: Basic realm=\"x\"";
                socket.getOutputStream()
                        .write(("HTTP/1.1 " + answer + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            } catch (IOException e) {
                return;
            }
        }
    }

    private static void busy(ScriptedServer.Call call, int status, String header, String value) throws IOException {
        call.http().getResponseHeaders().set(header, value);
        call.start(status, "text/plain");
    }

    private Cli download(Map<String, String> more) {
        Map<String, String> env =
                new HashMap<>(Map.of("REPRO_CACHE", folder.toString(), "HF_TOKEN", "", "no_proxy", "none"));
        env.putAll(more);
        return Cli.spawn(
                        env, "qwen-b70", "--engine", "builtin", "--model", "a/b/c.gguf", "--out", folder.resolve("run"))
                .exits(3);
    }

    private Path fetch(String sha256) {
        return Download.to(folder.resolve("file"), URI.create(hub.url() + "/file"), sha256, Optional.empty());
    }
}
