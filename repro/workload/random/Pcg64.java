package repro.workload.random;

/**
 * The whole numbers of NumPy's {@code default_rng(seed)}: O'Neill's PCG XSL RR 128/64 (2014), seeded through her
 * seed_seq_fe (2015), which NumPy calls SeedSequence, and brought into range by Lemire's method (2019).
 */
public final class Pcg64 implements Integers {
    private static final long MULTIPLIER_HIGH = 0x2360ED051FC65DA4L;
    private static final long MULTIPLIER_LOW = 0x4385DF649FCCF645L;
    private static final long WORD = 0xFFFF_FFFFL;

    private final long incrementHigh;
    private final long incrementLow;
    private long high;
    private long low;
    /** Each step gives 64 bits. This is the half that the next draw takes, or -1. */
    private long spare = -1;

    /** As {@code default_rng([seed, stream])}, which for stream 0 is {@code default_rng(seed)}. Both have 32 bits. */
    public Pcg64(long seed, int stream) {
        long[] words = seedWords(new int[] {(int) seed, stream, 0, 0});
        incrementHigh = (words[2] << 1) | (words[3] >>> 63);
        incrementLow = (words[3] << 1) | 1;
        step();
        add(words[0], words[1]);
        step();
    }

    @Override
    public int between(int least, int most) {
        long size = (long) most - least + 1;
        if (size == 1) {
            return least;
        }
        long product;
        do {
            product = next32() * size;
        } while ((product & WORD) < (WORD + 1) % size);
        return least + (int) (product >>> 32);
    }

    private long next32() {
        long half = spare;
        spare = -1;
        if (half < 0) {
            step();
            long output = Long.rotateRight(high ^ low, (int) (high >>> 58));
            half = output & WORD;
            spare = output >>> 32;
        }
        return half;
    }

    private void step() {
        high = Math.unsignedMultiplyHigh(low, MULTIPLIER_LOW) + high * MULTIPLIER_LOW + low * MULTIPLIER_HIGH;
        low *= MULTIPLIER_LOW;
        add(incrementHigh, incrementLow);
    }

    private void add(long upper, long lower) {
        low += lower;
        high += upper + (Long.compareUnsigned(low, lower) < 0 ? 1 : 0);
    }

    /** Stirs a pool of four words so that each depends on all, and draws 256 bits from it. */
    private static long[] seedWords(int[] pool) {
        Hash in = new Hash(0x43b0d7e5, 0x931e8875);
        for (int i = 0; i < pool.length; i++) {
            pool[i] = in.of(pool[i]);
        }
        for (int from = 0; from < pool.length; from++) {
            for (int to = 0; to < pool.length; to++) {
                if (from != to) {
                    int mixed = 0xca01f9dd * pool[to] - 0x4973f715 * in.of(pool[from]);
                    pool[to] = mixed ^ (mixed >>> 16);
                }
            }
        }
        Hash out = new Hash(0x8b51f9dd, 0x58f38ded);
        long[] words = new long[4];
        for (int i = 0; i < 8; i++) {
            words[i / 2] |= (out.of(pool[i % pool.length]) & WORD) << (32 * (i % 2));
        }
        return words;
    }

    /** A multiplicative hash whose constant changes with each use. */
    private static final class Hash {
        private final int multiplier;
        private int constant;

        Hash(int constant, int multiplier) {
            this.constant = constant;
            this.multiplier = multiplier;
        }

        int of(int value) {
            int hashed = value ^ constant;
            constant *= multiplier;
            hashed *= constant;
            return hashed ^ (hashed >>> 16);
        }
    }
}
