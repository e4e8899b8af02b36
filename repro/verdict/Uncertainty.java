package repro.verdict;

import java.util.Optional;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.result.Noise;
import repro.result.Quantity;

/**
 * How far the logarithm of a ratio can be off, from the noise between runs on its two sides.
 *
 * @param assumed whether a side is a lone run, so that the noise rests on the prior
 * @param moderated the runs' own spread pooled with the prior; absent for a quantity that has no prior
 */
record Uncertainty(Noise before, Noise after, int referenceRuns, boolean assumed, Optional<Noise> moderated) {
    /**
     * Runs made one after another share some of their luck, so their spread understates the variance of their mean. For
     * three runs with a correlation r between neighbours, and c = (4r + 2r^2) / 3, it does so by (1 + c) / (1 - c / 2).
     * That is 1.6 at r = 0.22. The rest, up to r = 0.5, is covered by using a 95% interval for a test at 5%.
     */
    private static final double DRIFT = 1.6;
    /** The share of equal pairs that may be called different, over all points and metrics together. */
    private static final double FALSE_ALARMS = 0.01;
    /** An outlier in a lone run cannot be seen, so its noise is given tails at least as heavy as this. */
    private static final double LONE_FREEDOM = 3;
    /**
     * The prior's tails go on for ever, and with many points they would excuse any difference. This ratio is over the
     * square of the widest spread in the real repeats (1.31), and still leaves room to catch a factor of 2.
     */
    static final double NEVER_CHANCE = 1.72;

    /** Empty if a side is a lone run and nothing is known of this quantity's noise. */
    static Optional<Uncertainty> of(Quantity reference, Quantity rerun) {
        int runs = reference.levels().length;
        Optional<Noise> moderated = Prior.of(reference.noisyAs())
                .map(prior -> Stream.concat(reference.spread().stream(), rerun.spread().stream())
                        .reduce(prior, Noise::pooledWith));
        Optional<Noise> own = reference.noise();
        boolean measured = own.isPresent()
                && (rerun.spread().isPresent() || reference.knownNoise().isPresent() || moderated.isEmpty());
        if (!measured) {
            return moderated.map(noise -> new Uncertainty(noise, noise, runs, true, moderated));
        }
        Noise before = own.orElseThrow();
        // A few runs can agree by luck, so the rerun is never taken to be quieter than the reference.
        Noise after = rerun.noise().filter(noise -> noise.sd() > before.sd()).orElse(before);
        return Optional.of(new Uncertainty(before, after, runs, false, moderated));
    }

    /**
     * Half the width of the 95% interval, which is Welch's where both sides have noise of their own.
     *
     * @param leastVariance a floor under the variance of the ratio's logarithm
     */
    double halfWidth(int repeats, double leastVariance) {
        double first = before.sd() * before.sd() / referenceRuns;
        double second = after.sd() * after.sd() / repeats;
        double freedom = assumed || (repeats == 1 && after.equals(before))
                ? before.degreesOfFreedom()
                : Math.pow(first + second, 2)
                        / (first * first / before.degreesOfFreedom()
                                + second * second / Math.max(after.degreesOfFreedom(), repeats - 1));
        return Student.of95(freedom) * Math.sqrt(Math.max((assumed ? 1 : DRIFT) * (first + second), leastVariance));
    }

    /**
     * The largest logarithm of a ratio that chance could give at any of a verdict's tests, by Bonferroni's rule.
     *
     * @param tails how many ways there are to fail: two for each test, or one in a gate
     */
    double chance(int repeats, int tails) {
        return moderated
                .map(noise -> Math.min(
                        Math.log(NEVER_CHANCE),
                        Student.exceeded(
                                        FALSE_ALARMS / tails,
                                        assumed
                                                ? Math.min(LONE_FREEDOM, noise.degreesOfFreedom())
                                                : noise.degreesOfFreedom())
                                * noise.sd()
                                * Math.sqrt(1.0 / referenceRuns + 1.0 / repeats)))
                .orElse(0.0);
    }

    String basis() {
        return assumed
                ? Fmt.of("noise %s on both sides, assumed from %s", Fmt.percent(before.sd()), before.source())
                : Fmt.of(
                        "noise %s (%s) and %s (%s)",
                        Fmt.percent(before.sd()),
                        before.source(),
                        Fmt.percent(after.sd()),
                        after.equals(before) ? "taken to be the same" : after.source());
    }
}
