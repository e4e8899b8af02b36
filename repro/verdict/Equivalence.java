package repro.verdict;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.math3.distribution.TDistribution;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.result.Quantity;
import repro.result.Quantity.Noise;

/** Tests whether two sets of runs agree within a margin. docs/verdicts.md gives the method and its error rates. */
public final class Equivalence {
    public static final double DEFAULT_MARGIN = 0.05;
    private static final double CONFIDENCE = 0.95;
    /** Runs made one after another share some of their luck, so their spread understates the variance of their mean. */
    private static final double DRIFT_ALLOWANCE = 1.6;
    /** A margin of this many times the 95% range of one published run lets three faithful repeats pass. */
    private static final double MARGIN_PER_RANGE = 2.2;
    /** Beyond this, agreement on a headline would say nothing by itself. */
    private static final double WIDEST_ALONE = 0.20;
    /** A noisy headline may have more, where a sharp one beside it holds the verdict to account. */
    private static final double WIDEST_IN_COMPANY = 0.70;

    private static final int MOST_REPEATS = 100;

    private final Quantity published;
    private final Quantity rerun;
    private final double[] logRatios;

    private Equivalence(Quantity published, Quantity rerun) {
        Map<String, Double> before = published.logsByKey();
        Map<String, Double> after = rerun.logsByKey();
        List<String> shared =
                before.keySet().stream().filter(after::containsKey).toList();
        this.published = restrict(published, shared);
        this.rerun = restrict(rerun, shared);
        this.logRatios = Stats.of(shared, key -> requireNonNull(after.get(key)) - requireNonNull(before.get(key)));
    }

    /** The margin for a quantity: 5%, widened where its published noise demands. {@code all} are the published quantities. */
    public static double defaultMargin(Quantity published, List<Quantity> all) {
        boolean sharp = all.stream().anyMatch(other -> other.deciding() && demanded(other) <= WIDEST_ALONE / 2);
        double demanded = demanded(published);
        // In whole percent; a hair over the default is no reason to widen it.
        return demanded > 1.1 * DEFAULT_MARGIN
                ? Math.min(Math.ceil(100 * demanded) / 100, sharp ? WIDEST_IN_COMPANY : WIDEST_ALONE)
                : DEFAULT_MARGIN;
    }

    private static double demanded(Quantity published) {
        return published
                .noise()
                .map(noise -> Math.expm1(MARGIN_PER_RANGE * t(noise.degreesOfFreedom()) * noise.sd()))
                .orElse(Double.NaN);
    }

    private static double t(double freedom) {
        return new TDistribution(null, freedom).inverseCumulativeProbability((1 + CONFIDENCE) / 2);
    }

    public static Ratio test(Quantity published, Quantity rerun, double margin) {
        Equivalence pair = new Equivalence(published, rerun);
        if (pair.logRatios.length == 0) {
            boolean measured =
                    !published.observations().isEmpty() && !rerun.observations().isEmpty();
            return pair.undecided(
                    published.value(),
                    rerun.value(),
                    measured ? "the two sides share no prompt or seed" : "it was not measured on both sides");
        }
        return pair.test(margin);
    }

    private Ratio test(double margin) {
        Optional<Noise> known = published.noise();
        if (known.isEmpty()) {
            return undecided(
                    published.value(), rerun.value(), "a lone run whose noise is unknown cannot carry a verdict");
        }
        Noise before = known.get();
        // A few runs can agree by luck, so the rerun is never taken to be quieter than the published side.
        Noise after = rerun.noise().filter(noise -> noise.sd() > before.sd()).orElse(before);

        String basis = Fmt.of(
                "noise %s (%s) and %s (%s)",
                Fmt.percent(before.sd()),
                before.source(),
                Fmt.percent(after.sd()),
                after.equals(before) ? "taken to be the same" : after.source());

        double ratio = Math.exp(Stats.mean(logRatios));
        double spread = Math.exp(halfWidth(before, after, rerun.runs().size()));
        Verdict verdict = decide(ratio, spread, margin);
        String reason = switch (verdict) {
            case REPRODUCED -> "the interval lies within " + Fmt.percent(margin);
            case NOT_REPRODUCED ->
                ((ratio > 1) == (published.faster() == Quantity.Faster.HIGHER) ? "faster" : "slower") + " by more than "
                        + Fmt.percent(margin);
            default ->
                "the interval crosses the margin of " + Fmt.percent(margin) + "; "
                        + remedy(before, after, ratio, margin);
        };
        return new Ratio(
                published.name(),
                published.unit(),
                deciding(),
                published.value(),
                rerun.value(),
                ratio,
                ratio / spread,
                ratio * spread,
                margin,
                verdict,
                reason,
                basis);
    }

    /** Welch's interval for the logarithm of the ratio. */
    private double halfWidth(Noise before, Noise after, int repeats) {
        double first = before.sd() * before.sd() / published.runs().size();
        double second = after.sd() * after.sd() / repeats;

        double freedom = repeats == 1 && after.equals(before)
                ? before.degreesOfFreedom()
                : Math.pow(first + second, 2)
                        / (first * first / before.degreesOfFreedom()
                                + second * second / Math.max(after.degreesOfFreedom(), repeats - 1));
        // With a lone run the noise is borrowed; how much the pairs disagree is a floor under it.
        double floor = repeats == 1 ? Math.pow(Stats.stdev(logRatios), 2) / logRatios.length : 0;
        return t(freedom) * Math.sqrt(Math.max(DRIFT_ALLOWANCE * (first + second), floor));
    }

    private static Verdict decide(double ratio, double spread, double margin) {
        if (ratio / spread > 1 / (1 + margin) && ratio * spread < 1 + margin) {
            return Verdict.REPRODUCED;
        }
        return ratio * spread < 1 / (1 + margin) || ratio / spread > 1 + margin
                ? Verdict.NOT_REPRODUCED
                : Verdict.INCONCLUSIVE;
    }

    private String remedy(Noise before, Noise after, double ratio, double margin) {
        int repeats = rerun.runs().size();
        for (int more = 1; more <= MOST_REPEATS; more += Math.max(1, more / 3)) {
            if (decide(ratio, Math.exp(halfWidth(before, after, repeats + more)), margin) != Verdict.INCONCLUSIVE) {
                return "about " + Fmt.count(more, "more repeat") + " would settle it";
            }
        }
        return "no practical number of repeats would settle it";
    }

    private Ratio undecided(double before, double after, String reason) {
        double ratio = logRatios.length == 0 ? after / before : Math.exp(Stats.mean(logRatios));
        return new Ratio(
                published.name(),
                published.unit(),
                deciding(),
                before,
                after,
                ratio,
                Double.NaN,
                Double.NaN,
                Double.NaN,
                Verdict.INCONCLUSIVE,
                reason,
                "");
    }

    private boolean deciding() {
        return published.deciding() || rerun.deciding();
    }

    private static Quantity restrict(Quantity quantity, List<String> keys) {
        return quantity.with(quantity.observations().stream()
                .filter(o -> keys.contains(o.key()))
                .toList());
    }
}
