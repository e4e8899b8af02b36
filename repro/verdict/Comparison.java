package repro.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.result.Quantity;
import repro.result.Result;

/**
 * Two results, metric by metric and point by point, and the one verdict that follows.
 *
 * @param points the pairs that are set side by side; if any pair is comparable, only those that are
 */
public record Comparison(
        Named reference, Named rerun, Criteria rules, List<Match> matches, List<Judged> points, List<Curve> curves) {
    /** A result, with the name that heads its columns. */
    public record Named(String name, Result result) {}

    /** What was found at one pair of points. */
    public record Judged(
            String name,
            Match match,
            List<Ratio> ratios,
            Optional<Shortfall> shortfall,
            Optional<SameAnswers> answers) {
        public Verdict verdict() {
            if (!match.comparable()) {
                return Verdict.NOT_COMPARABLE;
            }
            List<Verdict> timings =
                    ratios.stream().filter(Ratio::deciding).map(Ratio::verdict).toList();
            return Verdict.ofAll(Stream.of(
                            Optional.of(Verdict.ofAll(timings)),
                            shortfall.map(Shortfall::verdict),
                            otherAnswers().map(_ -> Verdict.INCONCLUSIVE))
                    .flatMap(Optional::stream)
                    .toList());
        }

        /** Another model that was chosen on purpose is meant to answer otherwise. */
        Optional<SameAnswers> otherAnswers() {
            return answers.filter(found -> found.differ() && match.comparable() && !match.otherModelOnPurpose());
        }

        /** A suite may show a point and rest its claim on the others, as the load record does with its burst. */
        boolean counts() {
            return shortfall.isPresent()
                    || ratios.stream().anyMatch(Ratio::deciding)
                    || match.reference().headlines().isEmpty()
                    || ratios.isEmpty();
        }
    }

    public static Comparison of(String firstName, Result first, String secondName, Result second, Criteria rules) {
        List<Match> matches = Match.all(first, second, rules);
        boolean anyComparable = matches.stream().anyMatch(Match::comparable);
        List<Match> shown = matches.stream()
                .filter(anyComparable ? Match::comparable : Match::sameLoad)
                .toList();
        boolean byHeadlines = first.kind().equals(second.kind())
                && rules.metrics().isEmpty()
                && first.points().stream().anyMatch(point -> !point.headlines().isEmpty());
        List<String> names = names(shown, first, second);
        List<List<Pair>> pairs = IntStream.range(0, shown.size())
                .mapToObj(i -> byHeadlines
                        ? MetricChoice.headlines(shown.get(i))
                        : MetricChoice.metrics(names.get(i), shown.get(i), rules.metrics()))
                .toList();
        List<Curve> curves = Curves.of(
                IntStream.range(0, shown.size())
                        .boxed()
                        .flatMap(i -> pairs.get(i).stream().map(pair -> new Curves.Placed(pair, shown.get(i))))
                        .toList(),
                byHeadlines ? first.kind() : "",
                rules);
        IdentityHashMap<Pair, Ratio> ratios = new IdentityHashMap<>();
        curves.forEach(curve -> ratios.putAll(Ratio.of(curve)));
        List<Judged> points = new ArrayList<>();
        for (int i = 0; i < shown.size(); i++) {
            Match match = shown.get(i);
            points.add(new Judged(
                    names.get(i),
                    match,
                    pairs.get(i).stream()
                            .map(pair -> requireNonNull(ratios.get(pair)))
                            .map(ratio -> match.comparable() ? ratio : ratio.underOtherConditions())
                            .toList(),
                    Shortfall.of(names.get(i), match.reference(), match.rerun(), shown.size()),
                    SameAnswers.of(names.get(i), match.reference(), match.rerun(), shown.size())));
        }
        return new Comparison(
                new Named(firstName, first),
                new Named(secondName, second),
                rules,
                matches,
                points,
                anyComparable ? curves : List.of());
    }

    /** A pair goes by the reference's point, unless several of the rerun's share that. */
    private static List<String> names(List<Match> shown, Result first, Result second) {
        List<String> before = first.pointNames();
        List<String> after = second.pointNames();
        boolean several = before.size() > 1 || after.size() > 1;
        return shown.stream()
                .map(match -> shown.stream()
                                        .filter(other -> other.first() == match.first())
                                        .count()
                                > 1
                        ? after.get(match.second())
                        : several ? before.get(match.first()) : "")
                .toList();
    }

    public Verdict verdict() {
        if (!invalid().isEmpty()) {
            return Verdict.INVALID;
        }
        if (!comparable()) {
            return Verdict.NOT_COMPARABLE;
        }
        return Verdict.ofAll(Stream.of(
                        curves.stream().filter(Curve::deciding).map(Curve::verdict),
                        points.stream().filter(Judged::counts).map(Judged::verdict),
                        missing().stream().map(_ -> Verdict.INCONCLUSIVE))
                .flatMap(verdicts -> verdicts)
                .toList());
    }

    /** A difference that was looked for is no failure. */
    public int exitCode() {
        Verdict verdict = verdict();
        return rules.onPurpose() && verdict != Verdict.INVALID ? 0 : verdict.exitCode();
    }

    /** The verdict at one of the rerun's points, by its index. */
    public Verdict verdictAt(int index) {
        if (!invalid().isEmpty()) {
            return Verdict.INVALID;
        }
        return points.stream()
                .filter(point -> point.match().second() == index)
                .map(Judged::verdict)
                .findFirst()
                .orElse(Verdict.NOT_COMPARABLE);
    }

    /** Whether at least one pair of points has the same workload on a set-up that counts as the same. */
    public boolean comparable() {
        return matches.stream().anyMatch(Match::comparable);
    }

    /** Whether the sides can be compared, but one did less of the work. */
    public boolean lostWork() {
        return comparable() && !shortfalls().isEmpty();
    }

    /** Why either side cannot be used; empty if both can. */
    public List<String> invalid() {
        return Stream.of(reference, rerun)
                .flatMap(side -> side.result().invalid().stream())
                .distinct()
                .toList();
    }

    public List<Ratio> ratios() {
        return points.stream().flatMap(point -> point.ratios().stream()).toList();
    }

    /** The ratios for scripts. Where no load is shared, they still find the reference's headlines, with no value beside them. */
    public List<Ratio> ratiosOrHeadlines() {
        return !points.isEmpty()
                ? ratios()
                : reference.result().points().stream()
                        .flatMap(point -> point.headlines().stream())
                        .filter(Quantity::deciding)
                        .map(Ratio::unanswered)
                        .toList();
    }

    public List<Shortfall> shortfalls() {
        return points.stream().flatMap(point -> point.shortfall().stream()).toList();
    }

    /** The answers at each point where they can be compared. */
    public List<SameAnswers> answers() {
        return points.stream().flatMap(point -> point.answers().stream()).toList();
    }

    /** Those that stand in the way of a verdict. */
    public List<SameAnswers> otherAnswers() {
        return points.stream().flatMap(point -> point.otherAnswers().stream()).toList();
    }

    /** What rules a pass out whatever the timings are, in words. */
    List<String> doubts() {
        return Stream.of(
                        otherAnswers().stream().map(SameAnswers::label),
                        shortfalls().stream().map(Shortfall::label),
                        missing().stream())
                .flatMap(words -> words)
                .toList();
    }

    /** The points that only one side has, in words. */
    public List<String> missing() {
        return Stream.concat(lacked(reference, rerun, Match::first), lacked(rerun, reference, Match::second))
                .toList();
    }

    /** The facts of the two set-ups and workloads. */
    public List<Difference> setup() {
        return (points.isEmpty() ? matches.stream() : points.stream().map(Judged::match))
                .flatMap(match -> match.differences().stream())
                .distinct()
                .toList();
    }

    /** The verdict and its reason, in a sentence. */
    public String reason() {
        return new ComparisonText(this).reason();
    }

    private Stream<String> lacked(Named side, Named other, ToIntFunction<Match> index) {
        List<String> names = side.result().pointNames();
        return IntStream.range(0, names.size())
                .filter(i -> matches.stream().noneMatch(match -> match.comparable() && index.applyAsInt(match) == i))
                .mapToObj(i -> names.get(i) + " is in " + side.name() + " and not in " + other.name());
    }

    /** The curves that decide. Those that fail come first and then those in doubt, each with the furthest off at their head. */
    public List<Curve> deciding() {
        List<Verdict> order = List.of(Verdict.NOT_REPRODUCED, Verdict.INCONCLUSIVE, Verdict.REPRODUCED);
        return curves.stream()
                .filter(Curve::deciding)
                .sorted(Comparator.comparingInt((Curve curve) -> order.indexOf(curve.verdict()))
                        .thenComparingDouble(curve -> -curve.distanceInMargins()))
                .toList();
    }

    /** The names of these facts of the set-up, for a sentence. */
    public String facts(Predicate<Difference> which) {
        return setup().stream()
                .filter(which)
                .map(difference -> difference
                        .fact()
                        .replace("workload: ", "the workload's ")
                        .replace("gpu", "GPU"))
                .distinct()
                .collect(joining(", "));
    }
}
