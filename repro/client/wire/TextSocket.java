package repro.client.wire;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Json;

/** A WebSocket of JSON messages, each stamped when it is read and parsed by whoever takes it. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports a failed write to exceptionCaught
public final class TextSocket implements AutoCloseable {
    private static final int LIMIT_BYTES = 16 << 20;
    private static final double CONNECT_LIMIT_S = 30;

    /** A message, and when it came. */
    public record Message(double atS, JsonNode json) {}

    private sealed interface Item {}

    private record Opened() implements Item {}

    private record Text(double atS, byte[] bytes) implements Item {}

    private record Closed(String cause) implements Item {}

    private final EventLoopGroup thread = Wire.thread("stopwatch");
    private final BlockingQueue<Item> inbox = new LinkedBlockingQueue<>();
    private final Bootstrap bootstrap;
    private @Nullable Channel channel;

    public TextSocket(Endpoint endpoint, String path) {
        WebSocketClientProtocolConfig config = WebSocketClientProtocolConfig.newBuilder()
                .webSocketUri(URI.create(endpoint.base().toString().replaceFirst("^http", "ws") + path))
                .customHeaders(
                        new DefaultHttpHeaders().set("Host", endpoint.base().getRawAuthority()))
                // The speech publisher's server takes an Origin header for a browser, and refuses it.
                .generateOriginHeader(false)
                .maxFramePayloadLength(LIMIT_BYTES)
                .build();
        bootstrap = Wire.client(thread, endpoint, Tls.of(endpoint), NioSocketChannel::new, pipeline -> {
            Stamp stamp = new Stamp();
            pipeline.addLast(
                    stamp,
                    new HttpClientCodec(),
                    new HttpObjectAggregator(1 << 16),
                    new WebSocketClientProtocolHandler(config),
                    new WebSocketFrameAggregator(LIMIT_BYTES),
                    new Reader(stamp));
        });
    }

    public void connect() {
        ChannelFuture connecting = bootstrap.connect();
        CompletableFuture<Boolean> tried = new CompletableFuture<>();
        connecting.addListener(_ -> tried.complete(true));
        Clock.join(tried);
        if (!connecting.isSuccess()) {
            throw Failure.run("cannot open the WebSocket: %s", Failure.cause(connecting.cause()));
        }
        channel = connecting.channel();
        take(CONNECT_LIMIT_S);
    }

    public void send(JsonNode message) {
        requireNonNull(channel).writeAndFlush(new TextWebSocketFrame(message.toString()));
    }

    public Message next(double limitS) {
        Text text = (Text) take(limitS);
        try {
            return new Message(text.atS(), Json.MAPPER.readTree(text.bytes()));
        } catch (IOException e) {
            throw Failure.run("the server sent a message that is not JSON");
        }
    }

    @Override
    public void close() {
        if (channel != null) {
            channel.close().awaitUninterruptibly(1, TimeUnit.SECONDS);
        }
        Wire.stop(thread);
    }

    private Item take(double limitS) {
        try {
            return switch (inbox.poll(Clock.nanos(limitS), TimeUnit.NANOSECONDS)) {
                case null -> throw Failure.run("the WebSocket gave no complete answer within the time limit");
                case Closed closed -> throw Failure.run("the WebSocket closed early: %s", closed.cause());
                case Item item -> item;
            };
        } catch (InterruptedException e) {
            throw Failure.interrupted();
        }
    }

    private final class Reader extends SimpleChannelInboundHandler<TextWebSocketFrame> {
        private final Stamp stamp;

        Reader(Stamp stamp) {
            this.stamp = stamp;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, TextWebSocketFrame frame) {
            inbox.add(new Text(Clock.seconds(stamp.readNs), ByteBufUtil.getBytes(frame.content())));
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) {
                inbox.add(new Opened());
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            inbox.add(new Closed("the server hung up"));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            inbox.add(new Closed(Tls.explain(cause)));
        }
    }
}
