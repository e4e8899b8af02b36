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
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import repro.base.Json;
import repro.base.Programs;

/**
 * The scripted server that every client is measured against. It runs in its own process, never looks at a prompt, and
 * logs when it read each request and wrote each token. GET /script/TTFT_US/GAP_US/TOKENS/REQUESTS sets its pace and clears
 * the log; a negative gap sends each answer in one write. It speaks HTTP and HTTPS on the same port.
 */
final class TimingServer extends SimpleChannelInboundHandler<HttpObject> {
    /** A measured request's X-Request-Id is this and its number. Any other request is a warm-up, and is answered at once. */
    static final String ID_PREFIX = "timed-";

    /** As long as vLLM's page. It costs this server nothing to make, so repro reads it as often as it ever does. */
    private static final byte[] METRICS =
            ("vllm:num_requests_running{engine=\"0\"} 1.0\nvllm:num_requests_waiting{engine=\"0\"} 0.0\n"
                            + "vllm:request_queue_time_seconds_bucket{engine=\"0\",le=\"0.5\",model_name=\"m\"} 12.0\n"
                                    .repeat(750))
                    .getBytes(UTF_8);

    /** The file in which it leaves its certificate. */
    static final String CERTIFICATE = "server.pem";

    private static final String PLAIN = "plain";
    private static final int READ_BYTES = 1 << 16;
    private static final Map<Integer, List<Answer>> ANSWERS = new HashMap<>();

    private static List<Answer> answers = List.of();

    /** For each request, when it was read and then when each token was written. */
    private static long[][] logNs;

    private static long ttftNs;
    private static long gapNs;
    private static long firstNs;
    private static long firstEpochMs;
    private static long firstCpuNs;
    private static long lastNs;
    private static long lastCpuNs;
    private static int answered;

    private long readNs;
    private long requestNs;
    private HttpRequest request;

    /** The server's own time starts at a request's first read, before it is decoded, so that no client pays for that. */
    private final class Stamp extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            readNs = System.nanoTime();
            context.fireChannelRead(message);
        }
    }

    public static void main(String[] args) throws Exception {
        SslContext tls = tls(Path.of(args[1]));
        boolean epoll = Epoll.isAvailable();
        new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(
                        1, epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory()))
                .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(READ_BYTES))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        TimingServer server = new TimingServer();
                        channel.pipeline()
                                .addLast(server.new Stamp(), new OptionalSslHandler(tls))
                                .addLast(PLAIN, new ChannelInboundHandlerAdapter())
                                .addLast(
                                        new HttpRequestDecoder(new HttpDecoderConfig().setMaxChunkSize(READ_BYTES)),
                                        new HttpResponseEncoder(),
                                        server);
                    }
                })
                .bind("127.0.0.1", Integer.parseInt(args[0]))
                .sync();
    }

    private static SslContext tls(Path folder) throws GeneralSecurityException, IOException {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        String store = folder.resolve("server.p12").toString();
        String password = "throwaway";
        Programs.run(
                        60,
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=bench",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store,
                        "-storepass",
                        password)
                .orFail("keytool");
        Programs.run(
                        60,
                        keytool,
                        "-exportcert",
                        "-rfc",
                        "-file",
                        folder.resolve(CERTIFICATE).toString(),
                        "-keystore",
                        store,
                        "-storepass",
                        password)
                .orFail("keytool");
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(new File(store), password.toCharArray()), password.toCharArray());
        return SslContextBuilder.forServer(keys).build();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message instanceof HttpRequest head) {
            request = head;
            requestNs = readNs;
        }
        if (!(message instanceof LastHttpContent)) {
            return;
        }
        String id = request.headers().get("X-Request-Id", "");
        if (!request.uri().endsWith("/completions")) {
            page(context, request.uri());
        } else if (id.startsWith(ID_PREFIX)) {
            if (firstNs == 0) {
                firstNs = requestNs;
                firstCpuNs = cpuNs();
                firstEpochMs = System.currentTimeMillis();
            }
            int index = Integer.parseInt(id.substring(ID_PREFIX.length()));
            logNs[index][0] = requestNs;
            answer(context, answers.get(index % answers.size()), logNs[index], 0);
        } else {
            write(context, answers.getFirst().slice(0, 1));
            write(context, answers.getFirst().slice(1, answers.getFirst().tokens()));
        }
    }

    /** Sends the tokens that are due, and comes back for the next. */
    private static void answer(ChannelHandlerContext context, Answer answer, long[] timesNs, int next) {
        int step = gapNs < 0 ? answer.tokens() : 1;
        for (int from = next; from < answer.tokens(); from += step) {
            long nowNs = System.nanoTime();
            long waitNs = timesNs[0] + ttftNs + from * gapNs - nowNs;
            if (waitNs > 0) {
                int later = from;
                context.executor()
                        .schedule(() -> answer(context, answer, timesNs, later), waitNs, TimeUnit.NANOSECONDS);
                return;
            }
            timesNs[1 + from] = nowNs;
            write(context, answer.slice(from, from + step));
        }
        if (++answered == logNs.length) {
            lastNs = System.nanoTime();
            lastCpuNs = cpuNs();
        }
    }

    /** Past the encoder, since the bytes are encoded already. */
    private static void write(ChannelHandlerContext context, ByteBuf bytes) {
        context.pipeline().context(PLAIN).writeAndFlush(bytes, context.voidPromise());
    }

    private static void page(ChannelHandlerContext context, String path) {
        Object body = Map.of("object", "list", "data", List.of(Map.of("id", "m", "object", "model")));
        if (path.startsWith("/script/")) {
            script(Stream.of(path.split("/"))
                    .skip(2)
                    .mapToInt(Integer::parseInt)
                    .toArray());
        } else if (path.equals("/log")) {
            body = log();
        }
        boolean known = path.matches("/script/.*|/log|/health|/v1/models|/metrics");
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                known ? HttpResponseStatus.OK : HttpResponseStatus.NOT_FOUND,
                path.equals("/metrics")
                        ? Unpooled.wrappedBuffer(METRICS)
                        : Unpooled.copiedBuffer(Json.tree(body).toString(), UTF_8));
        response.headers()
                .set("Content-Type", "application/json")
                .setInt("Content-Length", response.content().readableBytes());
        context.writeAndFlush(response);
    }

    private static void script(int[] values) {
        ttftNs = 1000L * values[0];
        gapNs = 1000L * values[1];
        answers = ANSWERS.computeIfAbsent(
                values[2],
                tokens -> IntStream.range(0, 64)
                        .mapToObj(seed -> Answer.of(seed, tokens))
                        .toList());
        logNs = new long[values[3]][1 + values[2]];
        firstNs = 0;
        answered = 0;
        // With its large young generation emptied now, the server does not pause during a trial.
        System.gc();
    }

    private static Map<String, Object> log() {
        List<long[]> paced = gapNs < 0 ? List.of() : List.of(logNs);
        return Map.of(
                "ttfts",
                paced.stream().map(times -> (times[1] - times[0]) / 1e9).toList(),
                "itls",
                paced.stream().map(Floor::gapsS).toList(),
                "first_epoch_ms",
                firstEpochMs,
                "answered",
                answered,
                "span_s",
                (lastNs - firstNs) / 1e9,
                "busy",
                (lastCpuNs - firstCpuNs) / (double) (lastNs - firstNs));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }

    private static long cpuNs() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }
}
