package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import repro.base.Failure;

/** One HTTP/1.1 connection, which carries one call at a time. Only {@link #send} may be called off the reading thread. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports a failed write or close to exceptionCaught
final class Connection extends ChannelInboundHandlerAdapter {
    private final DirectChannel channel;
    private final Intake intake;
    private final StreamReuse reuse;
    private final boolean secure;
    private volatile @Nullable Call user;

    /** Whether part of the request has yet to go into the socket. */
    private volatile boolean queued;

    private final Decoder decoder = new Decoder(this::decoded);
    private boolean keepAlive;
    private boolean stream;

    /** Whether an answer's head has come, and its end has not. */
    private boolean answering;

    /** Whether the last thing that it brought was the end of a stream of events. */
    private boolean afterStream;

    /** How many bytes of content the read that is being decoded has given so far. */
    private int gathered;

    long idleSinceNs;

    Connection(DirectChannel channel, Intake intake, StreamReuse reuse, boolean secure) {
        this.reuse = reuse;
        this.channel = channel;
        this.intake = intake;
        this.secure = secure;
    }

    boolean open() {
        return channel.isActive();
    }

    void lend(Call to) {
        channel.sentAt(0);
        user = to;
    }

    /** Stamps the request and sends it, unless its call has lost the connection. */
    void send(Call from, ByteBuffer[] bytes) {
        if (user != from) {
            return;
        }
        if (secure && !channel.eventLoop().inEventLoop()) {
            // Only the reading thread may encrypt.
            channel.eventLoop().execute(() -> send(from, bytes));
            return;
        }
        queued = true;
        channel.sentAt(System.nanoTime());
        try {
            if (!secure) {
                channel.writeNow(bytes);
            }
            if (bytes[bytes.length - 1].hasRemaining()) {
                channel.writeAndFlush(Unpooled.wrappedBuffer(bytes)).addListener(_ -> queued = false);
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
        afterStream = false;
        channel.close();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
        ByteBuf bytes = (ByteBuf) message;
        try {
            // Content is never released, so a slice of one of TLS's pooled buffers must not count as a user of it.
            decoder.feed(context, secure ? Unpooled.unreleasableBuffer(bytes) : bytes);
            keepGathered();
        } finally {
            bytes.release();
        }
    }

    private void decoded(Object message) {
        if (answering && message.getClass() == DefaultHttpContent.class) {
            // The usual case is told by its class: asking for interfaces would cost as much as decoding it.
            gather(((DefaultHttpContent) message).content());
        } else {
            headOrEnd((HttpObject) message);
        }
    }

    private void headOrEnd(HttpObject message) {
        Call current = user;
        if (current == null || channel.sentNs() == 0 || message.decoderResult().isFailure()) {
            fail(channel.isActive() ? "the answer is not valid HTTP" : "the server closed the connection early");
            return;
        }
        Exchange exchange = current.exchange();
        if (message instanceof HttpResponse response) {
            answering = true;
            stream = response.headers().get("Content-Type", "").startsWith("text/event-stream");
            exchange.sentAt(channel.sentNs());
            exchange.status = response.status().code();
            exchange.headers = response.headers();
            if (afterStream) {
                reuse.worked();
                afterStream = false;
            }
            keepAlive = HttpUtil.isKeepAlive(response);
            if (!queued) {
                current.delivered();
            }
        } else if (message instanceof LastHttpContent last) {
            gather(last.content());
            keepGathered();
            answering = false;
            exchange.endedNs = intake.readNs;
            if (user == current) {
                user = null;
                afterStream = keepAlive && stream;
                // The rest of a long request may still be queued, and the next must not overtake it.
                current.ended(keepAlive && !queued && (!afterStream || reuse.worthTrying()));
            }
        }
    }

    private void gather(ByteBuf content) {
        int length = content.readableBytes();
        if (gathered + length > Intake.READ_BYTES) {
            keepGathered();
        }
        content.getBytes(content.readerIndex(), intake.content, Body.LABEL_BYTES + gathered, length);
        gathered += length;
    }

    private void keepGathered() {
        Call current = user;
        int length = gathered;
        gathered = 0;
        if (current == null || length == 0) {
            return;
        }
        if (current.exchange().received.size() > Exchange.LIMIT_BYTES) {
            fail("the answer is longer than " + (Exchange.LIMIT_BYTES >> 20) + " MiB");
        } else {
            current.exchange().append(intake.content, length, intake.readNs);
            current.exchange().noteIfHeldUp(intake.readNs, intake.lastWatchedNs);
            current.received();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        decoder.finish(context);
        fail("the server closed the connection early");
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
        close();
        if (current != null) {
            current.broken(cause);
        }
    }
}
