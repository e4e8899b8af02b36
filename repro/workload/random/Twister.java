package repro.workload.random;

/**
 * The Mersenne Twister MT19937 (Matsumoto and Nishimura 1998), with both seedings of its 2002 revision. Commons Math
 * has it too, but gives other numbers than NumPy for a single seed of 2^31 or more.
 */
final class Twister {
    private static final int SIZE = 624;
    private static final int SHIFT = 397;

    private final int[] state = new int[SIZE];
    private int place;

    /** As NumPy's legacy generator seeds it. */
    Twister(int seed) {
        state[0] = seed;
        for (int i = 1; i < SIZE; i++) {
            state[i] = 1812433253 * spread(i - 1) + i;
        }
    }

    /** As CPython seeds it: from a list, here of one word. */
    static Twister keyed(int key) {
        Twister twister = new Twister(19650218);
        int[] state = twister.state;
        for (int step = 0, i = 1; step < 2 * SIZE - 1; step++) {
            int spread = twister.spread(i - 1);
            state[i] = step < SIZE ? (state[i] ^ (spread * 1664525)) + key : (state[i] ^ (spread * 1566083941)) - i;
            if (++i == SIZE) {
                state[0] = state[SIZE - 1];
                i = 1;
            }
        }
        state[0] = Integer.MIN_VALUE;
        return twister;
    }

    int nextInt() {
        int next = (place + 1) % SIZE;
        int joined = (state[place] & Integer.MIN_VALUE) | (state[next] & Integer.MAX_VALUE);
        int word = state[(place + SHIFT) % SIZE] ^ (joined >>> 1) ^ ((joined & 1) * 0x9908b0df);
        state[place] = word;
        place = next;
        word ^= word >>> 11;
        word ^= (word << 7) & 0x9d2c5680;
        word ^= (word << 15) & 0xefc60000;
        return word ^ (word >>> 18);
    }

    /** A number from 0 up to 1, with 53 bits from two draws. */
    double uniform() {
        return ((nextInt() >>> 5) * 0x1p26 + (nextInt() >>> 6)) / 0x1p53;
    }

    private int spread(int index) {
        return state[index] ^ (state[index] >>> 30);
    }
}
