package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;
import repro.client.wire.KernelStamps;

/** A channel that stamps each read, and that any thread can write to at once. Netty's own writes wait for the thread that reads. */
final class DirectChannel extends NioSocketChannel {
    private final @Nullable KernelStamps kernel;
    private final int fd;
    private volatile long sentNs;

    /** When the bytes of the last read came: by the kernel's stamp where there is one, or else as the read returned. */
    long arrivedNs = System.nanoTime();

    /** With the kernel's stamps, every read must go to the buffer that they were made for. */
    DirectChannel(@Nullable KernelStamps kernel) {
        this.kernel = kernel;
        fd = kernel == null ? -1 : kernel.watch(javaChannel());
    }

    /** When the current request was sent; 0 until it is. */
    long sentNs() {
        return sentNs;
    }

    void sentAt(long timeNs) {
        sentNs = timeNs;
    }

    /** Starts the clock of a request, and writes as much of it as the system takes. */
    void writeNow(ByteBuffer[] bytes) throws IOException {
        sentNs = System.nanoTime();
        javaChannel().write(bytes);
    }

    @Override
    @SuppressWarnings("deprecation") // the handle is how Netty's own read says what it tried
    protected int doReadBytes(ByteBuf into) throws Exception {
        if (kernel == null) {
            int count = super.doReadBytes(into);
            arrivedNs = System.nanoTime();
            return count;
        }
        if (!isOpen()) {
            // Its descriptor may be another socket's by now.
            throw new ClosedChannelException();
        }
        unsafe().recvBufAllocHandle().attemptedBytesRead(into.writableBytes());
        int count = kernel.read(fd);
        if (count > 0) {
            long nowNs = System.nanoTime();
            arrivedNs = believable(kernel.ageNs(nowNs), nowNs, arrivedNs, sentNs);
            into.writerIndex(count);
        }
        return count;
    }

    /**
     * The time that an age gives, unless that is in the future or before the send, as when the wall clock was set in between.
     * It is never before the last read's, though a packet that overtook another has an earlier stamp.
     */
    static long believable(long ageNs, long nowNs, long lastNs, long sentNs) {
        return ageNs < 0 || ageNs > nowNs - sentNs ? nowNs : Math.max(nowNs - ageNs, lastNs);
    }
}
