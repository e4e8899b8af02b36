package repro.suite.bench;

import repro.result.LiveNotes;
import repro.result.Metric;
import repro.result.Run;

/** What a run's output tokens cost, in money and in energy. The whole of each is charged to the output, although reading the prompts takes its part. */
final class Costs {
    static final String USD = "usd_per_million_tokens";
    /** The GPUs' energy alone; absent where none was sampled. */
    static final String JOULES = "energy_per_token_j";

    private Costs() {}

    /** The run with these two among its figures. {@code usdPerHour} is NaN if the user gave no price. */
    static BenchRun addTo(BenchRun run, double usdPerHour, LiveNotes notes) {
        Run figures = run.figures();
        double tokens = figures.value(Run.OUTPUT_TOKENS);
        // A probe's throughput includes the wait for its last answers, which a server that keeps up the rate never has.
        double tokensPerS = run.probe()
                .map(probe -> probe.rate() * tokens / run.requests().size())
                .orElse(figures.value(Metric.OUTPUT_THROUGHPUT));
        double startS = run.node().get("start_t").number();
        double joules = notes.samples(run.unit())
                .between(startS, startS + figures.value(Run.DURATION))
                .energyJ();
        return run.with(
                figures.with(USD, 1e6 * usdPerHour / (3600 * tokensPerS)).with(JOULES, joules / tokens));
    }
}
