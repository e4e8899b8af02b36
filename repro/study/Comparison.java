package repro.study;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Quantity;
import repro.verdict.Equivalence;
import repro.verdict.Ratio;
import repro.verdict.Verdict;
import tech.tablesaw.api.Table;

/** Two sides, quantity by quantity, and the one verdict that follows. */
public record Comparison(Side published, Side rerun, List<Difference> setup, List<Ratio> ratios, boolean marginChosen) {
    public static Comparison of(Side published, Side rerun, List<Difference> setup, OptionalDouble margin) {
        boolean sameKind = published.first().kind().equals(rerun.first().kind());
        List<Quantity> others = rerun.quantities();
        List<Ratio> ratios = new ArrayList<>();
        List<Quantity> quantities = published.quantities();
        for (Quantity quantity : quantities) {
            Optional<Quantity> other = others.stream()
                    .filter(q -> q.name().equals(quantity.name()))
                    .findFirst();
            // A headline that the rerun lacks still stands in the way of "reproduced".
            if (other.isPresent() || (sameKind && quantity.deciding())) {
                Quantity second = other.orElse(quantity.with(List.of()));
                double within = margin.orElseGet(() -> Equivalence.defaultMargin(quantity, quantities));
                Ratio ratio = sameKind
                        ? Equivalence.test(quantity, second, within)
                        : Equivalence.test(quantity.unpaired(), second.unpaired(), within);
                if (Double.isFinite(ratio.published()) && (ratio.deciding() || Double.isFinite(ratio.rerun()))) {
                    ratios.add(ratio);
                }
            }
        }
        return new Comparison(published, rerun, setup, ratios, margin.isPresent());
    }

    public Verdict verdict() {
        if (!invalid().isEmpty()) {
            return Verdict.INVALID;
        }
        return blocking().isEmpty()
                ? Verdict.ofHeadlines(headlines().stream().map(Ratio::verdict).toList())
                : Verdict.NOT_COMPARABLE;
    }

    /** The verdict and its reason, in a sentence. */
    public String reason() {
        Verdict verdict = verdict();
        String why = switch (verdict) {
            case INVALID -> String.join("; ", invalid());
            case NOT_COMPARABLE ->
                "the set-up differs or is unknown in "
                        + blocking().stream()
                                .map(d -> d.fact().replaceFirst(":.*", "").replace("gpu", "GPU"))
                                .distinct()
                                .collect(joining(", "));
            default ->
                headlines().isEmpty()
                        ? "the two share no headline"
                        : headlines().stream()
                                .filter(r -> r.verdict() == verdict)
                                .map(r -> r.name() + ": " + r.reason())
                                .collect(joining("; "));
        };
        return "Verdict: " + verdict + " (" + why + ").";
    }

    /** The first headline that both sides have, in a sentence. */
    public String summary() {
        return Stream.concat(headlines().stream(), ratios.stream())
                .filter(ratio -> Double.isFinite(ratio.ratio()))
                .findFirst()
                .map(r -> Fmt.of(
                        "The %s is %s against %s, a ratio of %.3f%s.",
                        r.name(),
                        Fmt.number(r.rerun()),
                        (Fmt.number(r.published()) + " " + r.unit()).strip(),
                        r.ratio(),
                        interval(r)))
                .orElse("No quantity was measured on both sides.");
    }

    public Table table() {
        return Ratio.table(ratios, published.label(), rerun.label());
    }

    public Table setupTable() {
        return Difference.table(setup, published.label(), rerun.label());
    }

    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        boolean judged = invalid().isEmpty() && blocking().isEmpty();
        for (Ratio r : judged ? headlines() : List.<Ratio>of()) {
            findings.add(Finding.of(
                    r.name() + ": " + r.verdict(),
                    "Ratio %s%s: %s.%s%s",
                    Fmt.number(r.ratio()),
                    interval(r),
                    r.reason(),
                    r.basis().isEmpty() ? "" : " The interval rests on " + r.basis() + ".",
                    !marginChosen && r.margin() > Equivalence.DEFAULT_MARGIN
                            ? " The margin is widened because at the reference's noise even a faithful rerun would miss 5%."
                            : ""));
        }
        if (judged && headlines().size() > 1) {
            findings.add(
                    new Finding(
                            "From headlines to a verdict",
                            "One headline that is not reproduced decides. Otherwise all must be reproduced, or the verdict is inconclusive."));
        }
        List<String> vouched = setup.stream()
                .filter(d -> d.status().contains("vouched"))
                .map(Difference::fact)
                .toList();
        if (!vouched.isEmpty()) {
            findings.add(Finding.of(
                    "The set-up rests on the user's word",
                    "--same-setup vouched for what differs or is unknown: %s.",
                    String.join(", ", vouched)));
        }
        List<String> unknown = setup.stream()
                .filter(d ->
                        d.status().equals("unknown") && !d.blocks() && !d.fact().contains(":"))
                .map(Difference::fact)
                .toList();
        if (!unknown.isEmpty()) {
            findings.add(Finding.of(
                    "What the files do not say",
                    "One side or both leave out: %s. The verdict takes these to be the same.",
                    String.join(", ", unknown)));
        }
        List<String> parts = ratios.stream()
                .filter(r -> List.of(Quantity.TTFT, Quantity.STEP, Quantity.TOKENS_A_STEP)
                        .contains(r.name()))
                .map(r -> Fmt.of("%s times %.2f", r.name(), r.ratio()))
                .toList();
        if (parts.size() > 1) {
            findings.add(Finding.of(
                    "The difference by its parts",
                    "An answer takes the time to its first token, then a number of steps: %s. The decode rate is tokens a step over time a step.",
                    String.join(", ", parts)));
        }
        return findings;
    }

    public List<Figure> figures() {
        return ComparisonFigures.of(this);
    }

    List<Ratio> headlines() {
        return ratios.stream().filter(Ratio::deciding).toList();
    }

    private List<String> invalid() {
        return Stream.concat(published.invalid().stream(), rerun.invalid().stream())
                .distinct()
                .toList();
    }

    private List<Difference> blocking() {
        return setup.stream().filter(Difference::blocks).toList();
    }

    private static String interval(Ratio ratio) {
        return Double.isNaN(ratio.low()) ? "" : Fmt.of(" (95%% interval %.3f to %.3f)", ratio.low(), ratio.high());
    }
}
