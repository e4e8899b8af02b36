package repro.verdict;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.base.Version;
import repro.result.Quantity;
import repro.result.Setup;
import repro.verdict.Difference.Status;

/** A comparison in words. */
public record ComparisonText(Comparison comparison) {
    static final String NOTHING_SHARED = "no metric was measured on both sides";
    /** A sentence names this many causes or metrics, and counts the rest. */
    private static final int NAMED = 3;

    /** The verdict and its reason, in a sentence. */
    String reason() {
        Verdict verdict = comparison.verdict();
        return switch (verdict) {
            case REPRODUCED -> "Verdict: reproduced within " + margins() + ".";
            case INVALID -> sentence(verdict, comparison.invalid());
            case NOT_COMPARABLE ->
                sentence(
                        verdict,
                        List.of("the set-up differs or is unknown in "
                                + comparison.facts(Difference::blocks).replace("gpu", "GPU")));
            default -> sentence(verdict, causes(verdict));
        };
    }

    /** What was measured, and then the verdict with any further causes. */
    public String answer() {
        String summary = summary();
        Verdict verdict = comparison.verdict();
        return summary + " "
                + (verdict == Verdict.NOT_REPRODUCED
                        ? sentence(
                                verdict,
                                causes(verdict).stream()
                                        .filter(cause -> !summary.contains(cause))
                                        .toList())
                        : reason());
    }

    /** The verdict alone, such as "Reproduced within 5%". Where the two differ on purpose, it says which is faster. */
    public String verdictInWords() {
        if (comparison.rules().onPurpose() && !direction().isEmpty()) {
            return Fmt.capitalised(direction());
        }
        return switch (comparison.verdict()) {
            case REPRODUCED -> (comparison.rules().onPurpose() ? "The same" : "Reproduced") + " within " + margins();
            case NOT_REPRODUCED -> "Not reproduced";
            case INCONCLUSIVE -> "Inconclusive";
            case NOT_COMPARABLE -> "Not comparable";
            case INVALID -> "Invalid";
        };
    }

    /** "faster", "slower" or both, as far as that is beyond chance; empty if the two are the same, or one did less work. */
    public String direction() {
        Verdict verdict = comparison.verdict();
        if ((verdict != Verdict.NOT_REPRODUCED && verdict != Verdict.INCONCLUSIVE)
                || !comparison.shortfalls().isEmpty()) {
            return "";
        }
        List<Integer> ways = comparison.deciding().stream()
                .filter(curve -> comparison.rules().onPurpose() || curve.verdict() == Verdict.NOT_REPRODUCED)
                .map(Curve::direction)
                .toList();
        String way = ways.contains(1) && ways.contains(-1)
                ? "partly faster and partly slower"
                : ways.contains(1) ? "slower" : ways.contains(-1) ? "faster" : "";
        return way.isEmpty() || comparison.otherAnswers().isEmpty() ? way : way + " with other answers";
    }

