package repro.suite.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Quantity.Observation;
import repro.suite.load.LoadRun.Sent;

/** What two load records are compared on. */
final class LoadQuantities {
    private LoadQuantities() {}

    static List<Quantity> of(List<Pooled> patterns, double intervalS) {
        List<Quantity> quantities = new ArrayList<>();
        for (Pooled pooled : patterns) {
            String name = pooled.canonical();
            if (Load.parse(name)
                    .filter(load -> load.shape() == Load.Shape.CONCURRENT)
                    .isPresent()) {
                quantities.add(
                        each(pooled, name + " throughput", "tokens/s", Faster.HIGHER, run -> run.tokens() / run.wallS())
                                .asHeadline(Optional.empty()));
            } else {
                quantities.add(
                        pooled.runs().getFirst().poisson()
                                ? busy(pooled, intervalS)
                                : each(pooled, name + " busy", "", Faster.LOWER, LoadRun::busy));
            }
        }
        patterns.stream()
                .skip(1)
                .forEach(pooled -> quantities.add(each(
                        pooled,
                        pooled.canonical() + " first token",
                        "ms",
                        Faster.LOWER,
                        run -> run.median(Sent::ttftMs))));
        // The common vocabulary describes one traffic, so it takes the heaviest pattern.
        Pooled first = patterns.getFirst();
        quantities.add(each(first, Quantity.TTFT, "ms", Faster.LOWER, run -> run.median(Sent::ttftMs)));
        quantities.add(each(first, Quantity.TPOT, "ms", Faster.LOWER, run -> run.median(Sent::tpotMs)));
        quantities.add(each(first, Quantity.LATENCY, "ms", Faster.LOWER, run -> run.median(Sent::latencyMs)));
        return quantities;
    }

    /** Paired by seed. What the seed's own schedule explains is no noise; the coarseness of the samples is. */
    private static Quantity busy(Pooled pooled, double intervalS) {
        double eachS = Stats.median(pooled.each(Sent::latencyMs)) / 1e3 + intervalS;
        List<Observation> observations = pooled.runs().stream()
                .map(run -> new Observation(
                        run.seed(), "seed " + run.seed(), run.busy(), Double.isNaN(eachS) ? 1 : run.covered(eachS)))
                .toList();
        // Each end of a stretch falls anywhere within a sampling period, with a variance of a twelfth of one squared.
        double resolution = Stats.mean(Stats.of(
                pooled.runs(),
                run -> Math.sqrt(run.stretches().size() / 6.0) * intervalS / (run.busy() * run.wallS())));
        return Quantity.of(pooled.canonical() + " busy", "", Faster.LOWER, observations)
                .asHeadline(
                        pooled.runs().size() < 2 || Double.isNaN(resolution)
                                ? Optional.empty()
                                : Optional.of(new Quantity.Noise(
                                        resolution, pooled.runs().size() - 1, "the resolution of the samples")));
    }

    private static Quantity each(
            Pooled pooled, String name, String unit, Faster faster, ToDoubleFunction<LoadRun> value) {
        return Quantity.of(
                name,
                unit,
                faster,
                pooled.runs().stream()
                        .map(run -> new Observation(run.seed(), "", value.applyAsDouble(run)))
                        .toList());
    }
}
