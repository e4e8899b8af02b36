package repro.client;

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
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Netty's set-up, shared by the HTTP client, the WebSocket client and the rehearsal server. */
final class Wire {

    static {
        // Netty would check on every byte read that its buffer is still in use. Its checks of bounds stay.
        System.setProperty("io.netty.buffer.checkAccessible", "false");
        // The leak detector takes a stack trace for a sample of the buffers, in the middle of a read.
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    }

    private Wire() {}

    static EventLoopGroup thread(String name) {
        EventLoopGroup thread =
                new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
        thread.execute(Scheduling::prompt);
        return thread;
    }

    static void stop(EventLoopGroup thread) {
        thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    static Bootstrap client(
            EventLoopGroup thread,
            Endpoint endpoint,
            ChannelFactory<Channel> channels,
            Consumer<ChannelPipeline> handlers) {
        Optional<SslContext> tls = endpoint.secure() ? Optional.of(tls()) : Optional.empty();
        return new Bootstrap()
                .group(thread)
                .channelFactory(channels)
                .option(ChannelOption.TCP_NODELAY, true)
                .remoteAddress(endpoint.address())
                .handler(initializer(pipeline -> {
                    tls.ifPresent(context -> pipeline.addLast(
                            context.newHandler(pipeline.channel().alloc(), endpoint.host(), endpoint.port())));
                    handlers.accept(pipeline);
                }));
    }

    static Channel listen(EventLoopGroup thread, Consumer<ChannelPipeline> handlers) {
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

    private static SslContext tls() {
        try {
            return SslContextBuilder.forClient()
                    .endpointIdentificationAlgorithm("HTTPS")
                    .build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
