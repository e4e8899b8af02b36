package repro.client;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.ssl.SslHandler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Failure;

/**
 * Sends requests when they are due and stamps what comes back. One thread does both and nothing else: connections
 * are opened ahead, and the bytes are parsed elsewhere.
 */
@SuppressWarnings("FutureReturnValueIgnored") // every failure on this thread ends in Call.finish
public final class Client implements AutoCloseable {
    /** In place of a due time: as soon as there is a connection. */
    public static final double NOW = Double.NaN;

    /** Servers drop idle connections after about five seconds; ours are retired well before. */
    private static final long IDLE_LIMIT_NS = Clock.nanos(2);

    private final Endpoint endpoint;
    private final EventLoopGroup thread;
    private final EventLoop loop;
    private final Bootstrap bootstrap;
    private final Deque<Connection> idle = new ArrayDeque<>();
    private final EmbeddedChannel encoder = new EmbeddedChannel(new HttpRequestEncoder());
    private @Nullable Request lastRequest;
    private ByteBuf lastEncoded = Unpooled.EMPTY_BUFFER;

    public Client(Endpoint endpoint) {
        this.endpoint = endpoint;
        thread = Wire.thread("stopwatch");
        loop = thread.next();
        bootstrap = Wire.client(thread, endpoint, pipeline -> {
            Connection connection = new Connection(pipeline.channel());
            pipeline.addLast(connection.stamp, new HttpResponseDecoder(), connection);
        });
        loop.scheduleAtFixedRate(this::retireIdle, 1, 1, TimeUnit.SECONDS);
    }

    /** Sends now and waits for the whole answer. */
    public Exchange call(Request request, double limitS) {
        return send(request, NOW, Clock.now() + limitS, _ -> {}).join();
    }

    /**
     * Takes a connection at once and sends at {@code dueS}. The future never fails: a failure is in the exchange.
     *
     * @param onBytes called on the timing thread after each read, so it must be quick
     */
    public CompletableFuture<Exchange> send(
            Request request, double dueS, double deadlineS, Consumer<Exchange> onBytes) {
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

    /** The request's bytes, made before its clock starts. Load repeats one request, so the last is kept. */
    private ByteBuf encode(Request request) {
        if (!request.equals(lastRequest)) {
            boolean post = request.body().length > 0;
            FullHttpRequest message = new DefaultFullHttpRequest(
                    HttpVersion.HTTP_1_1,
                    post ? HttpMethod.POST : HttpMethod.GET,
                    endpoint.base().getRawPath() + request.path(),
                    Unpooled.wrappedBuffer(request.body()));
            HttpHeaders headers = message.headers().set("Host", endpoint.base().getRawAuthority());
            if (post) {
                headers.set("Content-Type", "application/json").setInt("Content-Length", request.body().length);
            }
            endpoint.key().ifPresent(key -> headers.set("Authorization", "Bearer " + key));
            request.id().ifPresent(id -> headers.set("X-Request-Id", id));
            encoder.writeOutbound(message);
            lastEncoded.release();
            lastEncoded = ByteBufAllocator.DEFAULT.directBuffer();
            for (ByteBuf part = encoder.readOutbound(); part != null; part = encoder.readOutbound()) {
                lastEncoded.writeBytes(part);
                part.release();
            }
            lastRequest = request;
        }
        return lastEncoded.retainedDuplicate();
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
        private final Request request;
        private final double dueS;
        private final Consumer<Exchange> onBytes;
        private @Nullable Connection connection;
        private @Nullable Future<?> timeout;
        private boolean reused;

        Call(Request request, double dueS, Consumer<Exchange> onBytes) {
            this.request = request;
            this.dueS = dueS;
            this.onBytes = onBytes;
        }

        void start(double deadlineS) {
            timeout = at(deadlineS, () -> finish("no complete answer within the time limit"));
            while (!idle.isEmpty() && !idle.getFirst().channel.isActive()) {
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
            taken.user = this;
            ByteBuf message = encode(request);
            if (dueS > Clock.now()) {
                at(dueS, () -> write(taken, message));
            } else {
                write(taken, message);
            }
        }

        private void write(Connection taken, ByteBuf message) {
            if (taken.user == this) {
                taken.channel.write(message, taken.channel.voidPromise());
                exchange.sentNs = System.nanoTime();
                taken.channel.flush();
            } else {
                message.release();
            }
        }

        private Future<?> at(double timeS, Runnable task) {
            return loop.schedule(task, Clock.nanos(timeS) - System.nanoTime(), TimeUnit.NANOSECONDS);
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
            if (error != null) {
                exchange.error = error;
                exchange.endedNs = System.nanoTime();
            }
            if (exchange.sentNs == 0) {
                exchange.sentNs = exchange.endedNs;
            }
            exchange.plannedNs = Double.isNaN(dueS) ? exchange.sentNs : Clock.nanos(dueS);
            if (connection != null) {
                connection.close();
            }
            requireNonNull(timeout).cancel(false);
            result.complete(exchange);
        }
    }
}
