package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Failure;
import repro.client.wire.Pages;
import repro.client.wire.StreamReuse;
import repro.client.wire.Tls;

/** One HTTP/1.1 connection, which carries one call at a time. Only {@link #send} may be called off the reading thread. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports a failed write or close to exceptionCaught
final class Connection extends ChannelInboundHandlerAdapter implements Decoder.Receiver {
    /** The end of the body as a rule follows [DONE] this soon, and the next request can then have the same connection. */
    private static final double GRACE_S = 0.001;

    /** How long it may take after that, for the connection to be used again at all. */
    private static final double DRAIN_S = 1;

    private static final String CLOSED = "the server closed the connection early";

    private final Client client;
    private final DirectChannel channel;
    private final Intake intake;
    private final StreamReuse reuse;
    private final @Nullable SslHandler tls;
    private final Decoder decoder = new Decoder(this);
    private final DoneWatch watch = new DoneWatch();
    private volatile @Nullable Call user;

    /** Whether part of the request has yet to go into the socket. */
    private volatile boolean queued;

    /** The encrypted request. */
    private Pages sealed = new Pages();

    private boolean keepAlive;
    private boolean stream;

    /** The answer whose [DONE] has come, while its body is still open. */
    private @Nullable Exchange draining;

    /** Whether the last thing that it brought was the end of a stream of events. */
    private boolean afterStream;

    /** How many bytes of content the read that is being decoded has given so far. */
    private int gathered;

    long idleSinceNs;

    Connection(Client client, DirectChannel channel, Intake intake, StreamReuse reuse) {
        this.client = client;
        this.channel = channel;
        this.intake = intake;
        this.reuse = reuse;
        tls = channel.pipeline().get(SslHandler.class);
    }

    boolean open() {
        return channel.isActive();
    }

    /** Gives the connection to a call, and hands on the bytes that it must {@link #send}. */
    void lend(Call to, Pages request, Consumer<ByteBuffer[]> ready) {
        channel.sentAt(0);
        user = to;
        try {
            sealed = tls == null ? sealed : Tls.seal(tls.engine(), request);
        } catch (IOException e) {
            fail(Failure.cause(e));
            return;
        }
        ready.accept((tls == null ? request : sealed).buffers());
    }

    /** Stamps the request and sends it, unless its call has lost the connection. */
    void send(Call from, ByteBuffer[] bytes) {
        if (user != from) {
            return;
        }
        queued = true;
        try {
            channel.writeNow(bytes);
            if (bytes[bytes.length - 1].hasRemaining()) {
                // From the head of the pipeline, since the bytes are encrypted already.
                channel.pipeline()
                        .firstContext()
                        .writeAndFlush(Unpooled.wrappedBuffer(bytes))
                        .addListener(_ -> queued = false);
            } else {
                queued = false;
            }
        } catch (IOException e) {
            channel.eventLoop().execute(() -> fail(Failure.cause(e)));
        }
    }

    void close() {
        Call current = user;
        if (current != null) {
            current.exchange().sentAt(channel.sentNs());
        }
        user = null;
        draining = null;
        afterStream = false;
        channel.close();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
        ByteBuf bytes = (ByteBuf) message;
        try {
            if (bytes.hasArray()) {
                decoder.feed(
                        context,
                        bytes.array(),
                        bytes.arrayOffset() + bytes.readerIndex(),
                        bytes.arrayOffset() + bytes.writerIndex());
            }
            while (!bytes.hasArray() && bytes.isReadable()) {
                int length = Math.min(bytes.readableBytes(), intake.plain.length);
                bytes.readBytes(intake.plain, 0, length);
                decoder.feed(context, intake.plain, 0, length);
            }
            keepGathered(true);
        } finally {
            gathered = 0;
            bytes.release();
        }
    }

    @Override
    public void head(HttpResponse head) throws IOException {
        Call current = user;
        if (current == null || channel.sentNs() == 0) {
            throw new IOException(Decoder.NOT_HTTP);
        }
        Exchange exchange = current.exchange();
        stream = head.headers().get("Content-Type", "").startsWith("text/event-stream");
        exchange.sentAt(channel.sentNs());
        exchange.status = head.status().code();
        exchange.headers = head.headers();
        if (afterStream) {
            reuse.worked();
            afterStream = false;
        }
        keepAlive = HttpUtil.isKeepAlive(head);
        watch.reset();
        if (!queued) {
            current.delivered();
            sealed.recycle();
        }
    }

    @Override
    public void content(byte[] bytes, int from, int length) {
        if (gathered + length > Intake.READ_BYTES) {
            keepGathered(true);
        }
        System.arraycopy(bytes, from, intake.content, Body.LABEL_BYTES + gathered, length);
        gathered += length;
    }

    @Override
    public void end() {
        keepGathered(false);
        Call current = user;
        if (current == null && draining == null) {
            return;
        }
        if (current != null && draining == null) {
            current.exchange().endedNs = intake.readNs;
        }
        user = null;
        draining = null;
        afterStream = keepAlive && stream;
        // The rest of a long request may still be queued, and the next must not overtake it.
        if (keepAlive && !queued && (!afterStream || reuse.worthTrying())) {
            client.release(this);
        } else {
            close();
        }
        if (current != null) {
            current.ended();
        }
    }

    private void keepGathered(boolean open) {
        Call current = user;
        int length = gathered;
        gathered = 0;
        if (current == null || draining != null || length == 0) {
            return;
        }
        Exchange exchange = current.exchange();
        if (exchange.received.size() > Exchange.LIMIT_BYTES) {
            fail("the answer is longer than " + (Exchange.LIMIT_BYTES >> 20) + " MiB");
            return;
        }
        exchange.append(intake.content, length, intake.readNs);
        exchange.noteIfHeldUp(intake.readNs, intake.lastWatchedNs);
        if (open && watch.seenIn(intake.content, Body.LABEL_BYTES, Body.LABEL_BYTES + length)) {
            draining = exchange;
            exchange.endedNs = intake.readNs;
            client.at(Clock.now() + GRACE_S, () -> endWithBodyOpen(exchange));
        }
        current.received();
    }

    /** An answer is over at [DONE], however long its server keeps the body open. */
    private void endWithBodyOpen(Exchange exchange) {
        Call current = user;
        if (draining == exchange && current != null) {
            user = null;
            current.ended();
            client.at(Clock.now() + DRAIN_S, () -> {
                if (draining == exchange) {
                    close();
                }
            });
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        try {
            decoder.finish(context);
        } catch (IOException cutInItsHead) {
            fail(CLOSED);
        }
        fail(CLOSED);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(Failure.cause(cause));
    }

    private void fail(String cause) {
        if (afterStream) {
            reuse.closedAfter(System.nanoTime() - idleSinceNs);
        }
        Call current = user;
        boolean complete = draining != null;
        close();
        if (current != null && complete) {
            current.ended();
        } else if (current != null) {
            current.broken(cause);
        }
    }
}
