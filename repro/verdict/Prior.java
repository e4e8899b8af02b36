package repro.verdict;

import java.util.Optional;
import repro.result.Metric;
import repro.result.Noise;

/**
 * The noise to expect between runs before any has been measured. The three priors were fitted to 23 sets of three
 * repeats that vLLM-HUST published from Ascend cards, with vllm bench serve; docs/verdicts.md has their limits.
 */
final class Prior {
    private static final String SOURCE = "a prior from published repeats";
    private static final Noise THROUGHPUT = new Noise(0.01, 1.4, SOURCE);
    private static final Noise FIRST_TOKEN = new Noise(0.03, 3, SOURCE);
    private static final Noise PER_TOKEN = new Noise(0.03, 7, SOURCE);

    private Prior() {}

    /** Other rates take the throughput's prior. Other times, and all percentiles, take the widest one. */
    static Optional<Noise> of(String key) {
        return Metric.ofKey(key).map(metric -> {
            if (!metric.isTime()) {
                return THROUGHPUT;
            }
            return metric == Metric.TPOT && !key.startsWith("p") ? PER_TOKEN : FIRST_TOKEN;
        });
    }
}
