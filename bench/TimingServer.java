package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import repro.analysis.Stats;
import repro.base.Json;

/**
 * The scripted server that every client is measured against. It runs in its own process and logs its own times.
 * GET /script/TTFT_US/GAP_US sets its pace and clears the log; a negative gap sends each answer in one write.
 */
final class TimingServer extends SimpleChannelInboundHandler<FullHttpRequest> {
    static final int TOKENS = 128;
    private static final String HEAD =
            "data: {\"id\":\"chatcmpl-1\",\"object\":\"chat.completion.chunk\",\"created\":1,\"model\":\"m\",\"choices\":[";
    private static final ByteBuf TOKEN =
            constant(HEAD + "{\"index\":0,\"delta\":{\"content\":\" word\"},\"finish_reason\":null}]}\n\n");
    private static final ByteBuf LAST =
            constant(HEAD + "{\"index\":0,\"delta\":{\"content\":\" word\"},\"finish_reason\":\"length\"}]}\n\n");
    private static final ByteBuf END = constant(HEAD
            + "],\"usage\":{\"prompt_tokens\":16,\"completion_tokens\":128,\"total_tokens\":144}}\n\ndata: [DONE]\n\n");

    private static DoubleStream.Builder ownMs = DoubleStream.builder();
    private static long ttftNs;
    private static long gapNs;
    private static long firstNs;
    private static long firstEpochMs;
    private static long firstCpuNs;
    private static long lastNs;
    private static int answered;

    private long readNs;

    public static void main(String[] args) throws InterruptedException {
        boolean epoll = Epoll.isAvailable();
        new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(
                        1, epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory()))
                .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(new HttpServerCodec(), new HttpObjectAggregator(1 << 20), new TimingServer());
                    }
                })
                .bind("127.0.0.1", Integer.parseInt(args[0]))
                .sync();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        readNs = System.nanoTime();
        if (!request.method().equals(HttpMethod.POST) || !request.uri().matches("/warm|.*/completions")) {
            page(context, request.uri());
            return;
        }
        boolean warm = request.uri().equals("/warm")
                || request.content().toString(UTF_8).contains("Warm-up");
        if (!warm && firstNs == 0) {
            firstNs = readNs;
            firstCpuNs = cpuNs();
            firstEpochMs = System.currentTimeMillis();
        }
        HttpResponse response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
        response.headers().set("Content-Type", "text/event-stream").set("Transfer-Encoding", "chunked");
        context.write(response);
        context.executor().schedule(() -> token(context, 0, warm), warm ? 0 : ttftNs, TimeUnit.NANOSECONDS);
    }

    private void token(ChannelHandlerContext context, int from, boolean warm) {
        if (from == 0 && !warm) {
            ownMs.add((System.nanoTime() - readNs) / 1e6);
        }
        for (int i = from; i < TOKENS - 1; i++) {
            context.write(new DefaultHttpContent(TOKEN.duplicate()), context.voidPromise());
            if (warm ? i % 16 == 0 : gapNs >= 0) {
                context.flush();
            }
            if (gapNs > 0 && !warm) {
                int next = i + 1;
                context.executor()
                        .schedule(
                                () -> token(context, next, false),
                                readNs + ttftNs + next * gapNs - System.nanoTime(),
                                TimeUnit.NANOSECONDS);
                return;
            }
        }
        context.write(new DefaultHttpContent(LAST.duplicate()));
        context.writeAndFlush(new DefaultLastHttpContent(END.duplicate()));
        lastNs = warm ? lastNs : System.nanoTime();
        answered += warm ? 0 : 1;
    }

    private static void page(ChannelHandlerContext context, String path) {
        Object body = Map.of("object", "list", "data", List.of(Map.of("id", "m", "object", "model")));
        if (path.startsWith("/script/")) {
            ttftNs = 1000 * Long.parseLong(path.split("/")[2]);
            gapNs = 1000 * Long.parseLong(path.split("/")[3]);
            ownMs = DoubleStream.builder();
            firstNs = 0;
            answered = 0;
        } else if (path.equals("/log")) {
            body = Map.of(
                    "ttft_ms",
                    Stats.median(ownMs.build().toArray()),
                    "first_epoch_ms",
                    firstEpochMs,
                    "answered",
                    answered,
                    "span_s",
                    (lastNs - firstNs) / 1e9,
                    "busy",
                    (cpuNs() - firstCpuNs) / (double) (lastNs - firstNs));
            ownMs = DoubleStream.builder();
        }
        boolean known = path.matches("/script/.*|/log|/health|/v1/models");
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                known ? HttpResponseStatus.OK : HttpResponseStatus.NOT_FOUND,
                Unpooled.copiedBuffer(Json.tree(body).toString(), UTF_8));
        response.headers()
                .set("Content-Type", "application/json")
                .setInt("Content-Length", response.content().readableBytes());
        context.writeAndFlush(response);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }

    private static long cpuNs() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private static ByteBuf constant(String text) {
        return Unpooled.unreleasableBuffer(Unpooled.directBuffer().writeBytes(text.getBytes(UTF_8)));
    }
}
