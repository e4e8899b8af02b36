package repro.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import repro.base.Clock;
import repro.base.Json;
import repro.client.wire.Endpoint;
import repro.client.wire.Tls;
import repro.testing.Certificates;
import repro.testing.Cli;
import repro.testing.ScriptedServer;

class TlsTest {
    private static final HttpCall REQUEST = HttpCall.post("/v1/completions", Json.object());

    @TempDir
    static Path folder;

    private static Certificates own;

    @BeforeAll
    static void makeAnAuthority() throws IOException, GeneralSecurityException {
        own = Certificates.of(folder, "ip:127.0.0.1");
    }

    private static ScriptedServer server() {
        return new ScriptedServer(0, own.server(), call -> call.tokens(5, 0.002, "a", 0));
    }

    /** Java's own TLS serves where BoringSSL does not load. The long request needs many records and many writes. */
    @ParameterizedTest
    @EnumSource(names = {"JDK", "OPENSSL"})
    void requestsThatAreEncryptedAheadArriveWhole(SslProvider provider) {
        String prompt = "word ".repeat(1_000_000);
        HttpCall longOne = HttpCall.post("/v1/completions", Json.object().put("prompt", prompt));
        List<Completion> answers = new CopyOnWriteArrayList<>();
        try (ScriptedServer server = server();
                Client client = new Client(
                        Endpoint.parse(server.url()),
                        Optional.of(Tls.build(SslContextBuilder.forClient()
                                .sslProvider(provider)
                                .trustManager(own.pem().toFile()))))) {
            new Traffic(client, index -> index == 7 ? longOne : REQUEST, (_, answer) -> answers.add(answer), () -> {})
                    .cap(4)
                    .limitEach(60)
                    .play(Arrivals.evenly(12, 0.01).toArray());
            assertThat(server.posts)
                    .filteredOn(call -> call.body().path("prompt").asText().equals(prompt))
                    .hasSize(1);
        }
        assertThat(answers)
                .hasSize(12)
                .allMatch(answer -> answer.ok() && answer.text().equals("aaaaa") && answer.ttftS() > 0);
    }

    @Test
    void anUnknownAuthorityAndAnotherNameAreRefusedWithTheRemedy() {
        try (ScriptedServer server = server()) {
            assertThat(failure(server.url())).contains("no trusted authority", "SSL_CERT_FILE");
            System.setProperty("javax.net.ssl.trustStore", own.store().toString());
            System.setProperty("javax.net.ssl.trustStorePassword", Certificates.PASSWORD);
            assertThat(failure(server.url())).isEmpty();
            assertThat(failure(server.url().replace("127.0.0.1", "localhost"))).contains("not valid for this address");
        } finally {
            System.clearProperty("javax.net.ssl.trustStore");
            System.clearProperty("javax.net.ssl.trustStorePassword");
        }
    }

    @Test
    void aServerWithoutTlsIsNamedAsOne() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Client client = new Client(Endpoint.parse("https://127.0.0.1:" + listener.getLocalPort()))) {
            CompletableFuture<Exchange> answer = client.send(REQUEST, Client.NOW, Clock.now() + 30, _ -> {});
            try (Socket socket = listener.accept()) {
                socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(StandardCharsets.UTF_8));
                assertThat(answer.join().failure().orElseThrow()).contains("try http://");
            }
        }
    }

    @Test
    @Tag("slow")
    void aRunTakesAPrivateAuthorityAndMeasuresItsOwnShareOverTls() {
        try (ScriptedServer server = server()) {
            List<Object> run = List.of(
                    "vllm-load",
                    "--url",
                    server.url(),
                    "--pattern",
                    "burst_4",
                    "--seeds",
                    1,
                    "--window",
                    0.2,
                    "--json",
                    "--out");
            assertThat(Cli.spawn(Map.of("SSL_CERT_FILE", own.store().toString()), run, folder.resolve("refused"))
                            .exits(2)
                            .err())
                    .contains("not a readable file of PEM");
            assertThat(Cli.spawn(Map.of("SSL_CERT_FILE", own.pem().toString()), run, folder.resolve("run"))
                            .findings())
                    .contains("over TLS")
                    .doesNotContain("requests failed");
        }
    }

    private static String failure(String url) {
        try (Client client = new Client(Endpoint.parse(url))) {
            return client.call(REQUEST, 30).failure().orElse("");
        }
    }
}
