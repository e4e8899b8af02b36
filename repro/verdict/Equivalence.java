package repro.verdict;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Quantity.Observation;

/** Tests whether one quantity agrees on two sides, within a margin. docs/verdicts.md gives the method. */
final class Equivalence {
    private static final int MOST_REPEATS = 100;
    private static final int CEILING_STEPS = 24;

    private final Quantity published;
    private final Quantity rerun;
    /** Of the two values. */
    private final double logRatio;
    /** At each prompt or seed. */
    private final double[] logRatios;

    private final Optional<Uncertainty> uncertainty;
    private final int repeats;

    /** Keeps the prompts or seeds that both sides have. */
    Equivalence(Quantity published, Quantity rerun) {
        Map<String, Double> before = published.logsByKey();
        Map<String, Double> after = rerun.logsByKey();
        List<String> shared =
                before.keySet().stream().filter(after::containsKey).toList();
        this.published = shared.isEmpty() ? published : restrict(published, shared);
        this.rerun = shared.isEmpty() ? rerun : restrict(rerun, shared);
        logRatios = Stats.of(shared, key -> requireNonNull(after.get(key)) - requireNonNull(before.get(key)));
        logRatio = shared.isEmpty() ? Double.NaN : Math.log(this.rerun.value() / this.published.value());
        uncertainty = shared.isEmpty() ? Optional.empty() : Uncertainty.of(this.published, this.rerun);
        repeats = this.rerun.levels().length;
    }

    /** Whether it takes part in the verdict. A headline that the rerun lacks still stands in the way. */
    boolean deciding() {
        return published.deciding() && rerun.deciding();
    }

    /**
     * The margin for this pair. A gate keeps the narrowest whatever the noise: it need not show that two are equal.
     *
     * @param company the reference's headlines, if this is one of them
     * @param all every pair of the comparison
     */
    double margin(Criteria rules, List<Quantity> company, List<Equivalence> all) {
        return rules.margin().orElseGet(() -> {
            if (uncertainty.filter(Uncertainty::assumed).isPresent()) {
                return Margins.WIDEST;
            }
            if (rules.gate()) {
                return Margins.NARROWEST;
            }
            List<Quantity> elsewhere = all.stream()
                    .map(pair -> pair.published)
                    .filter(other -> other.name().equals(published.name()))
                    .toList();
            return Margins.of(published, company, elsewhere);
        });
    }

    /**
     * The ratio and what it says.
     *
     * @param tails the number of ways in which the whole verdict can fail
     */
    Ratio test(String point, double margin, int tails) {
        if (uncertainty.isEmpty()) {
            return ratio(point, Double.NaN, Double.NaN, Verdict.INCONCLUSIVE, this::whyUndecided, "");
        }
        Uncertainty noise = uncertainty.get();
        Verdict verdict = decide(margin, repeats, tails);
        Supplier<String> reason = switch (verdict) {
            case REPRODUCED -> () -> "the interval lies within " + Fmt.percent(margin);
            case NOT_REPRODUCED -> () -> beyond(margin);
            default -> () -> whyOpen(margin, tails);
        };
        if (verdict == Verdict.INCONCLUSIVE && slowerAtBest(margin, tails)) {
            verdict = Verdict.NOT_REPRODUCED;
            reason = () -> beyond(margin) + ", even without the spread that its slowest runs add";
        }
        if (verdict == Verdict.INCONCLUSIVE && mostlyFarSlower(margin)) {
            verdict = Verdict.NOT_REPRODUCED;
            reason = () -> beyond(margin)
                    + "; the interval is wide, but most of its runs are far slower than any of the reference's";
        }
        return ratio(point, halfWidth(repeats), margin, verdict, reason, noise.basis());
    }

    private Verdict decide(double margin, int runs, int tails) {
        double distance = Math.abs(logRatio);
        double halfWidth = halfWidth(runs);
        if (distance + halfWidth < Math.log1p(margin)) {
            return bothLone(runs) ? Verdict.INCONCLUSIVE : Verdict.REPRODUCED;
        }
        return distance - halfWidth > Math.log1p(margin)
                        && distance > uncertainty.orElseThrow().chance(runs, tails)
                ? Verdict.NOT_REPRODUCED
                : Verdict.INCONCLUSIVE;
    }

    private boolean bothLone(int runs) {
        Uncertainty noise = uncertainty.orElseThrow();
        return noise.assumed() && noise.referenceRuns() == 1 && runs == 1;
    }

    private double halfWidth(int runs) {
        // A lone rerun's noise is borrowed. How much its prompts or seeds disagree is a floor under that.
        double floor = runs == 1 ? Math.pow(Stats.stdev(logRatios), 2) / logRatios.length : 0;
        return uncertainty.orElseThrow().halfWidth(runs, floor) + published.rounding() + rerun.rounding();
    }

