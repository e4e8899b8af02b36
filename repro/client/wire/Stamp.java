package repro.client.wire;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** Notes when bytes came off the socket, before any decoder sees them. */
public final class Stamp extends ChannelInboundHandlerAdapter {
    public long readNs;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        readNs = System.nanoTime();
        context.fireChannelRead(message);
    }
}
