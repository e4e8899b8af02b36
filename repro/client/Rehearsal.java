package repro.client;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Json;

/** Warms the whole timed path, and measures what it adds to a timing, without touching the engine. */
public final class Rehearsal {
    private static final int WARM_REQUESTS = 1000;
    private static final int WARM_CONNECTIONS = 16;
    private static final int ROUNDS = 5;
    private static boolean warm;

    private Rehearsal() {}

    /** How many of these requests at once can be rehearsed. Both ends of each connection count against our limit on open files. */
    public static int mostAtOnce(int wanted) {
        return Math.clamp(OpenFiles.room() / 2 - WARM_CONNECTIONS, 1, Math.max(1, wanted));
    }

    /**
     * Has the JVM compile the timed path, once in a process.
     *
     * @param sink what the real run will do with an answer, to be warmed as well
     */
    public static synchronized void warm(Consumer<Completion> sink) {
        if (warm) {
            return;
        }
        try (NullServer server = new NullServer();
                Client client = new Client(server.endpoint())) {
            HttpCall request = HttpCall.post(NullServer.AT_ONCE, Json.object()).withId("rehearsal");
            Traffic traffic = new Traffic(client, _ -> request, (_, completion) -> sink.accept(completion), () -> {});
            traffic.closed(Clock.now(), 8, () -> traffic.sent() < WARM_REQUESTS, Clock.now() + 60);
            traffic.cap(WARM_CONNECTIONS)
                    .open(traffic.prepare(WARM_CONNECTIONS), Arrivals.evenly(250, 2e-4), Clock.now() + 60);
        }
        warm = true;
    }

    /** The median time to first token that the client sees beyond the server's own, with this many requests of this size at once. */
    public static double addedMs(int concurrency, int requestBytes) {
        warm(_ -> {});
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
