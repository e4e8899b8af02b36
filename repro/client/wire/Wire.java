package repro.client.wire;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Netty's set-up, shared by the HTTP client, the WebSocket client and the rehearsal server. */
public final class Wire {
    static {
        // Netty would otherwise look for a network card to name its channels by, and complain where there is none.
        System.getProperties().putIfAbsent("io.netty.machineId", "02:00:00:00:00:01");
    }

    private Wire() {}

    public static EventLoopGroup thread(String name) {
        EventLoopGroup thread =
                new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
        thread.execute(Scheduling::prompt);
        return thread;
    }

    public static void stop(EventLoopGroup thread) {
        thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    public static Bootstrap client(
            EventLoopGroup thread,
            Endpoint endpoint,
            Optional<SslContext> tls,
            ChannelFactory<Channel> channels,
            Consumer<ChannelPipeline> handlers) {
        return new Bootstrap()
                .group(thread)
                .channelFactory(channels)
                .option(ChannelOption.TCP_NODELAY, true)
                .remoteAddress(endpoint.address())
                .handler(initializer(pipeline -> {
                    // Checking a certificate takes milliseconds, which another thread must spend.
                    tls.ifPresent(context -> pipeline.addLast(context.newHandler(
                            pipeline.channel().alloc(), endpoint.host(), endpoint.port(), ForkJoinPool.commonPool())));
                    handlers.accept(pipeline);
                }));
    }

    public static Channel listen(EventLoopGroup thread, Consumer<ChannelPipeline> handlers) {
        return new ServerBootstrap()
                .group(thread)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(initializer(handlers))
                .bind("127.0.0.1", 0)
                .syncUninterruptibly()
                .channel();
    }

    private static ChannelHandler initializer(Consumer<ChannelPipeline> handlers) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                handlers.accept(channel.pipeline());
            }
        };
    }
}
