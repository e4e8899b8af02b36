package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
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
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.base.Json;

/**
 * The scripted server that every client is measured against. It runs in its own process and logs its own times.
 * GET /script/TTFT_US/GAP_US sets its pace and clears the log; a negative gap sends each answer in one write.
 */
final class TimingServer extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final List<Answer> ANSWERS =
            IntStream.range(0, 64).mapToObj(Answer::of).toList();
    private static final Pattern COMPLETIONS = Pattern.compile("/warm|.*/completions");

    private static DoubleStream.Builder ownMs = DoubleStream.builder();
    private static long ttftNs;
    private static long gapNs;
    private static long firstNs;
    private static long firstEpochMs;
    private static long firstCpuNs;
    private static long lastNs;
    private static int asked;
    private static int answered;

    private long readNs;

    /** The server's own time starts before it decodes a request, so that no client pays for that. */
    private final class Stamp extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            readNs = System.nanoTime();
            context.fireChannelRead(message);
        }
    }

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
                        TimingServer server = new TimingServer();
                        channel.pipeline()
                                .addLast(
                                        server.new Stamp(),
                                        new HttpRequestDecoder(),
                                        new HttpResponseEncoder(),
                                        new HttpObjectAggregator(1 << 20),
                                        server);
                    }
                })
                .bind("127.0.0.1", Integer.parseInt(args[0]))
                .sync();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {

        if (!request.method().equals(HttpMethod.POST)
                || !COMPLETIONS.matcher(request.uri()).matches()) {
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
        Answer answer = ANSWERS.get(asked++ % ANSWERS.size());
        if (warm) {
            for (int from = 0; from < Answer.TOKENS; from += 16) {
                write(context, answer.slice(from, from + 16));
            }
        } else {
            answer(context, answer, 0);
        }
    }

    /** Sends the tokens that are due, and comes back for the next. */
    private void answer(ChannelHandlerContext context, Answer answer, int next) {
        int step = gapNs < 0 ? Answer.TOKENS : 1;
        for (int from = next; from < Answer.TOKENS; from += step) {
            long waitNs = readNs + ttftNs + from * gapNs - System.nanoTime();
            if (waitNs > 0) {
                int later = from;
                context.executor().schedule(() -> answer(context, answer, later), waitNs, TimeUnit.NANOSECONDS);
                return;
            }
            if (from == 0) {
                ownMs.add((System.nanoTime() - readNs) / 1e6);
            }
            write(context, answer.slice(from, from + step));
        }
        lastNs = System.nanoTime();
        answered++;
    }

    /** Past the encoder, since the bytes are encoded already. */
    private static void write(ChannelHandlerContext context, ByteBuf bytes) {
        context.pipeline().firstContext().writeAndFlush(bytes, context.voidPromise());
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
}
