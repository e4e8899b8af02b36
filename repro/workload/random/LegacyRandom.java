package repro.workload.random;

/** The draws of NumPy's legacy generator after {@code numpy.random.seed(seed)}, which NumPy promises never to change. */
public final class LegacyRandom implements Integers {
    private final Twister twister;
    private double spareNormal = Double.NaN;

    public LegacyRandom(long seed) {
        twister = new Twister((int) seed);
    }

    @Override
    public int between(int low, int high) {
        int range = high - low;
        if (range == 0) {
            return low;
        }
        int mask = -1 >>> Integer.numberOfLeadingZeros(range);
        int drawn;
        do {
            drawn = twister.nextInt() & mask;
        } while (drawn > range);
        return low + drawn;
    }

    /** A gamma variate of scale 1. */
    public double gamma(double shape) {
        if (shape == 1) {
            return exponential();
        }
        return shape < 1 ? smallGamma(shape) : largeGamma(shape);
    }

    /** Rejection from a power law and an exponential tail (Devroye 1986, chapter IX.3). */
    private double smallGamma(double shape) {
        while (true) {
            double u = twister.uniform();
            double bound = exponential();
            double tail = u <= 1 - shape ? 0 : -Math.log((1 - u) / shape);
            double x = Math.pow(u <= 1 - shape ? u : 1 - shape + shape * tail, 1 / shape);
            if (x <= bound + tail) {
                return x;
            }
        }
    }

    /** Marsaglia and Tsang (2000), "A simple method for generating gamma variables". */
    private double largeGamma(double shape) {
        double d = shape - 1.0 / 3;
        double c = 1 / Math.sqrt(9 * d);
        while (true) {
            double x = normal();
            double root = 1 + c * x;
            if (root > 0) {
                double v = root * root * root;
                double u = twister.uniform();
                if (u < 1 - 0.0331 * (x * x) * (x * x) || Math.log(u) < 0.5 * x * x + d * (1 - v + Math.log(v))) {
                    return d * v;
                }
            }
        }
    }

    /** Marsaglia's polar method, which makes two at a time. */
    private double normal() {
        double spare = spareNormal;
        spareNormal = Double.NaN;
        while (Double.isNaN(spare)) {
            double x = 2 * twister.uniform() - 1;
            double y = 2 * twister.uniform() - 1;
            double square = x * x + y * y;
            if (square < 1 && square > 0) {
                double factor = Math.sqrt(-2 * Math.log(square) / square);
                spareNormal = factor * x;
                spare = factor * y;
            }
        }
        return spare;
    }

    private double exponential() {
        return -Math.log(1 - twister.uniform());
    }
}
