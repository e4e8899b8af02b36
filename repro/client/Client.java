package repro.client;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.client.Encoder.Message;
import repro.client.wire.Endpoint;
import repro.client.wire.OpenFiles;
import repro.client.wire.Sender;
import repro.client.wire.StreamReuse;
import repro.client.wire.Tls;
import repro.client.wire.Wire;

/**
 * Sends requests when they are due and stamps what comes back. Connections are opened ahead, and the answers are
 * parsed elsewhere.
 */
@SuppressWarnings("FutureReturnValueIgnored") // every failure on this thread ends in Call.fail
public final class Client implements AutoCloseable {
    /** In place of a due time: as soon as there is a connection. */
    public static final double NOW = Double.NaN;

    private static final double SHORTEST_LEAD_S = 0.1;
    private static final double LONGEST_LEAD_S = 0.9;

    /** Servers drop idle connections after about five seconds; ours are retired well before. */
    private static final long IDLE_LIMIT_NS = Clock.nanos(2);

    private final Encoder encoder;
    private final EventLoopGroup thread;
    private final EventLoop loop;
    private final Bootstrap bootstrap;
    private final Deque<Connection> idle = new ArrayDeque<>();
    private final Sender sender = new Sender();

    private volatile double leadS = SHORTEST_LEAD_S;

    final boolean secure;

    volatile @Nullable Incidents incidents;

    private volatile TextCounter counter = TextCounter.ROUGH;

    public Client(Endpoint endpoint) {
        this(endpoint, Tls.of(endpoint));
    }

    Client(Endpoint endpoint, Optional<SslContext> tls) {
        secure = tls.isPresent();
        thread = Wire.thread("stopwatch");
        encoder = new Encoder(endpoint);
        loop = thread.next();
        Intake intake = new Intake(secure);
        StreamReuse reuse = new StreamReuse();
        bootstrap = Wire.client(
                        thread,
                        endpoint,
                        tls,
                        intake::channel,
                        pipeline -> pipeline.addFirst(intake)
                                .addLast(new Connection(this, (DirectChannel) pipeline.channel(), intake, reuse)))
                .option(ChannelOption.RECVBUF_ALLOCATOR, intake.allocator());
        loop.scheduleWithFixedDelay(intake::beat, 0, Intake.BEAT_MS, TimeUnit.MILLISECONDS);
        loop.scheduleAtFixedRate(this::retireIdle, 1, 1, TimeUnit.SECONDS);
    }

    /** Sends now and waits for the whole answer. */
    public Exchange call(HttpCall request, double limitS) {
        CompletableFuture<Exchange> answer = send(request, NOW, Clock.now() + limitS, _ -> {});
        try {
            return Clock.join(answer);
        } finally {
            answer.cancel(false);
        }
    }

    /**
     * Sends at {@code dueS}, over a connection that is taken a moment before. The future never fails: a failure is in the
     * exchange. Cancelling the future cuts the request off.
     *
     * @param onBytes called on the timing thread after each read, so it must be quick
     */
    public CompletableFuture<Exchange> send(
            HttpCall request, double dueS, double deadlineS, Consumer<Exchange> onBytes) {
        CompletableFuture<Exchange> result = new CompletableFuture<>();
        Call call = new Call(this, encode(request), dueS, onBytes, ended -> result.complete(ended.exchange()));
        result.exceptionally(_ -> {
            execute(call::cancel);
            return call.exchange();
        });
        execute(() -> call.start(deadlineS));
        return result;
    }

    /** Has the answers' texts counted by this, unless it has a tokenizer already. That is closed with the client. */
    public void countWith(TextCounter tokenizer) {
        counter = counter == TextCounter.ROUGH ? tokenizer : counter;
    }

    /** Reads a streamed text answer of this client's, and frees its bytes. */
    public Completion completion(Exchange exchange) {
        Completion completion = CompletionReader.read(exchange, counter);
        exchange.release();
        Incidents watching = incidents;
        if (watching != null) {
            watching.read(completion, exchange);
        }
        return completion;
    }

    /** Opens connections until this many are idle. One that cannot be opened fails later, in its request. */
    public void openAhead(int count) {
        int missing = count - idleCount();
        OpenFiles.require(count, count - missing);
        // In batches, so that a short listen queue at the server drops none.
        for (int opened = 0; opened < missing; opened += 64) {
            List<CompletableFuture<?>> batch = new ArrayList<>();
            for (int i = opened; i < Math.min(missing, opened + 64); i++) {
                CompletableFuture<String> done = new CompletableFuture<>();
                loop.execute(() -> connect(
                        connection -> {
                            release(connection);
                            done.complete("");
                        },
                        done::complete));
                batch.add(done);
            }
            batch.forEach(Clock::join);
        }
    }

    @Override
    public void close() {
        Wire.stop(thread);
        sender.close();
        counter.close();
    }

    /** How long before its send a request takes its connection: time enough to open one, as that went last. */
    double leadS() {
        return leadS;
    }

    int idleCount() {
        return Clock.join(CompletableFuture.supplyAsync(idle::size, loop));
    }

    Message encode(HttpCall request) {
        return encoder.encode(request);
    }

    /** Runs a task on the reading thread, unless the client has been closed. */
    void execute(Runnable task) {
        if (!closing()) {
            loop.execute(task);
        }
    }

    /** Runs a task on the reading thread at a given time. */
    Future<?> at(double timeS, Runnable task) {
        return loop.schedule(task, Clock.nanos(timeS) - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    /** Runs a send on the sending thread, exactly at its time. */
    void sendAt(double dueS, Runnable send) {
        sender.sendAt(dueS, send);
    }

    void ended(Exchange exchange) {
        Incidents watching = incidents;
        if (watching != null && !exchange.withdrawn) {
            watching.ended(exchange);
        }
    }

    boolean closing() {
        return loop.isShuttingDown();
    }

    @Nullable
    Connection idleConnection() {
        while (!idle.isEmpty() && !idle.getFirst().open()) {
            idle.pop();
        }
        return idle.poll();
    }

    void connect(Consumer<Connection> opened, Consumer<String> failed) {
        double startS = Clock.now();
        ChannelFuture connecting = bootstrap.connect();
        connecting.addListener(_ -> {
            ChannelPipeline pipeline = connecting.channel().pipeline();
            SslHandler tls = connecting.isSuccess() ? pipeline.get(SslHandler.class) : null;
            Connection connection = connecting.isSuccess() ? pipeline.get(Connection.class) : null;
            (tls == null ? connecting : tls.handshakeFuture()).addListener(ready -> {
                if (ready.isSuccess() && connection != null) {
                    leadS = Math.clamp(2 * (Clock.now() - startS), SHORTEST_LEAD_S, LONGEST_LEAD_S);
                    // As a task of its own, so that the handshake's last message has left before the request does.
                    loop.execute(() -> opened.accept(connection));
                } else {
                    failed.accept(
                            "cannot connect: " + (ready.isSuccess() ? "closed at once" : Tls.explain(ready.cause())));
                }
            });
        });
    }

    void release(Connection connection) {
        connection.idleSinceNs = System.nanoTime();
        idle.push(connection);
    }

    private void retireIdle() {
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().idleSinceNs > IDLE_LIMIT_NS) {
            idle.removeLast().close();
        }
    }
}
