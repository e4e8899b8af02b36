package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * Stamps what a thread's sockets bring, and holds it back from the decoders for a millisecond. First tokens come in
 * bunches, and decoding one would make the stamps of the others late.
 */
@ChannelHandler.Sharable
@SuppressWarnings("FutureReturnValueIgnored") // a decoder's failure goes down its own pipeline
final class Intake extends ChannelInboundHandlerAdapter {
    private static final int BUFFER_BYTES = 1 << 16;

    private static final int CR_LF_CR_LF = 0x0D0A0D0A;

    private record Read(ChannelHandlerContext context, byte[] bytes, long atNs) {}

    private final Queue<Read> held = new ArrayDeque<>();

    private final ByteBuf buffer =
            Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(BUFFER_BYTES)));

    /** When the bytes that are being decoded came off their socket. */
    long readNs;

    private long stampNs;

    /** Has every socket read into the same buffer, and stamps each read as it returns. */
    RecvByteBufAllocator allocator() {
        return new DefaultMaxMessagesRecvByteBufAllocator() {
            @Override
            public ExtendedHandle newHandle() {
                return new MaxMessageHandle() {
                    @Override
                    public int guess() {
                        return BUFFER_BYTES;
                    }

                    @Override
                    public ByteBuf allocate(ByteBufAllocator unused) {
                        return buffer.clear();
                    }

                    @Override
                    public void lastBytesRead(int bytes) {
                        stampNs = System.nanoTime();
                        super.lastBytesRead(bytes);
                    }
                };
            }
        };
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {

        byte[] bytes = ByteBufUtil.getBytes(buffer);
        // This is how a stream ends, and a closed loop should send again at once.
        if (bytes.length >= Integer.BYTES && buffer.getInt(bytes.length - Integer.BYTES) == CR_LF_CR_LF) {
            context.executor().execute(this::passOn);
        } else if (held.isEmpty()) {
            context.executor().schedule(this::passOn, 1, TimeUnit.MILLISECONDS);
        }
        held.add(new Read(context, bytes, stampNs));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        passOn();
        readNs = System.nanoTime();
        context.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        passOn();
        context.fireExceptionCaught(cause);
    }

    private void passOn() {
        for (Read read = held.poll(); read != null; read = held.poll()) {
            readNs = read.atNs;
            read.context.fireChannelRead(Unpooled.wrappedBuffer(read.bytes)).fireChannelReadComplete();
        }
    }
}
