package repro.client;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import repro.base.Clock;
import repro.client.wire.Pages;

/**
 * An answer's bytes in one array, with the time at which each came. While it arrives an answer is kept in {@link Pages},
 * as a list of reads: each is its time, its length and its bytes. One body can be filled from many answers in turn.
 */
final class Body {
    /** What goes before a read's bytes. */
    static final int LABEL_BYTES = Long.BYTES + Integer.BYTES;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

    byte[] bytes = new byte[0];
    int size;

    private int[] ends = new int[16];
    private double[] offsetsS = new double[16];
    private int reads;
    private int lastFound;

    /** Writes the label of a read whose bytes follow it in the same array. */
    static void label(byte[] read, long atNs, int length) {
        LONGS.set(read, 0, atNs);
        INTS.set(read, Long.BYTES, length);
    }

    Body fill(Pages received, long sentNs) {
        if (bytes.length < received.size()) {
            bytes = new byte[received.size() + received.size() / 4];
        }
        received.copyTo(bytes);
        size = 0;
        reads = 0;
        lastFound = 0;
        for (int at = 0; at < received.size(); reads++) {
            if (reads == ends.length) {
                ends = Arrays.copyOf(ends, 2 * reads);
                offsetsS = Arrays.copyOf(offsetsS, 2 * reads);
            }
            // In seconds, as the answer's length is, so that a byte of the last read comes exactly at the end.
            offsetsS[reads] = Clock.seconds((long) LONGS.get(bytes, at)) - Clock.seconds(sentNs);
            int length = (int) INTS.get(bytes, at + Long.BYTES);
            System.arraycopy(bytes, at + LABEL_BYTES, bytes, size, length);
            at += LABEL_BYTES + length;
            size += length;
            ends[reads] = size;
        }
        return this;
    }

    /** Seconds from the send to the read that brought this byte. Bytes must be asked for in their order. */
    double offsetOf(int index) {
        while (ends[lastFound] <= index) {
            lastFound++;
        }
        return offsetsS[lastFound];
    }

    /** The body's length after each read. */
    int[] readEnds() {
        return Arrays.copyOf(ends, reads);
    }
}
