package repro.verdict;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.report.Finding;
import repro.report.Finding.Severity;
import repro.result.Quantity;
import repro.verdict.Difference.Status;

/** A comparison in words. */
record ComparisonText(Comparison comparison) {
    static final String NOTHING_SHARED = "no metric was measured on both sides";
    /** The verdict's sentence names this many causes, and counts the rest. */
    private static final int NAMED = 3;

    String reason() {
        Verdict verdict = comparison.verdict();
        return switch (verdict) {
            case REPRODUCED -> {
                double[] margins = Stats.of(deciding(), Ratio::margin);
                yield Fmt.of(
                        "Verdict: reproduced within %s%s.",
                        Fmt.percent(Stats.max(margins)),
                        Stats.min(margins) < Stats.max(margins)
                                ? ", and within " + Fmt.percent(Stats.min(margins)) + " where the noise is least"
                                : "");
            }
            case INVALID -> sentence(verdict, comparison.invalid());
            case NOT_COMPARABLE ->
                sentence(
                        verdict,
                        List.of("the set-up differs or is unknown in "
                                + facts(Difference::blocks).replace("gpu", "GPU")));
            default -> sentence(verdict, causes(verdict));
        };
    }

    String verdictInWords() {
        return switch (comparison.verdict()) {
            case REPRODUCED -> "Reproduced within " + Fmt.percent(Stats.max(Stats.of(deciding(), Ratio::margin)));
            case NOT_REPRODUCED -> "Not reproduced";
            case INCONCLUSIVE -> "Inconclusive";
            case NOT_COMPARABLE -> "Not comparable";
            case INVALID -> "Invalid";
        };
    }

    String explanation() {
        Verdict verdict = comparison.verdict();
        List<String> causes = causes(verdict);
        String more = causes.size() > 1
                ? " The report gives " + Fmt.count(causes.size() - 1, "further reason") + " below."
                : "";
        return switch (verdict) {
            case INVALID ->
                "The figures cannot be used: " + comparison.invalid().getFirst() + ".";
            case NOT_COMPARABLE ->
                "The " + blockers() + ", so neither result says whether the other is right."
                        + (comparison.setup().stream()
                                        .filter(Difference::blocks)
                                        .allMatch(d -> d.status() == Status.UNKNOWN)
                                ? " If you know them to be the same, add --same-setup."
                                : "");
            case REPRODUCED -> summary();
            case INCONCLUSIVE ->
                summary() + " That decides nothing: "
                        + causes.getFirst()
                                .replace(
                                        deciding().stream()
                                                .findFirst()
                                                .map(r -> r.label() + ": ")
                                                .orElse("\n"),
                                        "")
                        + "." + more;
            case NOT_REPRODUCED ->
                comparison.shortfalls().stream()
                        .filter(shortfall -> shortfall.verdict() == verdict)
                        .findFirst()
                        .map(shortfall -> "One side did less of the work: " + shortfall.label() + ".")
                        .orElseGet(() -> summary() + " That is beyond the margin of "
                                + Fmt.percent(deciding().getFirst().margin()) + ".");
        };
    }

    private String blockers() {
        List<String> facts = comparison.setup().stream()
                .filter(Difference::blocks)
                .map(difference -> difference.fact().startsWith("workload") ? "workload" : difference.label())
                .distinct()
                .toList();
        boolean known = comparison.setup().stream().filter(Difference::blocks).allMatch(Difference::differs);
        if (!known && comparison.setup().stream().filter(Difference::blocks).noneMatch(Difference::differs)) {
            return Fmt.list(facts) + (facts.size() > 1 ? " are" : " is") + " not known to be the same";
        }
        return (facts.isEmpty() ? "workload" : Fmt.list(facts))
                + (facts.size() > 1 ? " differ" : " differs")
                + (known ? "" : facts.size() > 1 ? " or are unknown" : " or is unknown");
    }

    String summary() {
        return Stream.of(deciding(), comparison.ratios())
                .flatMap(List::stream)
                .filter(ratio -> Double.isFinite(ratio.ratio()))
                .min(Comparator.comparing((Ratio r) -> !r.deciding() || r.verdict() != Verdict.NOT_REPRODUCED))
                .map(r -> Fmt.of(
                        "The %s is %s in %s and %s in %s%s %s: %s.",
                        r.label(),
                        Units.with(r.rerun(), r.unit()) + (r.after().runs().size() > 1 ? " on average" : ""),
                        comparison.rerun().name(),
                        Units.with(r.published(), r.unit()),
                        comparison.reference().name().equals("published")
                                ? "the published result"
                                : comparison.reference().name(),
                        r.unlikeQuotient() ? ". The ratio of their geometric means is" : ", a ratio of",
                        Units.ratio(r.ratio()),
                        r.words()))
                .orElse("No quantity was measured on both sides under the same load.");
    }

    List<Finding> findings() {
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
            deciding().stream().limit(4 * NAMED).forEach(ratio -> findings.add(finding(ratio)));
            findings.addAll(method());
        }
        String vouched = facts(d -> d.status().vouched());
        if (!vouched.isEmpty()) {
            findings.add(Finding.of(
                    "The set-up rests on the user's word",
                    "--same-setup vouched for what differs or is unknown: %s.",
                    vouched));
        }
        String unknown = facts(d -> d.status() == Status.UNKNOWN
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
        if (deciding().stream().anyMatch(Ratio::assumed)) {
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
        if (deciding().size() > 1) {
            findings.add(
                    Finding.of(
                            "From " + deciding().size() + " tests to one verdict",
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

    private List<String> causes(Verdict verdict) {
        List<String> causes = new ArrayList<>();
        comparison.shortfalls().stream()
                .filter(shortfall -> shortfall.verdict() == verdict)
                .forEach(shortfall -> causes.add(shortfall.label()));
        if (verdict == Verdict.INCONCLUSIVE) {
            causes.addAll(comparison.missing());
        }
        deciding().stream()
                .filter(ratio -> ratio.verdict() == verdict)
                .forEach(ratio -> causes.add(ratio.label() + ": " + ratio.reason()));
        return causes.isEmpty() ? List.of(NOTHING_SHARED) : causes;
    }

    /** The deciding ratios. Those that fail come first, the furthest off at their head. */
    private List<Ratio> deciding() {
        return comparison.ratios().stream()
                .filter(Ratio::deciding)
                .sorted(Comparator.comparingDouble(
                        r -> r.verdict() == Verdict.NOT_REPRODUCED ? -Math.abs(Math.log(r.ratio())) : 0))
                .toList();
    }

    private String facts(Predicate<Difference> which) {
        return comparison.setup().stream()
                .filter(which)
                .map(difference -> difference
                        .fact()
                        .replace("workload: ", "the workload's ")
                        .replace("gpu", "GPU"))
                .distinct()
                .collect(joining(", "));
    }

    private static String sentence(Verdict verdict, List<String> causes) {
        return "Verdict: " + verdict + " (" + causes.stream().limit(NAMED).collect(joining("; "))
                + (causes.size() > NAMED ? "; and " + (causes.size() - NAMED) + " more" : "") + ").";
    }
}
