package repro.client;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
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
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    /** The call that holds the connection. */
    interface User {
        Exchange exchange();

        void received();

        void ended(boolean reusable);

        void broken(String cause);
    }

    private final DirectChannel channel;
    private final Intake intake;
    private final boolean secure;
    private volatile @Nullable User user;
    private volatile long sentNs;
    private volatile boolean sentWhole = true;
    private boolean keepAlive;
    long idleSinceNs;

    Connection(DirectChannel channel, Intake intake, boolean secure) {
        this.channel = channel;
        this.intake = intake;
        this.secure = secure;
    }

    boolean open() {
        return channel.isActive();
    }

    void lend(User to) {
        sentNs = 0;
        user = to;
    }

    /** Stamps the request and sends it, unless its call has lost the connection. */
    void send(User from, ByteBuffer request) {
        if (user != from) {
            return;
        }
        if (secure && !channel.eventLoop().inEventLoop()) {
            // Only the reading thread may encrypt.
            channel.eventLoop().execute(() -> send(from, request));
            return;
        }
        ByteBuffer bytes = request.duplicate();
        sentNs = System.nanoTime();
        try {
            if (!secure) {
                channel.writeNow(bytes);
                sentWhole = !bytes.hasRemaining();
            }
            if (bytes.hasRemaining()) {
                channel.writeAndFlush(Unpooled.wrappedBuffer(bytes), channel.voidPromise());
            }
        } catch (IOException e) {
            channel.eventLoop().execute(() -> fail(Failure.cause(e)));
        }
    }

    void close() {
        User current = user;
        if (current != null) {
            current.exchange().sentNs = sentNs;
        }
        user = null;
        channel.close();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        User current = user;
        if (current == null || sentNs == 0 || message.decoderResult().isFailure()) {
            fail(channel.isActive() ? "the answer is not valid HTTP" : "the server closed the connection early");
            return;
        }
        Exchange exchange = current.exchange();
        if (message instanceof HttpResponse response) {
            exchange.sentNs = sentNs;
            exchange.status = response.status().code();
            exchange.contentType = response.headers().get(HttpHeaderNames.CONTENT_TYPE, "");
            keepAlive = HttpUtil.isKeepAlive(response);
        }
        if (message instanceof HttpContent content && content.content().isReadable()) {
            if (exchange.size > Exchange.LIMIT_BYTES) {
                fail("the answer is longer than " + (Exchange.LIMIT_BYTES >> 20) + " MiB");
                return;
            }
            exchange.append(content.content(), intake.readNs);
            current.received();
        }
        if (message instanceof LastHttpContent) {
            exchange.endedNs = intake.readNs;
            user = null;
            // The rest of a long request may still be queued, and the next must not overtake it.
            current.ended(keepAlive && sentWhole);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail("the server closed the connection early");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(Failure.cause(cause));
    }

    private void fail(String cause) {
        User current = user;
        close();
        if (current != null) {
            current.broken(cause);
        }
    }
}
