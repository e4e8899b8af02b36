package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import repro.client.wire.Endpoint;
import repro.client.wire.SelfSigned;
import repro.client.wire.Stamp;
import repro.client.wire.Wire;

/**
 * A server in our own process that does no work, for warming and measuring the client. It answers a POST with a
 * stream whose id is how many nanoseconds it held the request, and echoes on a WebSocket.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write shows at the client
final class NullServer implements AutoCloseable {
    static final String AT_ONCE = "/at-once";
    static final String HELD = "/held";
    static final String ECHO = "/echo";
    private static final String PLAIN = "plain";
    private static final int TOKENS = 16;
    private static final int HOLD_MS = 20;
    private static final String HEAD =
            "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n";
    private static final String TOKEN = chunk(
            "{\"object\":\"chunk\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\" a\\n\"},\"token_ids\":[7]}]}");
    private static final byte[] REST = (TOKEN.repeat(TOKENS - 1)
                    + chunk("{\"choices\":[{\"finish_reason\":\"length\"}],\"usage\":{\"completion_tokens\":" + TOKENS
                            + "}}")
                    + chunk("[DONE]") + "0\r\n\r\n")
            .getBytes(UTF_8);

    private final EventLoopGroup thread = Wire.thread("null-server");
    private final Channel listener;

    private final boolean secure;

    NullServer(boolean secure) {
        this(secure, NullServer::serve);
    }

    private NullServer(boolean secure, BiConsumer<ChannelPipeline, Stamp> handlers) {
        this.secure = secure;
        listener = Wire.listen(thread, pipeline -> {
            Stamp stamp = new Stamp();
            pipeline.addLast(stamp);
            if (secure) {
                pipeline.addLast(
                        SelfSigned.ONE.server().newHandler(pipeline.channel().alloc()));
            }
            handlers.accept(pipeline.addLast(PLAIN, new ChannelInboundHandlerAdapter()), stamp);
        });
    }

    /** Takes each read for a request, which holds for very short ones. Warming up a decoder would double the cost of a rehearsal. */
    static NullServer unreading(boolean secure) {
        return new NullServer(secure, (pipeline, stamp) -> pipeline.addLast(new Answer(stamp)));
    }

    private static void serve(ChannelPipeline pipeline, Stamp stamp) {
        pipeline.addLast(
                new HttpRequestDecoder(),
                new HttpResponseEncoder(),
                new HttpObjectAggregator(Exchange.LIMIT_BYTES),
                new WebSocketServerProtocolHandler(ECHO),
                new Answer(stamp));
    }

    /** A new client of its own, which the caller must close. */
    Client client() {
        return new Client(endpoint(), secure ? Optional.of(SelfSigned.ONE.client()) : Optional.empty());
    }

    Endpoint endpoint() {
        return Endpoint.loopback(((InetSocketAddress) listener.localAddress()).getPort());
    }

    @Override
    public void close() {
        Wire.stop(thread);
    }

    /** An event in ASCII, as one chunk of an HTTP body. */
    private static String chunk(String data) {
        String event = "data: " + data + "\n\n";
        return Integer.toHexString(event.length()) + "\r\n" + event + "\r\n";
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
            } else if (message instanceof ByteBuf) {
                answer(context);
            } else if (message instanceof HttpRequest request) {
                context.executor()
                        .schedule(
                                () -> answer(context), request.uri().equals(HELD) ? HOLD_MS : 0, TimeUnit.MILLISECONDS);
            }
        }

        private void answer(ChannelHandlerContext context) {
            String first = HEAD + chunk("{\"id\":\"" + (System.nanoTime() - stamp.readNs) + "\"}") + TOKEN;
            // Written past the encoder, so that the rehearsal spends its time on the client.
            ChannelHandlerContext socket = context.pipeline().context(PLAIN);
            socket.writeAndFlush(Unpooled.wrappedBuffer(first.getBytes(UTF_8)));
            socket.writeAndFlush(Unpooled.wrappedBuffer(REST));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
