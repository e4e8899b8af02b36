package repro.workload.random;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The {@code hash} of an ASCII text in CPython 3.11 and later: SipHash-1-3 (Aumasson and Bernstein 2012). */
public final class PythonHash {
    private final long key0;
    private final long key1;

    /** As with this PYTHONHASHSEED: 0 gives a key of zeros, and any other seeds a linear congruential generator. */
    public PythonHash(long seed) {
        ByteBuffer key = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
        int state = (int) seed;
        while (seed != 0 && key.hasRemaining()) {
            state = state * 214013 + 2531011;
            key.put((byte) (state >>> 16));
        }
        key0 = key.getLong(0);
        key1 = key.getLong(8);
    }

    public long of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        byte[] padded = Arrays.copyOf(bytes, (bytes.length / 8 + 1) * 8);
        padded[padded.length - 1] = (byte) bytes.length;
        long[] v = {
            key0 ^ 0x736f6d6570736575L,
            key1 ^ 0x646f72616e646f6dL,
            key0 ^ 0x6c7967656e657261L,
            key1 ^ 0x7465646279746573L
        };
        ByteBuffer words = ByteBuffer.wrap(padded).order(ByteOrder.LITTLE_ENDIAN);
        while (words.hasRemaining()) {
            long word = words.getLong();
            v[3] ^= word;
            round(v);
            v[0] ^= word;
        }
        v[2] ^= 0xff;
        for (int i = 0; i < 3; i++) {
            round(v);
        }
        return v[0] ^ v[1] ^ v[2] ^ v[3];
    }

    private static void round(long[] v) {
        mix(v, 0, 1, 13);
        mix(v, 2, 3, 16);
        v[0] = Long.rotateLeft(v[0], 32);
        mix(v, 2, 1, 17);
        mix(v, 0, 3, 21);
        v[2] = Long.rotateLeft(v[2], 32);
    }

    private static void mix(long[] v, int sum, int other, int turn) {
        v[sum] += v[other];
        v[other] = Long.rotateLeft(v[other], turn) ^ v[sum];
    }
}
