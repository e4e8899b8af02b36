package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Clock;
import repro.base.Json;
import repro.client.wire.Endpoint;
import repro.result.Request.Status;

/** When an answer is over, and what becomes of its connection, byte by byte. */
class EndOfAnswerTest {
    private static final String HEAD =
            "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n";
    private static final String TOKEN = chunk(
            "data: {\"choices\":[{\"text\":\"\\ndata: [DONE]\\n\",\"token_ids\":[7],\"finish_reason\":\"length\"}],\"usage\":{\"completion_tokens\":1}}\n\n");

    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Client client = new Client(Endpoint.loopback(listener.getLocalPort()));
    private final CompletableFuture<Exchange> answer = send();
    private final Socket socket = listener.accept();

    EndOfAnswerTest() throws IOException {
        socket.setTcpNoDelay(true);
        assertThat(socket.getInputStream().read(new byte[1000])).isPositive();
    }

    @AfterEach
    void close() throws IOException {
        try (listener;
                socket) {
            client.close();
        }
    }

    private CompletableFuture<Exchange> send() {
        return client.send(HttpCall.post("/v1/completions", Json.object()), Client.NOW, Clock.now() + 30, _ -> {});
    }

    private static String chunk(String text) {
        return Integer.toHexString(text.length()) + "\r\n" + text + "\r\n";
    }

    /** A bar stands for a pause. */
    private void write(String parts) throws IOException {
        for (String part : parts.split("\\|")) {
            socket.getOutputStream().write(part.getBytes(UTF_8));
            Clock.sleep(0.005);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"data: [DONE]\n\n", "data:[DONE]\r\n\r\n: ping\r\n\r\n", "data: [DO|NE]|\n\n"})
    void itEndsAtDoneThoughTheBodyStaysOpen(String done) throws IOException {
        write(HEAD + TOKEN + "|" + Integer.toHexString(done.replace("|", "").length()) + "\r\n" + done + "\r\n");
        assertThat(answer.join().failure()).isEmpty();
        Completion completion = Completion.of(answer.join());
        assertThat(completion.elapsedS()).isEqualTo(completion.ttftS());
    }

    @Test
    void aBodyThatEndsSoonAfterLeavesItsConnectionForTheNextRequest() throws IOException {
        write(HEAD + TOKEN + chunk("data: [DONE]\n\n"));
        answer.join();
        write(chunk(": ping\n\n") + "0\r\n\r\n");
        Clock.await(30, () -> client.idleCount() == 1);
        CompletableFuture<Exchange> next = send();
        assertThat(socket.getInputStream().read(new byte[1000])).isPositive();
        write(HEAD + TOKEN + "0\r\nA-Trailer: 1\r\n\r\n");
        assertThat(Completion.of(next.join()).tokens()).isEqualTo(1);
    }

    @Test
    void aConnectionThatIsDroppedAfterDoneLosesNothing() throws IOException {
        write(HEAD + TOKEN + chunk("data: [DONE]\n\n"));
        socket.close();
        assertThat(Completion.of(answer.join()).status()).isEqualTo(Status.OK);
    }

    @Test
    void oneThatIsDroppedBeforeItIsCutOff() throws IOException {
        write(HEAD + TOKEN);
        socket.close();
        assertThat(Completion.of(answer.join()).status()).isEqualTo(Status.CUT_OFF);
    }

    @Test
    void anInterimHeadAndAChunksExtensionArePassedOver() throws IOException {
        write("HTTP/1.1 103 Early Hints\r\n\r\n" + HEAD + TOKEN.replaceFirst("\r\n", ";name=value\r\n") + "0\r\n\r\n");
        assertThat(Completion.of(answer.join()).status()).isEqualTo(Status.OK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zz\r\n", "\r\n", "2\r\nabc\r\n", "fffffffff\r\n", "1x\r\na\r\n"})
    void brokenFramingFailsTheRequest(String broken) throws IOException {
        write(HEAD + TOKEN + broken);
        assertThat(answer.join().failure().orElseThrow()).contains("not valid HTTP");
    }
}
