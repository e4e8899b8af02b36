package repro.suite.bench;

import repro.result.Metric;
import repro.result.Run;
import repro.study.LiveNotes;

/**
 * What a run's output tokens cost, in money and in energy. The whole of each is charged to the output, although reading
 * the prompts takes its part.
 *
 * @param usdPerHour NaN if the user gave no price
 */
record Costs(double usdPerHour, LiveNotes notes) {
    /** A probe's throughput includes the wait for its last answers, which a server that keeps up the rate never has. */
    double usdPerMillionTokens(BenchRun run) {
        double tokensPerS = run.probe()
                .map(probe -> probe.rate()
                        * run.figures().value(Run.OUTPUT_TOKENS)
                        / run.requests().size())
                .orElse(run.figures().value(Metric.OUTPUT_THROUGHPUT));
        return 1e6 * usdPerHour / (3600 * tokensPerS);
    }

    /** The GPUs' energy alone; NaN where none was sampled. */
    double joulesPerToken(BenchRun run) {
        double startS = run.node().get("start_t").number();
        return notes.samples(run.unit())
                        .between(startS, startS + run.figures().value(Run.DURATION))
                        .energyJ()
                / run.figures().value(Run.OUTPUT_TOKENS);
    }
}
