package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import repro.client.wire.KernelStamps;

/**
 * Takes what a thread's sockets bring, and holds it back from the decoders for a millisecond. First tokens come in
 * bunches, and decoding one would make the reads of the others late. It makes no garbage for a read.
 */
@ChannelHandler.Sharable
@SuppressWarnings("FutureReturnValueIgnored") // a decoder's failure goes down its own pipeline
final class Intake extends ChannelInboundHandlerAdapter {
    static final int READ_BYTES = 1 << 16;
    static final int BEAT_MS = 20;

    private static final long CATCHING_UP_NS = 5_000_000;
    private static final int MOST_HELD_BYTES = 1 << 19;
    private static final int MOST_HELD_READS = 4096;
    private static final int CR_LF_CR_LF = 0x0D0A0D0A;

    private final ByteBuffer socketBytes = ByteBuffer.allocateDirect(READ_BYTES);
    private final ByteBuf socketBuffer = Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(socketBytes));
    private final @Nullable KernelStamps kernel =
            KernelStamps.reading(socketBytes).orElse(null);
    private final ByteBuf held = Unpooled.unreleasableBuffer(Unpooled.buffer(MOST_HELD_BYTES));
    private final ChannelHandlerContext[] contexts = new ChannelHandlerContext[MOST_HELD_READS];
    private final long[] stampsNs = new long[MOST_HELD_READS];
    private final long[] watchedNs = new long[MOST_HELD_READS];
    private final int[] ends = new int[MOST_HELD_READS + 1];
    private final Runnable passOn = this::passOn;
    private final boolean secure;
    private int reads;
    private int passed;
    private long beatNs = System.nanoTime();
    private long earlierBeatNs = beatNs;

    /** When the bytes that are being decoded came off their socket. */
    long readNs;

    /** When this thread was last known to be running, before it read them. */
    long lastWatchedNs;

    /** Where a connection gathers the content of the read that is being decoded. */
    final byte[] content = new byte[Body.LABEL_BYTES + READ_BYTES];

    /** Where a connection puts that read's bytes once they are decrypted. */
    final byte[] plain = new byte[READ_BYTES];

    Intake(boolean secure) {
        this.secure = secure;
    }

    /** To be called every {@link #BEAT_MS}. A gap between two calls shows that the thread was held up. */
    void beat() {
        earlierBeatNs = beatNs;
        beatNs = System.nanoTime();
    }

    /** A channel whose reads are stamped. It must be given {@link #allocator}. */
    DirectChannel channel() {
        return new DirectChannel(kernel);
    }

    /** Has every socket read into the same buffer. */
    RecvByteBufAllocator allocator() {
        return new DefaultMaxMessagesRecvByteBufAllocator() {
            @Override
            public ExtendedHandle newHandle() {
                return new MaxMessageHandle() {
                    @Override
                    public int guess() {
                        return READ_BYTES;
                    }

                    @Override
                    public ByteBuf allocate(ByteBufAllocator unused) {
                        return socketBuffer.clear();
                    }
                };
            }
        };
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        int length = socketBuffer.readableBytes();
        if (reads == MOST_HELD_READS || ends[reads] + length > MOST_HELD_BYTES) {
            passOn();
        }
        socketBuffer.getBytes(0, held.array(), ends[reads], length);
        // This is how a stream ends, and a closed loop should send again at once.
        if (length >= Integer.BYTES && socketBuffer.getInt(length - Integer.BYTES) == CR_LF_CR_LF) {
            context.executor().execute(passOn);
        } else if (reads == 0) {
            context.executor().schedule(passOn, 1, TimeUnit.MILLISECONDS);
        }
        contexts[reads] = context;
        stampsNs[reads] = ((DirectChannel) context.channel()).arrivedNs;
        // After a hold-up the beat may come first, and only then the reads of what has been waiting.
        boolean waited = stampsNs[reads] - beatNs < (KernelStamps.seen() ? 0 : CATCHING_UP_NS);
        watchedNs[reads] = waited ? earlierBeatNs : beatNs;
        ends[reads + 1] = ends[reads] + length;
        reads++;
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
        while (passed < reads) {
            int i = passed++;
            readNs = stampsNs[i];
            lastWatchedNs = watchedNs[i];
            held.setIndex(ends[i], ends[i + 1]);
            // TLS keeps the start of a record until its end comes, so it needs bytes of its own.
            contexts[i]
                    .fireChannelRead(secure ? Unpooled.copiedBuffer(held) : held)
                    .fireChannelReadComplete();
        }
        reads = 0;
        passed = 0;
    }
}
