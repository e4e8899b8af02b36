package repro.gpu;

import java.util.Arrays;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;

/**
 * Prints how many GB a second all the processor's threads read from memory. It needs a JVM of its own, since only the
 * optimising compiler turns its loop into vector instructions, and it uses nothing but the JDK.
 */
public final class MemoryProbe {
    private static final int PASSES = 16;

    /** Short calls let the compiler replace the loop early. */
    private static final int STRETCH = 1 << 14;

    /** Places that lie a power of two apart would crowd the same lines of the cache. */
    private static final int ASKEW = 1040;

    /** Keeps the compiler from dropping the reads. */
    private static volatile int sink;

    private MemoryProbe() {}

    /** The arguments are the number of threads and the MiB that each reads. */
    public static void main(String[] args) {
        int threads = Integer.parseInt(args[0]);
        int quarter = (Integer.parseInt(args[1]) << 16) - STRETCH;
        long[] endsNs = new long[PASSES + 1];
        Phaser together = new Phaser(threads) {
            @Override
            protected boolean onAdvance(int pass, int parties) {
                endsNs[pass] = System.nanoTime();
                if (pass == PASSES) {
                    long bestNs = IntStream.range(0, PASSES)
                            .mapToLong(i -> endsNs[i + 1] - endsNs[i])
                            .min()
                            .orElseThrow();
                    System.out.println(16.0 * quarter * threads / bestNs);
                }
                return pass == PASSES;
            }
        };
        for (int thread = 0; thread < threads; thread++) {
            new Thread(() -> {
                        // The thread that fills an array gets it in the memory nearest to it.
                        int[] numbers = new int[4 * (quarter + ASKEW)];
                        Arrays.fill(numbers, 1);
                        while (together.arriveAndAwaitAdvance() > 0) {
                            int sum = 0;
                            for (int at = 0; at < quarter; at += STRETCH) {
                                sum += read(numbers, at, quarter + ASKEW);
                            }
                            sink = sum;
                        }
                    })
                    .start();
        }
    }

    /** Four places at once, as a matrix product reads several rows, keep more requests in flight than one does. */
    private static int read(int[] numbers, int from, int apart) {
        int sum = 0;
        for (int i = from; i < from + STRETCH; i++) {
            sum += numbers[i] + numbers[i + apart] + numbers[i + 2 * apart] + numbers[i + 3 * apart];
        }
        return sum;
    }
}
