package repro.suite.load;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.page.FirstScreen.Tone;
import repro.report.Finding;
import repro.study.Gist;

/** What the first screen says of a load record. */
final class LoadGist {
    private LoadGist() {}

    static Gist of(List<Pooled> patterns) {
        boolean sampled = Pooled.sampled(patterns);
        ToDoubleFunction<Pooled> share = pooled -> sampled ? Stats.mean(pooled.busy()) : pooled.inFlight();
        List<Pooled> byShare =
                patterns.stream().sorted(Comparator.comparingDouble(share)).toList();
        Pooled most = byShare.getLast();
        Pooled least = byShare.getFirst();
        String says = Fmt.of(
                "%s for %s of the time with %s%s.",
                sampled ? "The GPU is busy" : "No GPU was sampled. A request is in flight",
                Units.share(share.applyAsDouble(most)),
                most.phrase(),
                patterns.size() < 2
                        ? ""
                        : ", and for " + Units.share(share.applyAsDouble(least)) + " with " + least.phrase());
        Gist gist = Gist.of(says, LoadFindings.cost(patterns).map(Finding::text).orElse(""));
        if (!sampled || most.runs().getFirst().live().present()) {
            return gist;
        }
        List<Pooled> overstated = Pooled.overstated(patterns);
        return gist.judged(
                Tone.GOOD,
                "It holds, as far as it can be checked",
                "The recorded request times bear it out, but the GPU's readings were not published."
                        + (overstated.isEmpty()
                                ? ""
                                : " Under random traffic, \"busy\" overstates the time at work by "
                                        + Pooled.excessRange(overstated) + "."));
    }
}
