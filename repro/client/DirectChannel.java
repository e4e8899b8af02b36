package repro.client;

import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A channel that any thread can write to at once. Netty's own writes wait for the thread that reads. */
final class DirectChannel extends NioSocketChannel {
    /** Writes as much as the system takes. */
    void writeNow(ByteBuffer[] bytes) throws IOException {
        javaChannel().write(bytes);
    }
}
