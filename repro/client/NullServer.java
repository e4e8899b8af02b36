package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/**
 * A server in our own process that does no work, for warming and measuring the client. It answers a POST with a
 * stream whose id is how many nanoseconds it held the request, and echoes on a WebSocket.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write shows at the client
final class NullServer implements AutoCloseable {
    static final String AT_ONCE = "/at-once";
    static final String HELD = "/held";
    static final String ECHO = "/echo";
    private static final int TOKENS = 16;
    private static final int HOLD_MS = 20;
    private static final byte[] TOKEN =
            "data: {\"object\":\"chunk\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\" a\"},\"token_ids\":[7]}]}\n\n"
                    .getBytes(UTF_8);
    private static final byte[] END =
            "data: {\"choices\":[{\"finish_reason\":\"length\"}],\"usage\":{\"completion_tokens\":16}}\n\ndata: [DONE]\n\n"
                    .getBytes(UTF_8);

    private final EventLoopGroup thread = Wire.thread("null-server");
    private final Channel listener = Wire.listen(thread, pipeline -> {
        Stamp stamp = new Stamp();
        pipeline.addLast(
                stamp,
                new HttpServerCodec(),
                new HttpObjectAggregator(Exchange.LIMIT_BYTES),
                new WebSocketServerProtocolHandler(ECHO),
                new Answer(stamp));
    });

    Endpoint endpoint() {
        return Endpoint.loopback(((InetSocketAddress) listener.localAddress()).getPort());
    }

    @Override
    public void close() {
        Wire.stop(thread);
    }

    private static final class Answer extends SimpleChannelInboundHandler<Object> {
        private final Stamp stamp;

        Answer(Stamp stamp) {
            this.stamp = stamp;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (message instanceof TextWebSocketFrame frame) {
                context.writeAndFlush(frame.retain());
            } else if (message instanceof HttpRequest request) {
                context.executor()
                        .schedule(
                                () -> answer(context), request.uri().equals(HELD) ? HOLD_MS : 0, TimeUnit.MILLISECONDS);
            }
        }

        private void answer(ChannelHandlerContext context) {
            HttpResponse response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
            HttpUtil.setTransferEncodingChunked(response, true);
            context.write(response);
            context.write(
                    content(("data: {\"id\":\"" + (System.nanoTime() - stamp.readNs) + "\"}\n\n").getBytes(UTF_8)));
            context.writeAndFlush(content(TOKEN));
            for (int i = 1; i < TOKENS; i++) {
                context.write(content(TOKEN));
            }
            context.writeAndFlush(new DefaultLastHttpContent(Unpooled.wrappedBuffer(END)));
        }

        private static HttpContent content(byte[] bytes) {
            return new DefaultHttpContent(Unpooled.wrappedBuffer(bytes));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
