package repro.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.net.httpserver.HttpExchange;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Clock;
import repro.base.Json;
import repro.client.wire.Endpoint;
import repro.client.wire.KernelStamps;
import repro.client.wire.Sender;
import repro.client.wire.Wire;
import repro.testing.ScriptedServer;

class ClientTest {
    private static final HttpCall REQUEST = HttpCall.post("/v1/completions", Json.object());

    @Test
    void theServerSeesTwoHundredAtOnce() {
        CyclicBarrier all = new CyclicBarrier(200);
        List<Completion> answers = new CopyOnWriteArrayList<>();
        try (ScriptedServer server = new ScriptedServer(call -> {
                    try {
                        all.await(30, TimeUnit.SECONDS);
                    } catch (InterruptedException | BrokenBarrierException | TimeoutException e) {
                        throw new IOException(e);
                    }
                    call.tokens(3, 0, "a", 0);
                });
                Client client = new Client(Endpoint.parse(server.url()))) {
            Traffic traffic = new Traffic(client, _ -> REQUEST, (_, answer) -> answers.add(answer), () -> {});
            traffic.open(traffic.prepare(200), Arrivals.evenly(200, 0), Clock.now() + 60);
        }
        assertThat(answers).hasSize(200).allMatch(answer -> answer.ok() && answer.tokens() == 3);
    }

    @Test
    void tenThousandArrivalsKeepTheirAbsoluteDeadlines() {
        double[] schedule = Arrivals.poisson(1, 4000, 1e9).limit(10_000).toArray();
        Completion[] answers = new Completion[schedule.length];
        double startS;
        try (NullServer server = new NullServer(false);
                Client client = new Client(server.endpoint())) {
            Traffic traffic = new Traffic(client, _ -> REQUEST, (index, answer) -> answers[index] = answer, () -> {});
            startS = traffic.prepare(500);
            traffic.open(startS, Arrays.stream(schedule), Clock.now() + 120);
        }
        assertThat(Stream.of(answers)
                        .mapToDouble(answer -> answer.plannedS() - startS)
                        .toArray())
                .containsExactly(schedule, within(1e-6));
        assertThat(answers).allMatch(answer -> answer.ok() && answer.sentS() >= answer.plannedS());
    }

    @Test
    void itSpeaksPlainHttp11AndKeepsHeadersClean() {
        try (ScriptedServer server = ScriptedServer.steady(0);
                Client client = new Client(Endpoint.parse(server.url() + "/v1/"))) {
            client.call(REQUEST.withId("a\r\nX-Evil: 1"), 10);
            HttpExchange seen = server.posts.getFirst().http();
            assertThat(seen.getProtocol()).isEqualTo("HTTP/1.1");
            assertThat(seen.getRequestURI().getPath()).isEqualTo("/v1/completions");
            assertThat(seen.getRequestHeaders().keySet())
                    .containsExactlyInAnyOrder("Host", "Content-type", "Content-length", "X-request-id");
        }
    }

    @Test
    void aRequestTooLongForOneWriteArrivesWhole() {
        String prompt = "word ".repeat(3_000_000);
        HttpCall request = HttpCall.post(
                "/v1/completions", Json.object().put("prompt", prompt).put("max_tokens", 2));
        try (ScriptedServer server = ScriptedServer.steady(0);
                Client client = new Client(Endpoint.parse(server.url()))) {
            for (double dueS : new double[] {Clock.now() + 0.5, Client.NOW}) {
                assertThat(Completion.of(client.send(request, dueS, Clock.now() + 60, _ -> {})
                                        .join())
                                .tokens())
                        .isEqualTo(2);
            }
            assertThat(server.posts)
                    .hasSize(2)
                    .allMatch(call -> call.body().get("prompt").asText().equals(prompt));
        }
    }

