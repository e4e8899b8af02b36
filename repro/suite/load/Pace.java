package repro.suite.load;

import repro.client.Arrivals;

/**
 * The rate, window and answer length of one run.
 *
 * @param serviceS how long one answer was measured to take; NaN unless the run is scaled
 */
record Pace(double rate, double windowS, int tokens, double serviceS) {
    static final int PUBLISHED_TOKENS = 128;
    static final int FEWEST_REQUESTS = 10;
    static final double QUICK_SERVICE_S = 0.2;
    private static final double PUBLISHED_SERVICE_S = 0.284;
    private static final double SHORTEST_WINDOW_S = 3;
    /** With answers this long, the lightest published pattern needs about 25 s for its ten requests. */
    private static final double SLOW_SERVICE_S = 0.23;

    static Pace full(TrafficPattern load, double windowS) {
        return new Pace(
                load.size(), Double.isNaN(windowS) ? load.defaultWindowS() : windowS, PUBLISHED_TOKENS, Double.NaN);
    }

    /** An answer length that takes about a fifth of a second, given one that was timed. */
    static int quickTokens(double ttftS, double tpotS) {
        return Double.isNaN(ttftS + tpotS)
                ? 16
                : (int) Math.clamp((QUICK_SERVICE_S - ttftS) / Math.max(tpotS, 1e-6), 4, PUBLISHED_TOKENS);
    }

    /**
     * Scales a pattern to a machine. At the published loads ten requests would take minutes, so the loads keep their
     * order but are drawn together: 28%, 6% and 1% become 30%, 16% and 9%.
     */
    static Pace quick(TrafficPattern load, long seed, double windowS, int tokens, double serviceS) {
        double chosenS = Double.isNaN(windowS) ? SHORTEST_WINDOW_S : windowS;
        if (load.shape() != TrafficPattern.Shape.POISSON) {
            return new Pace(load.size(), chosenS, tokens, serviceS);
        }
        // A slow machine is loaded up to twice as much, all patterns alike, to keep its run short.
        double lift = Math.clamp(serviceS / SLOW_SERVICE_S, 1, 2);
        double share = lift * 0.5 * Math.pow(load.size() * PUBLISHED_SERVICE_S, 0.4);
        double rate = bounded(share) / Math.max(serviceS, QUICK_SERVICE_S);
        double tenthS = Arrivals.poisson(seed, rate, Double.POSITIVE_INFINITY)
                .skip(FEWEST_REQUESTS - 1)
                .findFirst()
                .orElseThrow();
        return new Pace(rate, Math.max(chosenS, tenthS + serviceS), tokens, serviceS);
    }

    /** Bends a share of the time at both ends so that it stays between 4% and 80%. Cutting it off would make two loads equal. */
    private static double bounded(double share) {
        return share < 0.08 ? 0.04 + share / 2 : share > 0.5 ? 0.8 - 0.15 / share : share;
    }
}
