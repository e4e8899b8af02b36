package repro.suite.bench;

import repro.result.LiveNotes;
import repro.result.Run;

/** What a run's output costs, in money and in energy. The whole of each is charged to the output, although reading the prompts takes its part. */
final class Costs {
    /** The GPUs' energy alone; absent where none was sampled. */
    static final String JOULES = "energy_per_token_j";

    private Costs() {}

    /** The run with its price and its energy among its figures. {@code usdPerHour} is NaN if the user gave no price. */
    static BenchRun addTo(BenchRun run, double usdPerHour, LiveNotes notes) {
        Run figures = run.figures();
        double tokens = figures.value(Run.OUTPUT_TOKENS);
        // A probe's throughput includes the wait for its last answers, which a server that keeps up the rate never has.
        Medium medium = run.medium();
        double throughput = figures.value(medium.throughput);
        double perS = run.probe()
                .map(probe -> probe.rate() * throughput * figures.value(Run.DURATION) / probe.sent())
                .orElse(throughput);
        double startS = run.node().get("start_t").number();
        double joules = notes.samples(run.unit())
                .between(startS, startS + figures.value(Run.DURATION))
                .energyJ();
        return run.with(figures.with(medium.price, medium.priced * usdPerHour / (3600 * perS))
                .with(JOULES, joules / tokens));
    }
}
