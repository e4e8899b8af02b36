package repro.client;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Json;

/** Warms the whole timed path, and measures what it adds to a timing, without touching the engine. */
public final class Rehearsal {
    /** The JVM compiles a method after 256 calls. */
    private static final int WARM_REQUESTS = 280;

    private static final int WARM_CONNECTIONS = 16;
    private static final int ROUNDS = 5;
    private static boolean warm;

    private Rehearsal() {}

    /** How many of these requests at once can be rehearsed. Both ends of each connection count against our limit on open files. */
    public static int mostAtOnce(int wanted) {
        return Math.clamp(OpenFiles.room() / 2 - WARM_CONNECTIONS, 1, Math.max(1, wanted));
    }

    /**
     * Starts to have the JVM compile the timed path, while the caller starts its engine or makes its prompts.
     *
     * @param sink what the real run will do with an answer, to be warmed as well
     */
    public static void warmMeanwhile(Consumer<Completion> sink) {
        // What fails here fails again in warm(), which explains it.
        Thread.ofPlatform()
                .daemon()
                .name("rehearsal")
                .uncaughtExceptionHandler((_, _) -> {})
                .start(() -> warm(sink));
    }

    /** Returns once the timed path is compiled. That takes time only once in a process. */
    public static void warm() {
        warm(_ -> {});
    }

    private static synchronized void warm(Consumer<Completion> sink) {
        if (warm) {
            return;
        }
        try (NullServer server = NullServer.unreading();
                Client client = new Client(server.endpoint())) {
            HttpCall request = HttpCall.post(NullServer.AT_ONCE, Json.object()).withId("rehearsal");
            Traffic traffic = new Traffic(client, _ -> request, (_, completion) -> sink.accept(completion), () -> {});
            traffic.cap(WARM_CONNECTIONS)
                    .limitEach(60)
                    .play(Arrivals.evenly(WARM_REQUESTS, 2e-4).toArray());
        }
        warm = true;
    }

    /** The median time to first token that the client sees beyond the server's own, with this many requests of this size at once. */
    public static double addedMs(int concurrency, int requestBytes) {
        warm();
        try (NullServer server = new NullServer();
                Client client = new Client(server.endpoint())) {
            Queue<Double> addedMs = new ConcurrentLinkedQueue<>();
            HttpCall request = HttpCall.post(NullServer.HELD, new byte[Math.max(1, requestBytes)]);
            Traffic.Sink measure = (_, completion) -> {
                if (completion.ok()) {
                    addedMs.add(1e3 * completion.tokenOffsetsS()[0] - Long.parseLong(completion.responseId()) / 1e6);
                }
            };
            Traffic traffic = new Traffic(client, _ -> request, measure, () -> {});
            for (int round = 0; round < (concurrency > 500 ? 1 : ROUNDS); round++) {
                traffic.open(traffic.prepare(concurrency), Arrivals.evenly(concurrency, 0), Clock.now() + 60);
            }
            return Stats.median(Stats.of(addedMs, Double::doubleValue));
        }
    }

    /** Warms the WebSocket path. */
    public static void socket() {
        try (NullServer server = new NullServer();
                TextSocket socket = new TextSocket(server.endpoint(), NullServer.ECHO)) {
            socket.connect();
            for (int i = 0; i < 200; i++) {
                socket.send(Json.object().put("n", i));
                socket.next(10);
            }
        }
    }

    /** Lends the address of a server that does no work, for rehearsing a whole command. */
    public static void withIdleServer(Consumer<Endpoint> work) {
        try (NullServer server = new NullServer()) {
            work.accept(server.endpoint());
        }
    }
}
