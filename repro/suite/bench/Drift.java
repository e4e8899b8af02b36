package repro.suite.bench;

import java.util.Optional;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.suite.bench.search.Probe;

/** Whether a probe and its recheck met a server of another speed. A search across such a change brackets nothing. */
final class Drift {
    static final String CONDITION = "the server kept its speed during the search";

    /** Latencies that lie this many times apart are no chance. */
    static final double FACTOR = 1.5;

    private static final double THROUGHPUT_FACTOR = 1.2;

    /** A busy client, or a network, can add this much. */
    private static final double LEAST_S = 0.01;

    private Drift() {}

    /** What changed, in words. */
    static Optional<String> between(BenchRun first, BenchRun again) {
        Probe before = first.probe().orElseThrow();
        Probe after = again.probe().orElseThrow();
        // A model that is free to stop gives other prompts answers of other lengths.
        double perToken = msPerToken(again) / msPerToken(first);
        boolean slower = after.latencyS() > before.latencyS();
        if (!changed(before, after) || (slower ? perToken < FACTOR : FACTOR * perToken > 1)) {
            return Optional.empty();
        }
        return Optional.of(Fmt.of(
                "the server got %s during the search. %s, a median request took %s at first, and %s when that was repeated",
                slower ? "slower" : "faster",
                before.rate() == 0 ? "One at a time" : "At " + Fmt.number(before.rate()) + " a second",
                Units.ms(1e3 * before.latencyS()),
                Units.ms(1e3 * after.latencyS())));
    }

    /** At the limit, a small change of speed makes a large one of latency, so there two more signs must agree. */
    static boolean changed(Probe before, Probe after) {
        return apart(before.latencyS(), after.latencyS(), FACTOR)
                && Math.abs(after.latencyS() - before.latencyS()) > LEAST_S
                && (before.rate() == 0
                        || (before.sustained() != after.sustained()
                                && apart(before.throughput(), after.throughput(), THROUGHPUT_FACTOR)));
    }

    private static boolean apart(double a, double b, double factor) {
        return Math.min(a, b) > 0 && Math.max(a, b) > factor * Math.min(a, b);
    }

    private static double msPerToken(BenchRun run) {
        return Stats.median(Stats.of(
                run.figures().requests(),
                request -> request.latencyMs() / request.tokens().output()));
    }
}