    /**
     * One very slow run widens the interval until it proves nothing, so a worse rerun would get a better verdict. Hence a
     * rerun also fails if it would have failed with its slowest runs brought down to some ceiling.
     */
    private boolean slowerAtBest(double margin, int tails) {
        if (repeats < 2 || slowness() <= Math.log1p(margin)) {
            return false;
        }
        double[] slowness = Stats.of(List.copyOf(rerun.runs()), this::slowness);
        double least = Stats.min(slowness);
        double range = Stats.max(slowness) - least;
        // The steps are finest near the fastest run, where the best ceiling usually lies.
        return IntStream.range(0, CEILING_STEPS)
                .mapToDouble(step -> least + range * Math.pow((double) step / CEILING_STEPS, 3))
                .mapToObj(ceiling -> new Equivalence(published, noSlowerThan(ceiling)))
                .anyMatch(pair -> pair.slowness() > 0 && pair.decide(margin, repeats, tails) == Verdict.NOT_REPRODUCED);
    }

    /** Whether most runs are far slower than all of the reference's. A lone reference could itself be the outlier. */
    private boolean mostlyFarSlower(double margin) {
        double slowest = Stats.max(Stats.of(List.copyOf(published.runs()), this::slowness));
        double limit = slowest
                + Math.log(Math.max(Uncertainty.NEVER_CHANCE, 1 + margin))
                + published.rounding()
                + rerun.rounding();
        return repeats > 2
                && published.runs().size() > 1
                && slowness() > Math.log1p(margin)
                && 2
                                * rerun.runs().stream()
                                        .filter(run -> slowness(run) > limit)
                                        .count()
                        > repeats;
    }

    private Quantity noSlowerThan(double ceiling) {
        List<Observation> lowered = new ArrayList<>();
        for (List<Observation> run : rerun.runs()) {
            double factor = Math.exp(-sign() * Math.max(0, slowness(run) - ceiling));
            run.forEach(o -> lowered.add(new Observation(o.run(), o.key(), o.value() * factor, o.expected())));
        }
        return rerun.with(lowered);
    }

    private double slowness(List<Observation> run) {
        return sign() * rerun.with(run).levels()[0];
    }

    /** The logarithm of the ratio, with the sign that makes slower positive. */
    private double slowness() {
        return sign() * logRatio;
    }

    private int sign() {
        return published.faster() == Faster.LOWER ? 1 : -1;
    }

    private String beyond(double margin) {
        return Fmt.of(
                "%s by more than %s (%s)",
                slowness() > 0 ? "slower" : "faster",
                Fmt.percent(margin),
                Ratio.words(Math.exp(logRatio), slowness() > 0));
    }

    private String whyOpen(double margin, int tails) {
        String remedy = "no practical number of repeats on this side alone would settle it";
        for (int more = 1; more <= MOST_REPEATS; more += Math.max(1, more / 3)) {
            if (decide(margin, repeats + more, tails) != Verdict.INCONCLUSIVE) {
                remedy = "about " + Fmt.count(more, "more repeat") + " would settle it";
                break;
            }
        }
        double distance = Math.abs(slowness());
        String why = "the interval crosses the margin of ";
        if (distance + halfWidth(repeats) < Math.log1p(margin)) {
            why = "two lone runs cannot show that they agree within ";
        } else if (distance - halfWidth(repeats) > Math.log1p(margin)) {
            why = "among this many comparisons, chance alone could put one this far beyond ";
        }
        return why + Fmt.percent(margin) + "; " + remedy;
    }

    private String whyUndecided() {
        if (logRatios.length > 0) {
            return "a lone run whose noise is unknown cannot carry a verdict";
        }
        return published.observations().isEmpty() || rerun.observations().isEmpty()
                ? "it was not measured on both sides"
                : "the two sides share no prompt or seed";
    }

    private Ratio ratio(
            String point, double halfWidth, double margin, Verdict verdict, Supplier<String> reason, String basis) {
        double ratio = rerun.value() / published.value();
        return new Ratio(
                point,
                published,
                rerun,
                deciding(),
                ratio,
                ratio / Math.exp(halfWidth),
                ratio * Math.exp(halfWidth),
                margin,
                verdict,
                reason,
                basis,
                uncertainty.filter(Uncertainty::assumed).isPresent());
    }

    private static Quantity restrict(Quantity quantity, List<String> keys) {
        return quantity.with(quantity.observations().stream()
                .filter(o -> keys.contains(o.key()))
                .toList());
    }
}