    /** One byte at a time, so that every line of the head and of the chunks' framing is cut. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Transfer-Encoding: chunked\r\n\r\n5\r\n{\"a\":\r\n2\r\n1}\r\n0\r\n\r\n",
                "Content-Length: 7\r\n\r\n{\"a\":1}",
                "Connection: close\r\n\r\n{\"a\":1}"
            })
    void anAnswerMayBeFramedInAnyWayAndCutAnywhere(String rest) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Client client = new Client(Endpoint.loopback(listener.getLocalPort()))) {
            CompletableFuture<Exchange> answer = client.send(REQUEST, Client.NOW, Clock.now() + 30, _ -> {});
            try (Socket socket = listener.accept()) {
                socket.setTcpNoDelay(true);
                assertThat(socket.getInputStream().read(new byte[1000])).isPositive();
                for (byte next : ("HTTP/1.1 200 OK\r\n" + rest).getBytes(StandardCharsets.UTF_8)) {
                    socket.getOutputStream().write(next);
                    Clock.sleep(0.001);
                }
            }
            assertThat(answer.join().json().toString()).isEqualTo("{\"a\":1}");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anAnswerKeepsTheTimeOfItsArrivalWhileTheReaderIsHeldUp() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Client client = new Client(Endpoint.loopback(listener.getLocalPort()))) {
            // The kernel takes a moment to start stamping.
            client.openAhead(1);
            CompletableFuture<Exchange> answer = client.send(REQUEST, Clock.now() + 0.2, Clock.now() + 30, _ -> {});
            try (Socket socket = listener.accept()) {
                assertThat(socket.getInputStream().read(new byte[1000])).isPositive();
                CompletableFuture<Double> heldS = new CompletableFuture<>();
                CompletableFuture<Double> freedS = new CompletableFuture<>();
                client.execute(() -> {
                    heldS.complete(Clock.now());
                    freedS.join();
                });
                heldS.join();
                socket.getOutputStream()
                        .write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}".getBytes(StandardCharsets.UTF_8));
                Clock.sleep(0.3);
                freedS.complete(Clock.now());
                assertThat(Clock.seconds(answer.join().endedNs)).isStrictlyBetween(heldS.join(), freedS.join());
            }
        }
    }

    /** With the kernel's stamps, a token that is read alone has its true time, however late that is. */
    @ParameterizedTest
    @EnabledOnOs(OS.LINUX)
    @CsvSource({"0, 1, 0, 0", "0, 3, 1, 1", "1, 3, 1, 0"})
    void tokensThatPileUpWhileTheReaderIsHeldUpAreCounted(int before, int meanwhile, int heldUp, int firstHeldUp)
            throws IOException {
        byte[] token = "data: {\"choices\":[{\"text\":\"a\",\"finish_reason\":\"length\"}]}\n\n"
                .getBytes(StandardCharsets.UTF_8);
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Client client = new Client(Endpoint.loopback(listener.getLocalPort()));
                Incidents incidents = new Incidents(client)) {
            CompletableFuture<Exchange> begun = new CompletableFuture<>();
            CompletableFuture<Exchange> answer = client.send(REQUEST, Client.NOW, Clock.now() + 30, begun::complete);
            CompletableFuture<Boolean> held = new CompletableFuture<>();
            CompletableFuture<Boolean> freed = new CompletableFuture<>();
            try (Socket socket = listener.accept()) {
                socket.setTcpNoDelay(true);
                assertThat(socket.getInputStream().read(new byte[1000])).isPositive();
                OutputStream out = socket.getOutputStream();
                out.write("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n:\n".getBytes(StandardCharsets.UTF_8));
                int size = begun.join().received.size();
                for (int i = 0; i < before; i++) {
                    out.write(token);
                    Clock.await(30, () -> begun.join().received.size() > size);
                }
                client.execute(() -> {
                    held.complete(true);
                    freed.join();
                });
                held.join();
                for (int i = 0; i < meanwhile; i++) {
                    Clock.sleep(0.1);
                    out.write(token);
                }
            }
            freed.complete(true);
            assertThat(client.completion(answer.join()).tokens()).isEqualTo(before + meanwhile);
            assertThat(incidents.json().get("held_up").asInt()).isEqualTo(heldUp);
            assertThat(incidents.json().get("first_tokens_held_up").asInt()).isEqualTo(firstHeldUp);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "30, 70, the usual case",
        "-5, 100, the wall clock was set back",
        "95, 100, the wall clock was set forward",
        "70, 40, a packet overtook another"
    })
    void aKernelsStampCountsOnlyWhereItCanBeTrue(long ageNs, long expectedNs, String when) {
        assertThat(DirectChannel.believable(ageNs, 100, 40, 10)).as(when).isEqualTo(expectedNs);
    }

    /** gVisor takes the option, and its stamps are at best the time of the read. */
    @ParameterizedTest
    @CsvSource({"-50000, true", "300, false", "-3600000000000, false"})
    void onlyAStampFromJustBeforeItsReadShowsThatTheKernelStamps(long afterAskingNs, boolean real) {
        assertThat(KernelStamps.precedes(7 + afterAskingNs, 7)).isEqualTo(real);
    }

    @Test
    void aLibraryUsersJvmKeepsNettysChecks() {
        new Client(Endpoint.loopback(1)).close();
        assertThat(ResourceLeakDetector.isEnabled()).isTrue();
        assertThat(System.getProperty("io.netty.buffer.checkAccessible")).isNull();
    }

    @Test
    void aResetIsNotTheEndOfAnAnswerThatHasNoLength() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Client client = new Client(Endpoint.loopback(listener.getLocalPort()))) {
            CompletableFuture<Exchange> begun = new CompletableFuture<>();
            CompletableFuture<Exchange> answer = client.send(REQUEST, Client.NOW, Clock.now() + 30, begun::complete);
            try (Socket socket = listener.accept()) {
                assertThat(socket.getInputStream().read(new byte[1000])).isPositive();
                socket.getOutputStream()
                        .write("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nhalf".getBytes(StandardCharsets.UTF_8));
                begun.join();
                socket.setSoLinger(true, 0);
            }
            assertThat(answer.join().failure().orElseThrow()).contains("reset");
        }
    }

    @Test
    void sendsOfOneTimeGoInTheOrderGiven() {
        List<Integer> sent = new CopyOnWriteArrayList<>();
        try (Sender sender = new Sender()) {
            double dueS = Clock.now() + 0.05;
            IntStream.range(0, 500).forEach(i -> sender.sendAt(dueS, () -> sent.add(i)));
            Clock.await(30, () -> sent.size() == 500);
        }
        assertThat(sent).hasSize(500).isSorted();
    }

    /** As llama-server does. */
    @Test
    void aServerThatClosesAfterEachStreamWithoutSayingSoGetsANewConnectionEachTime() throws IOException {
        byte[] answer =
                "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"
                        .getBytes(StandardCharsets.UTF_8);
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Client client = new Client(Endpoint.loopback(listener.getLocalPort()))) {
            CompletableFuture<Exchange> warmUp = client.send(REQUEST, Client.NOW, Clock.now() + 30, _ -> {});
            try (Socket socket = listener.accept()) {
                assertThat(socket.getInputStream().read(new byte[1000])).isPositive();
                socket.getOutputStream().write(answer);
                socket.shutdownOutput();
                assertThat(socket.getInputStream().read()).isNegative();
            }
            assertThat(warmUp.join().status()).isEqualTo(200);
            CompletableFuture<Exchange> measured = client.send(REQUEST, Client.NOW, Clock.now() + 30, _ -> {});
            try (Socket socket = listener.accept()) {
                assertThat(socket.getInputStream().read(new byte[1000])).isPositive();
                socket.getOutputStream().write(answer);
                assertThat(measured.join().resent).isFalse();
                socket.setSoTimeout(1500);
                assertThat(socket.getInputStream().read())
                        .as("the client hangs up, and does not keep it")
                        .isNegative();
            }
        }
    }

    @Test
    void nagleIsOff() {
        EventLoopGroup thread = Wire.thread("test");
        assertThat(Wire.client(thread, Endpoint.loopback(1), Optional.empty(), NioSocketChannel::new, _ -> {})
                        .config()
                        .options())
                .containsEntry(ChannelOption.TCP_NODELAY, true);
        Wire.stop(thread);
    }

    @Test
    void aRequestThatNeverEndsHitsItsLimit() {
        try (ScriptedServer server = new ScriptedServer(call -> call.tokens(1000, 0.05, "a", 0));
                Client client = new Client(Endpoint.parse(server.url()))) {
            assertThat(Completion.of(client.call(REQUEST, 0.3)).error()).contains("time limit");
        }
    }

    @Test
    void aServerThatClosesAfterEachAnswerLosesNoRequest() {
        try (ScriptedServer server = new ScriptedServer(call -> {
                    call.http().getResponseHeaders().set("Connection", "close");
                    call.tokens(2, 0, "a", 0);
                });
                Client client = new Client(Endpoint.parse(server.url()))) {
            assertThat(IntStream.range(0, 20).mapToObj(_ -> Completion.of(client.call(REQUEST, 10))))
                    .allMatch(Completion::ok);
        }
    }
}
