package repro.view;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Severity;
import repro.report.Finding;
import repro.result.Quantity;
import repro.verdict.Comparison;
import repro.verdict.Difference.Status;
import repro.verdict.Margins;
import repro.verdict.MetricChoice;
import repro.verdict.Ratio;
import repro.verdict.WorkloadDifferences;

/** What a reader should know about a comparison, beside its verdict. */
public record ComparisonFindings(Comparison comparison) {
    private static final int MOST_RATIOS = 12;

    public List<Finding> all() {
        List<Finding> findings = new ArrayList<>();
        // Where the workloads differ anyway, one side was never meant to do the same work.
        comparison.shortfalls().stream()
                .filter(_ -> comparison.comparable())
                .forEach(shortfall -> findings.add(Finding.of(
                        "less-work",
                        Severity.SERIOUS,
                        (shortfall.rerunWorse() ? "The rerun" : "The reference") + " did less of the work",
                        "Timings cover only what completed, and %s.",
                        shortfall.label())));
        if (comparison.comparable() && !comparison.missing().isEmpty()) {
            findings.add(Finding.of(
                    "missing-points",
                    Severity.WARNING,
                    "Some points are on one side only",
                    "The whole cannot count as reproduced while %s.",
                    String.join("; ", comparison.missing())));
        }
        if (comparison.comparable() && comparison.invalid().isEmpty()) {
            comparison.deciding().stream().limit(MOST_RATIOS).forEach(ratio -> findings.add(finding(ratio)));
            findings.addAll(method());
        }
        String vouched = comparison.facts(d -> d.status().vouched());
        if (!vouched.isEmpty()) {
            findings.add(Finding.of(
                    "The set-up rests on the user's word",
                    "--same-setup vouched for what differs or is unknown: %s.",
                    vouched));
        }
        String unknown = comparison.facts(d -> d.status() == Status.UNKNOWN
                && !d.blocks()
                && List.of("gpu", "model", "engine", WorkloadDifferences.LOAD).contains(d.fact()));
        if (!unknown.isEmpty() && comparison.comparable()) {
            findings.add(Finding.of(
                    "What the files do not say",
                    "One side or both leave out some or all of: %s. The verdict takes these to be the same.",
                    unknown));
        }
        findings.addAll(parts());
        return findings;
    }

    private List<Finding> method() {
        List<Finding> findings = new ArrayList<>();
        if (comparison.deciding().stream().anyMatch(Ratio::assumed)) {
            findings.add(new Finding(
                    "The noise is assumed",
                    "A lone run shows no noise of its own. The intervals rest on the other side's repeats, if it has any,"
                            + " and on how much real repeats varied for one publisher on Ascend cards. On a noisier"
                            + " machine they are too narrow."));
        }
        comparison
                .rules()
                .margin()
                .ifPresent(margin -> findings.add(Finding.of(
                        "The margin is the user's", "--margin was read as %s%%.", Fmt.number(100 * margin))));
        String lacking = comparison.points().stream()
                .flatMap(point -> MetricChoice.lacking(
                        point.match().reference(), point.match().rerun())
                        .stream())
                .distinct()
                .collect(joining(", "));
        if (!lacking.isEmpty()) {
            findings.add(Finding.of(
                    "not-compared",
                    Severity.WARNING,
                    "Some metrics are on one side only",
                    "The verdict says nothing of what %s lacks: %s.",
                    comparison.rerun().name(),
                    lacking));
        }
        if (comparison.deciding().size() > 1) {
            findings.add(
                    Finding.of(
                            "From " + comparison.deciding().size() + " tests to one verdict",
                            "One that is not reproduced decides. Otherwise all must be reproduced, or the verdict is inconclusive."));
        }
        return findings;
    }

    private Finding finding(Ratio r) {
        boolean widened = comparison.rules().margin().isEmpty() && !r.assumed() && r.margin() > Margins.NARROWEST;
        return Finding.of(
                "ratio",
                Severity.NOTE,
                "The " + r.label() + ": " + r.verdict(),
                "The ratio is %s%s: %s.%s%s",
                Units.ratio(r.ratio()),
                Double.isNaN(r.low())
                        ? ""
                        : Fmt.of(" (95%% interval %s to %s)", Units.ratio(r.low()), Units.ratio(r.high())),
                r.reason(),
                r.basis().isEmpty() ? "" : " The interval rests on " + r.basis() + ".",
                widened
                        ? " The margin is widened because at the reference's noise even a faithful rerun would miss 5%."
                        : "");
    }

    private List<Finding> parts() {
        List<String> parts = comparison.ratios().stream()
                .filter(r -> List.of(Quantity.STEP, Quantity.TOKENS_A_STEP).contains(r.name()))
                .map(r -> Fmt.of("the %s is %.2f times the reference's", r.label(), r.ratio()))
                .toList();
        return parts.size() < 2
                ? List.of()
                : List.of(Finding.of(
                        "The difference by its parts",
                        "The decode rate is the tokens that a step brings, over the time that a step takes. Here %s.",
                        String.join(", and ", parts)));
    }
}
