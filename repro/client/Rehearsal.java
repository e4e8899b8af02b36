package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Json;
import repro.base.Spool;
import repro.client.wire.Endpoint;
import repro.client.wire.OpenFiles;
import repro.client.wire.TextSocket;

/** Warms the whole timed path, and measures what it adds to a timing, without touching the engine. */
public final class Rehearsal {
    /** The JVM compiles a method after 256 calls. */
    private static final int WARM_REQUESTS = 280;

    private static final int SPARE_FILES = 16;
    private static final int ROUNDS = 5;
    private static final double QUIET_S = 0.008;
    private static final double LONGEST_COMPILING_S = 0.5;

    /** Whether over TLS, for each path that is warm. */
    private static final Set<Boolean> WARM = new HashSet<>();

    private Rehearsal() {}

    /** How many of these requests at once can be rehearsed. Both ends of each connection count against our limit on open files. */
    public static int mostAtOnce(int wanted) {
        return Math.clamp(OpenFiles.room() / 2 - SPARE_FILES, 1, Math.max(1, wanted));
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
                .start(() -> warm(false, sink));
    }

    /** Returns once the timed path is compiled. That takes time only once in a process. */
    public static void warm() {
        warm(false, _ -> {});
    }

    /** The same for the path that this client takes, which may be through TLS. */
    public static void warm(Client client) {
        warm(client.secure, _ -> {});
    }

    private static synchronized void warm(boolean secure, Consumer<Completion> sink) {
        if (WARM.contains(secure)) {
            return;
        }
        try (NullServer server = NullServer.unreading(secure);
                Client client = server.client();
                Spool spool = new Spool()) {
            int piece = spool.add(Json.object().toString().getBytes(UTF_8));
            Arrivals.evenly(WARM_REQUESTS, 1e-5).forEach(offsetS -> client.sendAt(Clock.now() + offsetS, () -> {}));
            Traffic traffic = new Traffic(
                    client,
                    index -> HttpCall.post(NullServer.AT_ONCE, spool.get(piece)).withId("rehearsal-" + index),
                    (_, completion) -> sink.accept(completion),
                    () -> {});
            // One at a time, so that each has reads of its own.
            traffic.cap(1).limitEach(60).play(new double[WARM_REQUESTS]);
        }
        WARM.add(secure);
    }

    /** Waits a little for the JVM to compile what it has queued. A server on this machine would wait up to 3 ms behind each method. */
    static void awaitCompiler() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        double deadlineS = Clock.now() + LONGEST_COMPILING_S;
        long spentMs = -1;
        while (compiler != null && spentMs < compiler.getTotalCompilationTime() && Clock.now() < deadlineS) {
            spentMs = compiler.getTotalCompilationTime();
            Clock.sleep(QUIET_S);
        }
    }

    /** The median time to first token that the client sees beyond the server's own, with this many requests of this size at once. */
    public static double addedMs(int concurrency, int requestBytes, boolean secure) {
        warm(secure, _ -> {});
        try (NullServer server = new NullServer(secure);
                Client client = server.client()) {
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
        try (NullServer server = new NullServer(false);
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
        try (NullServer server = new NullServer(false)) {
            work.accept(server.endpoint());
        }
    }
}
