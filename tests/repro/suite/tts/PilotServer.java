package repro.suite.tts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import repro.base.Json;
import repro.base.Node;
import repro.testing.Given;

/** Plays the record's events over the publisher's protocol, and refuses what the publisher's server refuses. */
final class PilotServer implements AutoCloseable {
    private static final Map<String, Set<String>> FIELDS = Map.of(
            "start",
                    Set.of(
                            "type",
                            "model",
                            "voice_profile",
                            "temperature",
                            "guidance",
                            "seed",
                            "max_active",
                            "batch_decode"),
            "submit",
                    Set.of(
                            "type",
                            "id",
                            "order",
                            "message",
                            "language",
                            "seconds",
                            "first",
                            "chunk",
                            "max_frames",
                            "align"),
            "finish", Set.of("type"));

    final List<JsonNode> received = new CopyOnWriteArrayList<>();
    volatile String model = SocketProtocol.MODEL;
    volatile int lostFrames;
    private final List<Node> trials = Given.json(Given.TTS).get("trials").list();
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Channel listener;
    private final float driftInLastTrial;
    private boolean busy;
    private int sessions;

    PilotServer(float driftInLastTrial) {
        this.driftInLastTrial = driftInLastTrial;
        listener = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        new HttpServerCodec(),
                                        new HttpObjectAggregator(1 << 16),
                                        new WebSocketServerProtocolHandler("/api/live-speech"),
                                        new Session());
                    }
                })
                .bind("127.0.0.1", 0)
                .syncUninterruptibly()
                .channel();
    }

    String url() {
        return "ws://127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort() + "/api/live-speech";
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    private final class Session extends SimpleChannelInboundHandler<Object> {
        private final Deque<Node> events = new ArrayDeque<>();
        private final Map<String, Integer> chunks = new HashMap<>();

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof WebSocketServerProtocolHandler.HandshakeComplete handshake) {
                if (handshake.requestHeaders().contains("Origin")) {
                    context.close();
                } else if (busy) {
                    send(context, Json.object().put("event", "unavailable").put("retryable", true));
                } else {
                    busy = true;
                    events.addAll(trials.get(sessions++).get("events").list());
                }
            }
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) throws IOException {
            if (message instanceof HttpRequest request) {
                FullHttpResponse state = new DefaultFullHttpResponse(
                        HttpVersion.HTTP_1_1,
                        request.uri().equals("/api/state") ? HttpResponseStatus.OK : HttpResponseStatus.NOT_FOUND,
                        Unpooled.copiedBuffer("{\"busy\":" + busy + "}", UTF_8));
                HttpUtil.setContentLength(state, state.content().readableBytes());
                context.writeAndFlush(state);
                return;
            }
            JsonNode json = Json.MAPPER.readTree(((TextWebSocketFrame) message).text());
            String type = json.path("type").asText();
            received.add(json);
            boolean early = type.equals("submit") && json.get("order").asInt() > 0 && chunks.isEmpty();
            if (early
                    || !json.propertyStream().allMatch(field -> FIELDS.get(type).contains(field.getKey()))) {
                send(context, Json.object().put("event", "error").put("message", "ValidationError"));
            } else if (!type.equals("submit") || json.get("order").asInt() == 0) {
                playUntil(
                        context,
                        type.equals("start") ? "ready" : type.equals("submit") ? "audio_chunk" : "session_done");
            }
        }

        private void playUntil(ChannelHandlerContext context, String last) {
            String kind = "";
            while (!kind.equals(last)) {
                ObjectNode event = ((ObjectNode) events.removeFirst().json()).without("at_ms");
                kind = event.get("event").asText();
                if (kind.equals("ready")) {
                    event.put("model", model);
                }
                if (kind.equals("audio_chunk")) {
                    int frames = List.of(2, 5, 5, 5, 1)
                                    .get(chunks.merge(event.get("id").asText(), 1, Integer::sum) - 1)
                            - lostFrames;
                    ByteBuffer pcm = ByteBuffer.allocate(4 * frames * 3840).order(ByteOrder.LITTLE_ENDIAN);
                    IntStream.range(0, frames * 3840)
                            .forEach(i -> pcm.putFloat(
                                    (float) Math.sin(i / 20.0) / 4 + (sessions == 4 ? driftInLastTrial : 0)));
                    event.put("pcm_f32", Base64.getEncoder().encodeToString(pcm.array()));
                }
                send(context, event);
            }
            if (last.equals("session_done")) {
                // As the real one, it stays busy for a moment.
                context.executor().schedule(() -> busy = false, 150, TimeUnit.MILLISECONDS);
            }
        }

        private static void send(ChannelHandlerContext context, JsonNode event) {
            context.writeAndFlush(new TextWebSocketFrame(event.toString()));
        }
    }
}
