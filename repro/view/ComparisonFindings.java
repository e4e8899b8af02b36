package repro.view;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import repro.base.Fmt;
import repro.check.Severity;
import repro.report.Finding;
import repro.result.Quantity;
import repro.verdict.Comparison;
import repro.verdict.Curve;
import repro.verdict.CurveText;
import repro.verdict.Difference.Status;
import repro.verdict.Margins;
import repro.verdict.MetricChoice;
import repro.verdict.SameAnswers;
import repro.verdict.WorkloadDifferences;

/** What a reader should know about a comparison, beside its verdict. */
public record ComparisonFindings(Comparison comparison) {
    static final String RATIO = "ratio";
    static final String VOUCHED = "The set-up rests on the user's word";
    static final String UNSAID = "What the files do not say";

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
        answers().ifPresent(findings::add);
        if (comparison.comparable() && !comparison.missing().isEmpty()) {
            findings.add(Finding.of(
                    "missing-points",
                    Severity.WARNING,
                    "Some points are on one side only",
                    "The whole cannot count as reproduced while %s.",
                    String.join("; ", comparison.missing())));
        }
        if (comparison.comparable() && comparison.invalid().isEmpty()) {
            comparison.deciding().stream().limit(MOST_RATIOS).forEach(curve -> findings.add(finding(curve)));
            findings.addAll(method());
        }
        String vouched = vouched();
        if (!vouched.isEmpty()) {
            findings.add(Finding.of(VOUCHED, "--same-setup vouched for what differs or is unknown: %s.", vouched));
        }
        String unknown = unsaid();
        if (!unknown.isEmpty()) {
            findings.add(Finding.of(
                    UNSAID,
                    "One side or both leave out some or all of: %s. The verdict takes these to be the same.",
                    unknown));
        }
        findings.addAll(parts());
        return findings;
    }

    /** The facts that --same-setup vouched for. */
    String vouched() {
        return comparison.facts(d -> d.status().vouched());
    }

    /** What the verdict takes to be the same on both sides, though one does not state it. */
    String unsaid() {
        return comparison.comparable()
                ? comparison.facts(d -> d.status() == Status.UNKNOWN
                        && !d.blocks()
                        && List.of("gpu", "model", "engine", WorkloadDifferences.LOAD)
                                .contains(d.fact()))
                : "";
    }

    /** The answers that stand in the way of a verdict, or else the largest disagreement that does not. */
    private Optional<Finding> answers() {
        List<SameAnswers> other = comparison.otherAnswers();
        if (!other.isEmpty()) {
            return Optional.of(Finding.of(
                    "answers-differ",
                    Severity.SERIOUS,
                    "The answers differ",
                    "Both sides decoded the same prompts greedily, yet %s. Speed counts only for the same answers.",
                    other.getFirst().label()));
        }
        return comparison.answers().stream()
                .filter(answers -> answers.identical() < answers.compared())
                .min(Comparator.comparingDouble(answers -> (double) answers.identical() / answers.compared()))
                .map(answers -> Finding.of(
                        "Not all answers are the same",
                        "%s. That was not held against it, since greedy text can change with the batch, the kernels or the model.",
                        Fmt.capitalised(answers.label())));
    }

    private List<Finding> method() {
        List<Finding> findings = new ArrayList<>();
        if (comparison.deciding().stream().map(CurveText::new).anyMatch(CurveText::assumed)) {
            findings.add(
                    new Finding(
                            "The noise is assumed",
                            "A lone run shows no noise of its own. The intervals rest on the other side's repeats, if it has any,"
                                    + " and on how much published repeats varied. Nothing can show whether that one run was unusual."));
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
                    "Nothing is known of what %s lacks: %s. Only the metrics that --metrics names need be there.",
                    comparison.rerun().name(),
                    lacking));
        }
        return findings;
    }

    private static Finding finding(Curve curve) {
        CurveText text = new CurveText(curve);
        return Finding.of(
                RATIO,
                Severity.NOTE,
                "The " + curve.label() + ": " + curve.verdict(),
                "The %s.%s%s",
                text.found(),
                curve.shownWithin() < 1
                        ? " It is shown within " + Margins.percentAbove(curve.shownWithin()) + "%."
                        : "",
                text.basis().isEmpty() ? "" : " The interval rests on " + text.basis() + ".");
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
