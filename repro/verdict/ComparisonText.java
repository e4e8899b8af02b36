package repro.verdict;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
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
                double[] margins = Stats.of(comparison.deciding(), Ratio::margin);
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
                                + comparison.facts(Difference::blocks).replace("gpu", "GPU")));
            default -> sentence(verdict, causes(verdict));
        };
    }

    String verdictInWords() {
        return switch (comparison.verdict()) {
            case REPRODUCED ->
                "Reproduced within " + Fmt.percent(Stats.max(Stats.of(comparison.deciding(), Ratio::margin)));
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
                                        comparison.deciding().stream()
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
                                + Fmt.percent(comparison.deciding().getFirst().margin()) + ".");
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
        return Stream.of(comparison.deciding(), comparison.ratios())
                .flatMap(List::stream)
                .filter(ratio -> Double.isFinite(ratio.ratio()))
                .min(Comparator.comparing((Ratio r) -> !r.deciding() || r.verdict() != Verdict.NOT_REPRODUCED))
                .map(r -> Fmt.of(
                        "The %s is %s in %s and %s in %s, a ratio of %s: %s.",
                        r.label(),
                        Units.with(r.rerun(), r.unit()) + (r.after().runs().size() > 1 ? " on average" : ""),
                        comparison.rerun().name(),
                        Units.with(r.published(), r.unit()),
                        comparison.reference().name().equals("published")
                                ? "the published result"
                                : comparison.reference().name(),
                        Units.ratio(r.ratio()),
                        r.words()))
                .orElse("No quantity was measured on both sides under the same load.");
    }

    private List<String> causes(Verdict verdict) {
        List<String> causes = new ArrayList<>();
        comparison.shortfalls().stream()
                .filter(shortfall -> shortfall.verdict() == verdict)
                .forEach(shortfall -> causes.add(shortfall.label()));
        if (verdict == Verdict.INCONCLUSIVE) {
            causes.addAll(comparison.missing());
        }
        comparison.deciding().stream()
                .filter(ratio -> ratio.verdict() == verdict)
                .forEach(ratio -> causes.add(ratio.label() + ": " + ratio.reason()));
        return causes.isEmpty() ? List.of(NOTHING_SHARED) : causes;
    }

    private static String sentence(Verdict verdict, List<String> causes) {
        return "Verdict: " + verdict + " (" + causes.stream().limit(NAMED).collect(joining("; "))
                + (causes.size() > NAMED ? "; and " + (causes.size() - NAMED) + " more" : "") + ").";
    }
}
