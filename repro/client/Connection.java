package repro.client;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;
import repro.base.Failure;

/** One HTTP/1.1 connection, which carries one call at a time. Only the client's thread touches it. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports a failed write or close to exceptionCaught
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    /** The call that holds the connection. */
    interface User {
        Exchange exchange();

        void received();

        void ended(boolean reusable);

        void broken(String cause);
    }

    final Stamp stamp = new Stamp();
    final Channel channel;

    @Nullable
    User user;

    long idleSinceNs;
    private boolean keepAlive;

    Connection(Channel channel) {
        this.channel = channel;
    }

    void close() {
        user = null;
        channel.close();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        User current = user;
        if (current == null || message.decoderResult().isFailure()) {
            fail(channel.isActive() ? "the answer is not valid HTTP" : "the server closed the connection early");
            return;
        }
        Exchange exchange = current.exchange();
        if (message instanceof HttpResponse response) {
            exchange.status = response.status().code();
            exchange.contentType = response.headers().get(HttpHeaderNames.CONTENT_TYPE, "");
            keepAlive = HttpUtil.isKeepAlive(response);
        }
        if (message instanceof HttpContent content && content.content().isReadable()) {
            if (exchange.size > Exchange.LIMIT_BYTES) {
                fail("the answer is longer than " + (Exchange.LIMIT_BYTES >> 20) + " MiB");
                return;
            }
            exchange.append(content.content(), stamp.readNs);
            current.received();
        }
        if (message instanceof LastHttpContent) {
            exchange.endedNs = stamp.readNs;
            user = null;
            current.ended(keepAlive);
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
