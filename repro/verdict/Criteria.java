package repro.verdict;

import java.util.List;
import java.util.OptionalDouble;

/**
 * How a comparison is to be judged.
 *
 * @param margin the user's margin, if they gave one
 * @param metrics the keys of the metrics that the user wants to decide; empty for the default ones
 * @param gpuPattern matches the reference's GPU however a driver spells it; empty if its name alone is known
 * @param gate whether only a change for the worse counts
 */
public record Criteria(OptionalDouble margin, List<String> metrics, Setups setups, String gpuPattern, boolean gate) {
    public static final Criteria DEFAULT = new Criteria(OptionalDouble.empty(), List.of(), Setups.AS_STATED, "", false);

    /** What is asked of the two set-ups. */
    public enum Setups {
        /** Hardware or a model that is known to differ rules a verdict out. Another engine does not. */
        AS_STATED,
        /** The GPU, the model and the engine must be known to be the same, as when a published number is rerun. */
        KNOWN_SAME,
        /** The user vouches for the set-up. Nobody can vouch for the workload. */
        VOUCHED
    }

    public Criteria withMargin(OptionalDouble chosen) {
        return new Criteria(chosen, metrics, setups, gpuPattern, gate);
    }

    /** Takes names as {@code --metrics} does, and refuses one that it does not know. */
    public Criteria withMetrics(List<String> names) {
        return new Criteria(
                margin, names.stream().map(MetricChoice::checked).distinct().toList(), setups, gpuPattern, gate);
    }

    public Criteria with(Setups asked) {
        return new Criteria(margin, metrics, asked, gpuPattern, gate);
    }

    public Criteria withGpuPattern(String pattern) {
        return new Criteria(margin, metrics, setups, pattern, gate);
    }

    public Criteria asGate() {
        return new Criteria(margin, metrics, setups, gpuPattern, true);
    }
}