    /** What was measured of the metric that matters most, in a sentence. */
    public String summary() {
        Optional<CurveText> first = comparison.deciding().stream()
                .map(CurveText::new)
                .filter(text -> Double.isFinite(text.change().ratio()))
                .findFirst();
        if (first.isPresent() && comparison.invalid().isEmpty()) {
            return "The "
                    + (answersWhichIsFaster()
                            ? first.get().measured()
                            : first.get().found()) + ".";
        }
        return comparison.ratios().stream()
                .filter(ratio -> Double.isFinite(ratio.ratio()))
                .min(Comparator.comparing(ratio -> !ratio.deciding()))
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
                        r.change().words()))
                .orElse("No quantity was measured on both sides under the same load.");
    }

    /** What else explains the verdict, for someone who has read the {@link #summary} and no more. */
    public String explanation() {
        Verdict verdict = comparison.verdict();
        if (answersWhichIsFaster()) {
            return sentences(comparison.deciding().stream().skip(1).map(curve -> new CurveText(curve).measured()));
        }
        return switch (verdict) {
            case INVALID ->
                Fmt.of(
                        "The figures of %s cannot be used: %s.",
                        (comparison.reference().result().invalid().isEmpty()
                                        ? comparison.rerun()
                                        : comparison.reference())
                                .name(),
                        comparison.invalid().getFirst());
            case NOT_COMPARABLE ->
                "The " + blockers() + ", so neither result says whether the other is right." + wayOut();
            case REPRODUCED ->
                Fmt.of(
                        "Every deciding metric was shown to lie within %d%%.",
                        Margins.percentAbove(Stats.max(Stats.of(comparison.deciding(), Curve::shownWithin))));
            case INCONCLUSIVE -> whatIsOpen();
            case NOT_REPRODUCED ->
                (sentences(with(verdict).skip(1).map(curve -> new CurveText(curve).found())) + " " + unlikeWork())
                        .strip();
        };
    }

    /** What one side did less of, or answered otherwise; empty if the two did the same work. */
    public String unlikeWork() {
        List<String> less =
                comparison.shortfalls().stream().map(Shortfall::label).toList();
        List<String> other =
                comparison.otherAnswers().stream().map(SameAnswers::label).toList();
        return ((less.isEmpty() ? "" : "One side did less of the work: " + some(less) + ". ")
                        + (other.isEmpty() ? "" : Fmt.capitalised(some(other)) + "."))
                .strip();
    }

    /** The method in one sentence, for a paper; empty if nothing was judged. */
    public String method() {
        if (comparison.deciding().isEmpty() || !comparison.invalid().isEmpty()) {
            return "";
        }
        int points = comparison.points().size();
        return Fmt.of(
                "Method: repro %s compared %s with %s of the reference%s, by %s at 5%% on the log ratio%s, with the"
                        + " variance between runs moderated by a prior, and %s of %s.",
                Version.PROGRAM,
                Fmt.count(runs(Pair::after), "run"),
                runs(Pair::before),
                points > 1 ? " at " + points + " points" : "",
                comparison.rules().gate() ? "a one-sided t test" : "two one-sided t tests",
                comparison.deciding().stream().anyMatch(curve -> curve.pairs().size() > 1)
                        ? " averaged over the points"
                        : "",
                margins().contains(" ") ? "margins" : "a margin",
                margins());
    }

    private boolean answersWhichIsFaster() {
        return comparison.rules().onPurpose() && !direction().isEmpty();
    }

    private int runs(Function<Pair, Quantity> side) {
        return comparison.deciding().stream()
                .flatMap(curve -> curve.pairs().stream())
                .mapToInt(pair -> side.apply(pair).runs().size())
                .max()
                .orElse(0);
    }

    /** Such as "10%", or "10% for rates and 20% for times". */
    private String margins() {
        double[] all = Stats.of(comparison.deciding(), Curve::margin);
        boolean usual = comparison.deciding().stream()
                .allMatch(
                        curve -> curve.margin() == (curve.pairs().getFirst().sign() > 0 ? Margins.TIME : Margins.RATE));
        return usual && Stats.min(all) < Stats.max(all)
                ? Margins.words(Margins.RATE) + " for rates and " + Margins.words(Margins.TIME) + " for times"
                : Units.range(all, Margins::words);
    }

    private String whatIsOpen() {
        List<String> doubts = comparison.doubts();
        boolean lone = with(Verdict.INCONCLUSIVE)
                .allMatch(curve -> curve.mean.filter(Effect::lone).isPresent()
                        && curve.gap().isEmpty());
        return Stream.of(
                        doubts.isEmpty() ? "" : "It cannot pass, since " + some(doubts) + ".",
                        comparison.deciding().isEmpty() ? Fmt.capitalised(NOTHING_SHARED) + "." : "",
                        lone
                                ? ""
                                : sentences(with(Verdict.INCONCLUSIVE).map(c -> c.label() + new CurveText(c).shown())),
                        Obstacle.of(comparison)
                                .filter(_ -> !(lone && summary().contains("lone run")))
                                .map(obstacle -> "What limits it is " + obstacle.words() + ".")
                                .orElse(""))
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }

    private Stream<Curve> with(Verdict verdict) {
        return comparison.deciding().stream().filter(curve -> curve.verdict() == verdict);
    }

    private static String sentences(Stream<String> clauses) {
        List<String> all = clauses.map(clause -> "the " + clause).toList();
        return all.isEmpty() ? "" : Fmt.capitalised(some(all)) + ".";
    }

    private String wayOut() {
        List<Difference> blocking =
                comparison.setup().stream().filter(Difference::blocks).toList();
        if (blocking.stream().allMatch(d -> d.status() == Status.UNKNOWN)) {
            return " If you know them to be the same, add --same-setup.";
        }
        return comparison.rules().setups() == Criteria.Setups.AS_STATED
                        && blocking.stream().allMatch(d -> d.fact().equals(Setup.MODEL))
                ? " To ask which model is faster, add --differ model."
                : "";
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

    private List<String> causes(Verdict verdict) {
        Stream<String> work = verdict == Verdict.INCONCLUSIVE
                ? comparison.doubts().stream()
                : Stream.concat(
                        comparison.shortfalls().stream()
                                .filter(shortfall -> shortfall.verdict() == verdict)
                                .map(Shortfall::label),
                        comparison.otherAnswers().stream().map(SameAnswers::label));
        List<String> causes = Stream.concat(
                        work,
                        with(verdict)
                                .map(curve -> verdict == Verdict.INCONCLUSIVE
                                        ? curve.label() + new CurveText(curve).shown()
                                        : new CurveText(curve).found()))
                .toList();
        return causes.isEmpty() ? List.of(NOTHING_SHARED) : causes;
    }

    private static String sentence(Verdict verdict, List<String> causes) {
        return "Verdict: " + verdict + (causes.isEmpty() ? "." : " (" + some(causes) + ").");
    }

    private static String some(List<String> items) {
        return items.stream().limit(NAMED).collect(joining("; "))
                + (items.size() > NAMED ? "; and " + (items.size() - NAMED) + " more" : "");
    }
}
