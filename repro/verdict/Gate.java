package repro.verdict;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A comparison read on one side only: a change for the better passes.
 *
 * @param regressions what is worse beyond the margin, in words, the worst first
 * @param unproven what was shown neither to be worse nor to pass
 */
public record Gate(List<String> regressions, List<String> unproven) {
    /** The comparison must have been made with {@link Criteria#asGate()}. */
    public static Gate of(Comparison comparison) {
        if (!comparison.comparable()) {
            return new Gate(List.of(), List.of(comparison.reason()));
        }
        List<Ratio> deciding = comparison.ratios().stream()
                .filter(Ratio::deciding)
                .sorted(Comparator.comparingDouble(Ratio::slowdown).reversed())
                .toList();
        List<String> regressions = Stream.concat(
                        shortfalls(comparison, Verdict.NOT_REPRODUCED),
                        deciding.stream().filter(Gate::regressed).map(ratio -> ratio.label() + " is " + ratio.words()))
                .toList();
        List<String> unproven = Stream.of(
                        comparison.invalid().stream(),
                        shortfalls(comparison, Verdict.INCONCLUSIVE),
                        deciding.stream()
                                .filter(ratio -> !regressed(ratio) && !ratio.shownNoSlower())
                                .map(ratio -> ratio.label()
                                        + (Double.isFinite(ratio.ratio()) ? " is " + ratio.words() + ", but " : ": ")
                                        + ratio.reason()),
                        comparison.missing().stream(),
                        comparison.setup().stream()
                                .filter(d -> d.fact().equals(WorkloadDifferences.LOAD)
                                        && d.status() == Difference.Status.UNKNOWN
                                        && !d.published().equals(d.rerun()))
                                .map(d -> "the load is not known to be the same: " + d.rerun() + ", against "
                                        + d.published()),
                        deciding.isEmpty() ? Stream.of(ComparisonText.NOTHING_SHARED) : Stream.<String>empty())
                .flatMap(reasons -> reasons)
                .toList();
        return new Gate(regressions, unproven);
    }

    public static boolean regressed(Ratio ratio) {
        return ratio.deciding() && ratio.verdict() == Verdict.NOT_REPRODUCED && ratio.slowdown() > 1;
    }

    private static Stream<String> shortfalls(Comparison comparison, Verdict verdict) {
        return comparison.shortfalls().stream()
                .filter(shortfall -> shortfall.rerunWorse() && shortfall.verdict() == verdict)
                .map(Shortfall::label);
    }
}
