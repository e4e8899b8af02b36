package repro.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.net.httpserver.HttpExchange;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import repro.base.Clock;
import repro.base.Json;
import repro.testing.ScriptedServer;

class ClientTest {
    private static final Request REQUEST = Request.post("/v1/completions", Json.object());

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
        try (NullServer server = new NullServer();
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
    void nagleIsOff() {
        EventLoopGroup thread = Wire.thread("test");
        assertThat(Wire.client(thread, Endpoint.loopback(1), _ -> {}).config().options())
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
