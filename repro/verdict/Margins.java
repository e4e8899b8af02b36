package repro.verdict;

import java.util.List;
import repro.analysis.Stats;
import repro.result.Quantity;

/** How near two figures must be to count as the same, where the user does not say. */
public final class Margins {
    /** The narrowest default. It is a convention: differences under 5% seldom change anyone's decision. */
    public static final double NARROWEST = 0.05;
    /** The narrowest margin at which a lone number is reproduced by 85% of faithful reruns, under the prior. */
    static final double WIDEST = 0.25;
    /**
     * With three runs a side, the interval reaches 2.87 deviations, and nine in ten faithful reruns lie within 1.34 of
     * the truth. One estimate of the deviation in five is too low by a factor of 2.12 or more. Their product is 8.9
     * estimated deviations, or 2.07 times the 95% range of one run. The rest pays for never taking the rerun to be
     * quieter than the reference.
     */
    private static final double PER_RANGE = 2.2;
    /** The noisiest headline of a published record needs 67%. It may have that only beside a sharp one. */
    private static final double WIDEST_IN_COMPANY = 0.70;

    private static final double SHARP = 2 * NARROWEST;

    private Margins() {}

    /**
     * The margin that the reference's own noise allows. The rerun's noise has no say, so it cannot buy a wider one.
     *
     * @param company the reference's headlines, if it is a suite's; one sharp headline holds the verdict to account
     * @param elsewhere the same metric at each point of the reference. Among many points, some agree closely by luck, so
     *     none gets a narrower margin than the median one.
     */
    static double of(Quantity reference, List<Quantity> company, List<Quantity> elsewhere) {
        boolean sharp = company.stream().anyMatch(other -> other.deciding() && demanded(other) <= SHARP);
        double demanded = Stats.max(demanded(reference), Stats.median(Stats.of(elsewhere, Margins::demanded)));
        // A tenth over the narrowest margin is no reason to widen it. Wider ones are rounded up to a whole percent.
        return demanded > 1.1 * NARROWEST
                ? Math.min(Math.ceil(100 * demanded) / 100, sharp ? WIDEST_IN_COMPANY : WIDEST)
                : NARROWEST;
    }

    private static double demanded(Quantity reference) {
        return reference
                .noise()
                .map(noise -> Math.expm1(PER_RANGE * Student.of95(noise.degreesOfFreedom()) * noise.sd()))
                .orElse(Double.NaN);
    }
}
