package repro.workload.random;

/** The draws of CPython's {@code random.Random(seed)}, for a seed of at most 32 bits. */
public final class PythonRandom {
    private final Twister twister;

    public PythonRandom(long seed) {
        twister = Twister.keyed((int) seed);
    }

    /** The index that {@code choice} takes from a list of this size. */
    public int below(int size) {
        int drawn;
        do {
            drawn = twister.nextInt() >>> Integer.numberOfLeadingZeros(size);
        } while (drawn >= size);
        return drawn;
    }

    /** As {@code choices(population, k=count)}. */
    public int[] choices(int[] population, int count) {
        int[] chosen = new int[count];
        for (int i = 0; i < count; i++) {
            chosen[i] = population[(int) (twister.uniform() * population.length)];
        }
        return chosen;
    }

    public void shuffle(int[] items) {
        for (int i = items.length - 1; i > 0; i--) {
            int other = below(i + 1);
            int item = items[i];
            items[i] = items[other];
            items[other] = item;
        }
    }
}
