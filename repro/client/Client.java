package repro.client;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Failure;

/**
 * Sends requests when they are due and stamps what comes back. Connections are opened ahead, and the answers are
 * parsed elsewhere. Planned sends have a thread to themselves: one that also read would often find a busy core, having
 * had its share already.
 */
@SuppressWarnings("FutureReturnValueIgnored") // every failure on this thread ends in Call.finish
public final class Client implements AutoCloseable {
    /** In place of a due time: as soon as there is a connection. */
    public static final double NOW = Double.NaN;

    /** Servers drop idle connections after about five seconds; ours are retired well before. */
    private static final long IDLE_LIMIT_NS = Clock.nanos(2);

    /** A sleeper wakes about this late, so the sender asks to be woken this early, and spins for what is left. */
    private static final double EARLY_S = 150e-6;

    private final Encoder encoder;
    private final EventLoopGroup thread;
    private final EventLoop loop;
    private final Bootstrap bootstrap;
    private final Deque<Connection> idle = new ArrayDeque<>();
    private final ScheduledExecutorService sender =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("sender", true));

    public Client(Endpoint endpoint) {
        encoder = new Encoder(endpoint);
        thread = Wire.thread("stopwatch");
        loop = thread.next();
        Intake intake = new Intake();
        bootstrap = Wire.client(
                        thread,
                        endpoint,
                        pipeline -> pipeline.addFirst(intake)
                                .addLast(
                                        new HttpResponseDecoder(),
                                        new Connection((DirectChannel) pipeline.channel(), intake, endpoint.secure())))
                .option(ChannelOption.RECVBUF_ALLOCATOR, intake.allocator());
        sender.execute(Scheduling::prompt);
        loop.scheduleAtFixedRate(this::retireIdle, 1, 1, TimeUnit.SECONDS);
    }

    /** Sends now and waits for the whole answer. */
    public Exchange call(HttpCall request, double limitS) {
        return send(request, NOW, Clock.now() + limitS, _ -> {}).join();
    }

    /**
     * Takes a connection at once and sends at {@code dueS}. The future never fails: a failure is in the exchange.
     *
     * @param onBytes called on the timing thread after each read, so it must be quick
     */
    public CompletableFuture<Exchange> send(
            HttpCall request, double dueS, double deadlineS, Consumer<Exchange> onBytes) {
        Call call = new Call(request, dueS, onBytes);
        if (loop.inEventLoop()) {
            call.start(deadlineS);
        } else {
            loop.execute(() -> call.start(deadlineS));
        }
        return call.result;
    }

    /** Opens connections until this many are idle. One that cannot be opened fails later, in its request. */
    public void openAhead(int count) {
        int missing = count - loop.submit(idle::size).syncUninterruptibly().getNow();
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
            batch.forEach(CompletableFuture::join);
        }
    }

    @Override
    public void close() {
        Wire.stop(thread);
        sender.shutdownNow();
    }

    private void connect(Consumer<Connection> opened, Consumer<String> failed) {
        ChannelFuture connecting = bootstrap.connect();
        connecting.addListener(_ -> {
            ChannelPipeline pipeline = connecting.channel().pipeline();
            SslHandler tls = connecting.isSuccess() ? pipeline.get(SslHandler.class) : null;
            Connection connection = connecting.isSuccess() ? pipeline.get(Connection.class) : null;
            (tls == null ? connecting : tls.handshakeFuture()).addListener(ready -> {
                if (ready.isSuccess() && connection != null) {
                    opened.accept(connection);
                } else {
                    failed.accept(
                            "cannot connect: " + (ready.isSuccess() ? "closed at once" : Failure.cause(ready.cause())));
                }
            });
        });
    }

    private void release(Connection connection) {
        connection.idleSinceNs = System.nanoTime();
        idle.push(connection);
    }

    private void retireIdle() {
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().idleSinceNs > IDLE_LIMIT_NS) {
            idle.removeLast().close();
        }
    }

    private final class Call implements Connection.User {
        final CompletableFuture<Exchange> result = new CompletableFuture<>();
        private final Exchange exchange = new Exchange();
        private final HttpCall request;
        private final double dueS;
        private final Consumer<Exchange> onBytes;
        private @Nullable Connection connection;
        private @Nullable Future<?> timeout;
        private boolean reused;

        Call(HttpCall request, double dueS, Consumer<Exchange> onBytes) {
            this.request = request;
            this.dueS = dueS;
            this.onBytes = onBytes;
        }

        void start(double deadlineS) {
            timeout = at(loop, deadlineS, () -> finish("no complete answer within the time limit"));
            while (!idle.isEmpty() && !idle.getFirst().open()) {
                idle.pop();
            }
            reused = !idle.isEmpty();
            if (reused) {
                take(idle.pop());
            } else {
                connect(this::take, this::finish);
            }
        }

        private void take(Connection taken) {
            if (result.isDone()) {
                release(taken);
                return;
            }
            connection = taken;
            taken.lend(this);
            ByteBuffer message = encoder.encode(request);
            if (dueS > Clock.now()) {
                at(sender, dueS - EARLY_S, () -> {
                    while (Clock.now() < dueS) {
                        Thread.onSpinWait();
                    }
                    taken.send(this, message);
                });
            } else {
                taken.send(this, message);
            }
        }

        private Future<?> at(ScheduledExecutorService executor, double timeS, Runnable task) {
            return executor.schedule(task, Clock.nanos(timeS) - System.nanoTime(), TimeUnit.NANOSECONDS);
        }

        @Override
        public Exchange exchange() {
            return exchange;
        }

        @Override
        public void received() {
            onBytes.accept(exchange);
        }

        @Override
        public void ended(boolean reusable) {
            if (reusable && connection != null) {
                release(connection);
                connection = null;
            }
            finish(null);
        }

        @Override
        public void broken(String cause) {
            // A server may close a kept connection just as we use it again. That is no fault of the request.
            if (reused && exchange.status == 0 && !loop.isShuttingDown()) {
                reused = false;
                connect(this::take, this::finish);
            } else {
                finish(cause);
            }
        }

        private void finish(@Nullable String error) {
            if (result.isDone()) {
                return;
            }
            if (connection != null) {
                connection.close();
            }
            if (error != null) {
                exchange.error = error;
                exchange.endedNs = System.nanoTime();
            }
            if (exchange.sentNs == 0) {
                exchange.sentNs = exchange.endedNs;
            }
            exchange.plannedNs = Double.isNaN(dueS) ? exchange.sentNs : Clock.nanos(dueS);

            requireNonNull(timeout).cancel(false);
            result.complete(exchange);
        }
    }
}
