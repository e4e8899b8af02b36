package repro.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledHeapByteBuf;

/**
 * The buffer that Netty's decoder reads answers from. It does the few things that the decoder asks for each token directly
 * on its array, where Netty's own buffers go through several calls that the JVM's quick compiler does not merge.
 */
final class HeldBytes extends UnpooledHeapByteBuf {
    private final byte[] bytes;
    private final ByteBuf slice;

    HeldBytes(int capacity) {
        this(new byte[capacity]);
    }

    private HeldBytes(byte[] shared) {
        this(shared, new HeldBytes(shared, Unpooled.EMPTY_BUFFER));
    }

    private HeldBytes(byte[] bytes, ByteBuf slice) {
        super(UnpooledByteBufAllocator.DEFAULT, bytes, bytes.length);
        this.bytes = bytes;
        this.slice = slice;
    }

    /** Each chunk is copied before the next is taken, so one slice serves for all. */
    @Override
    public ByteBuf readRetainedSlice(int length) {
        int from = readerIndex();
        readerIndex(from + length);
        return slice.setIndex(from, from + length);
    }

    @Override
    public byte getByte(int index) {
        return bytes[index];
    }

    @Override
    public ByteBuf getBytes(int index, byte[] into, int intoIndex, int length) {
        System.arraycopy(bytes, index, into, intoIndex, length);
        return this;
    }

    /** The line that gives a chunk's size is too short for a search by whole words to pay. */
    @Override
    public int indexOf(int from, int to, byte value) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == value) {
                return at;
            }
        }
        return from <= to ? -1 : super.indexOf(from, to, value);
    }
}
