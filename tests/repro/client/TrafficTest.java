package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Json;
import repro.client.wire.Endpoint;
import repro.testing.ScriptedServer;

/** Caps, stopping, and what a run does when something goes wrong. */
@Timeout(60)
class TrafficTest {
    private final Map<Integer, Completion> answers = new ConcurrentSkipListMap<>();

    private static HttpCall numbered(int index) {
        return HttpCall.post("/v1/completions", Json.object().put("n", index).put("max_tokens", 2));
    }

    private Traffic traffic(Client client) {
        return new Traffic(client, TrafficTest::numbered, answers::put, () -> {});
    }

    private static Client client(ScriptedServer server) {
        return new Client(Endpoint.parse(server.url()));
    }

    @Test
    void aCapIsNeverExceededAndItsWaitIsNoLatency() {
        AtomicInteger atServer = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        double startS;
        try (ScriptedServer server = new ScriptedServer(call -> {
                    most.accumulateAndGet(atServer.incrementAndGet(), Math::max);
                    Clock.sleep(0.003);
                    atServer.decrementAndGet();
                    call.tokens(2, 0, "n" + call.body().get("n"), 0);
                });
                Client client = client(server)) {
            Traffic traffic = traffic(client).cap(3);
            traffic.play(new double[200]);
            startS = traffic.startS();
        }
        assertThat(most.get()).isBetween(2, 3);
        assertThat(answers).hasSize(200);
        // The first three go at the start, and each later one once another has ended.
        List<Double> freeS = new ArrayList<>(List.of(startS, startS, startS));
        answers.values().stream().map(Completion::doneS).sorted().forEach(freeS::add);
        List<Double> plannedS =
                answers.values().stream().map(Completion::plannedS).sorted().toList();
        for (int i = 0; i < plannedS.size(); i++) {
            assertThat(plannedS.get(i)).isGreaterThanOrEqualTo(freeS.get(i) - 1e-6);
        }
        assertThat(plannedS.get(2)).isCloseTo(startS, within(1e-6));
        answers.forEach((index, answer) -> {
            assertThat(answer.text()).isEqualTo(("n" + index).repeat(2));
            assertThat(answer.plannedS() - answer.waitedS()).isCloseTo(startS, within(1e-6));
            assertThat(answer.sentS()).isGreaterThanOrEqualTo(answer.plannedS() - 1e-9);
        });
    }

    @Test
    void aRequestThatFindsAPlaceFreeGoesAtItsOwnTime() {
        try (ScriptedServer server = ScriptedServer.steady(0);
                Client client = client(server)) {
            Traffic traffic = traffic(client).cap(5);
            traffic.play(new double[] {0, 0.1, 0.25});
            assertThat(answers.values()).allMatch(answer -> answer.ok() && answer.waitedS() == 0);
            assertThat(answers.get(2).plannedS()).isCloseTo(traffic.startS() + 0.25, within(1e-6));
        }
    }

    @Test
    void stoppingCutsOffWhatWasSentAndDropsTheRest() {
        AtomicReference<Traffic> traffic = new AtomicReference<>();
        try (ScriptedServer server = new ScriptedServer(call -> {
                    if (call.body().get("n").asInt() == 1) {
                        traffic.get().stop();
                    }
                    call.tokens(1000, 0.1, "a", 0);
                });
                Client client = client(server)) {
            traffic.set(traffic(client).cap(2));
            traffic.get()
                    .play(IntStream.range(0, 5000).mapToDouble(i -> i * 1e-3).toArray());
        }
        assertThat(answers).containsOnlyKeys(0, 1);
        assertThat(answers.values()).allMatch(answer -> "the run was stopped".equals(answer.error()));
    }

    @Test
    void headersAreAddedOrReplacedAndBadOnesRefused() {
        try (ScriptedServer server = ScriptedServer.steady(0);
                Client client = client(server)) {
            client.call(numbered(0).withHeaders(Map.of("X-Team", "a b", "content-type", "text/json")), 30);
            assertThat(server.posts.getFirst().http().getRequestHeaders())
                    .containsEntry("X-team", List.of("a b"))
                    .containsEntry("Content-type", List.of("text/json"));
        }
        assertThatThrownBy(() -> numbered(0).withHeaders(Map.of("X-Key", "secret\r\nX: 1")))
                .isInstanceOf(Failure.class)
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> numbered(0).withHeaders(Map.of("Content-Length", "1")))
                .isInstanceOf(Failure.class);
    }

    @Test
    void aResendKeepsTheTimeOfTheFirstSend() {
        AtomicInteger seen = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
                    if (seen.getAndIncrement() == 0) {
                        Clock.sleep(0.5);
                    } else {
                        call.tokens(2, 0, "a", 0);
                    }
                });
                Client client = client(server)) {
            traffic(client).cap(1).play(new double[2]);
        }
        assertThat(answers.get(0).resent()).isTrue();
        assertThat(answers.get(0).ttftS()).isGreaterThan(0.5);
        assertThat(answers.get(1).resent()).isFalse();
    }

    @Test
    void aSupplierOrASinkThatThrowsFailsTheRun() {
        try (ScriptedServer server = ScriptedServer.steady(0);
                Client client = client(server)) {
            List<HttpCall> five =
                    IntStream.range(0, 5).mapToObj(TrafficTest::numbered).toList();
            assertThatThrownBy(() -> new Traffic(client, five::get, answers::put, () -> {})
                            .closed(Clock.now(), 2, () -> true, Clock.now() + 50))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> new Traffic(client, five::get, answers::put, () -> {})
                            .open(Clock.now(), Arrivals.evenly(9, 0), Clock.now() + 50))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            Traffic.Sink broken = (_, _) -> {
                throw new AssertionError("from the sink");
            };
            assertThatThrownBy(() -> new Traffic(client, five::get, broken, () -> {}).play(new double[5]))
                    .hasMessage("from the sink");
        }
    }

    @Test
    void aLoopThatIsToldToComeBackLaterWaits() {
        List<Double> timesS = new CopyOnWriteArrayList<>();
        try (ScriptedServer server = new ScriptedServer(call -> {
                    timesS.add(Clock.now());
                    call.http().getResponseHeaders().set("Retry-After", "0.4");
                    call.send(429, "application/json", "{}".getBytes(UTF_8));
                });
                Client client = client(server)) {
            Traffic closed = traffic(client);
            closed.closed(Clock.now(), 1, () -> closed.sent() < 2, Clock.now() + 50);
            traffic(client).cap(1).play(new double[2]);
        }
        assertThat(timesS).hasSize(4);
        assertThat(timesS.get(1) - timesS.get(0)).isGreaterThanOrEqualTo(0.4);
        assertThat(timesS.get(3) - timesS.get(2)).isGreaterThanOrEqualTo(0.4);
    }

    @Test
    void anInterruptEndsEveryWaitAndTheServersWork() {
        Thread caller = Thread.currentThread();
        AtomicInteger cutOff = new AtomicInteger();
        try (ScriptedServer server = new ScriptedServer(call -> {
                    caller.interrupt();
                    try {
                        call.tokens(10_000, 0.01, "a", 0);
                    } finally {
                        cutOff.incrementAndGet();
                    }
                });
                Client client = client(server)) {
            assertThatThrownBy(() -> client.call(numbered(0), 50)).hasMessage("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThatThrownBy(() -> traffic(client).play(new double[1])).hasMessage("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThatThrownBy(() -> traffic(client).closed(Clock.now(), 1, () -> true, Clock.now() + 50))
                    .hasMessage("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThat(Clock.await(20, () -> cutOff.get() == 3)).isTrue();
        }
    }
}
