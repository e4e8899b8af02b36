package repro.client;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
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
    private final DirectChannel channel;
    private final Intake intake;
    private final boolean secure;
    private volatile @Nullable Call user;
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

    void lend(Call to) {
        sentNs = 0;
        user = to;
    }

    /** Stamps the request and sends it, unless its call has lost the connection. */
    void send(Call from, Encoder.Message request) {
        if (user != from) {
            return;
        }
        if (secure && !channel.eventLoop().inEventLoop()) {
            // Only the reading thread may encrypt.
            channel.eventLoop().execute(() -> send(from, request));
            return;
        }
        ByteBuffer[] bytes = request.buffers();
        sentNs = System.nanoTime();
        try {
            if (!secure) {
                channel.writeNow(bytes);
            }
            if (bytes[0].hasRemaining() || bytes[1].hasRemaining()) {
                sentWhole = secure;
                channel.writeAndFlush(Unpooled.wrappedBuffer(bytes), channel.voidPromise());
            }
        } catch (IOException e) {
            channel.eventLoop().execute(() -> fail(Failure.cause(e)));
        }
    }

    void close() {
        Call current = user;
        if (current != null) {
            current.exchange().sentAt(sentNs);
        }
        user = null;
        channel.close();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        Call current = user;
        if (current == null || sentNs == 0 || message.decoderResult().isFailure()) {
            fail(channel.isActive() ? "the answer is not valid HTTP" : "the server closed the connection early");
            return;
        }
        Exchange exchange = current.exchange();
        if (message instanceof HttpResponse response) {
            exchange.sentAt(sentNs);
            exchange.status = response.status().code();
            exchange.headers = response.headers();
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
        Call current = user;
        close();
        if (current != null) {
            current.broken(cause);
        }
    }
}
