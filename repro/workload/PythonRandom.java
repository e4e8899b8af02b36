package repro.workload;

import org.apache.commons.math3.random.MersenneTwister;

/** The draws of CPython's {@code random.Random(seed)}, for a seed of at most 32 bits. */
final class PythonRandom {
    private final MersenneTwister twister;

    PythonRandom(long seed) {
        twister = new MersenneTwister(new int[] {(int) seed});
    }

    /** The index that {@code choice} takes from a list of this size. */
    int below(int size) {
        int drawn;
        do {
            drawn = twister.nextInt() >>> Integer.numberOfLeadingZeros(size);
        } while (drawn >= size);
        return drawn;
    }

    /** As {@code choices(population, k=count)}. */
    int[] choices(int[] population, int count) {
        int[] chosen = new int[count];
        for (int i = 0; i < count; i++) {
            chosen[i] = population[(int) (uniform(twister) * population.length)];
        }
        return chosen;
    }

    void shuffle(int[] items) {
        for (int i = items.length - 1; i > 0; i--) {
            int other = below(i + 1);
            int item = items[i];
            items[i] = items[other];
            items[other] = item;
        }
    }

    /** 53 bits from two draws. The library's own nextDouble takes 52. */
    static double uniform(MersenneTwister twister) {
        return ((twister.nextInt() >>> 5) * 0x1p26 + (twister.nextInt() >>> 6)) / 0x1p53;
    }
}
