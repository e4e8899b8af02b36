package repro.verdict;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.result.Quantity;
import repro.result.Result;

/**
 * Two results, point by point and quantity by quantity, and the one verdict that follows.
 *
 * @param points the pairs that are set side by side; if any pair is comparable, only those that are
 */
public record Comparison(Named reference, Named rerun, Criteria rules, List<Match> matches, List<Judged> points) {
    /** A result, with the name that heads its columns. */
    public record Named(String name, Result result) {}

    /** What was found at one pair of points. */
    public record Judged(String name, Match match, List<Ratio> ratios, Optional<Shortfall> shortfall) {
        public Verdict verdict() {
            if (!match.comparable()) {
                return Verdict.NOT_COMPARABLE;
            }
            List<Verdict> timings =
                    ratios.stream().filter(Ratio::deciding).map(Ratio::verdict).toList();
            return Verdict.ofAll(
                    Stream.concat(Stream.of(Verdict.ofAll(timings)), shortfall.map(Shortfall::verdict).stream())
                            .toList());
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
        List<Quantity> headlines =
                first.kind().equals(second.kind()) && rules.metrics().isEmpty()
                        ? first.points().stream()
                                .flatMap(point -> point.headlines().stream())
                                .toList()
                        : List.of();
        List<List<Equivalence>> pairs = shown.stream()
                .map(match -> headlines.isEmpty()
                        ? MetricChoice.metrics(match.reference(), match.rerun(), rules.metrics())
                        : MetricChoice.headlines(match.reference(), match.rerun()))
                .toList();
        List<Equivalence> all = pairs.stream().flatMap(List::stream).toList();
        long tests = all.stream().filter(Equivalence::deciding).count();
        int tails = (int) Math.max(1, tests) * (rules.gate() ? 1 : 2);
        List<String> names = first.pointNames();
        boolean several = first.points().size() > 1 || second.points().size() > 1;
        List<Judged> points = new ArrayList<>();
        for (int i = 0; i < shown.size(); i++) {
            Match match = shown.get(i);
            boolean shared = shown.stream()
                            .filter(other -> other.first() == match.first())
                            .count()
                    > 1;
            String name = shared ? second.pointNames().get(match.second()) : several ? names.get(match.first()) : "";
            points.add(new Judged(
                    name,
                    match,
                    pairs.get(i).stream()
                            .map(pair -> pair.test(
                                    headlines.isEmpty() ? name : "", pair.margin(rules, headlines, all), tails))
                            .map(ratio -> match.comparable() ? ratio : ratio.underOtherConditions())
                            .toList(),
                    Shortfall.of(name, match.reference(), match.rerun(), shown.size())));
        }
        return new Comparison(new Named(firstName, first), new Named(secondName, second), rules, matches, points);
    }

    public Verdict verdict() {
        if (!invalid().isEmpty()) {
            return Verdict.INVALID;
        }
        if (!comparable()) {
            return Verdict.NOT_COMPARABLE;
        }
        Verdict found = Verdict.ofAll(
                points.stream().filter(Judged::counts).map(Judged::verdict).toList());
        return found == Verdict.REPRODUCED && !missing().isEmpty() ? Verdict.INCONCLUSIVE : found;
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

    /** The verdict alone, such as "Reproduced within 5%". */
    public String verdictInWords() {
        return new ComparisonText(this).verdictInWords();
    }

    /** Why the verdict is what it is, in a sentence or two for someone who has read nothing else. */
    public String explanation() {
        return new ComparisonText(this).explanation();
    }

    /** The quantity that matters most, on both sides, in a sentence. */
    public String summary() {
        return new ComparisonText(this).summary();
    }

    private Stream<String> lacked(Named side, Named other, ToIntFunction<Match> index) {
        List<String> names = side.result().pointNames();
        return IntStream.range(0, names.size())
                .filter(i -> matches.stream().noneMatch(match -> match.comparable() && index.applyAsInt(match) == i))
                .mapToObj(i -> names.get(i) + " is in " + side.name() + " and not in " + other.name());
    }

    /** The deciding ratios. Those that fail come first, the furthest off at their head. */
    public List<Ratio> deciding() {
        return ratios().stream()
                .filter(Ratio::deciding)
                .sorted(Comparator.comparingDouble(
                        r -> r.verdict() == Verdict.NOT_REPRODUCED ? -Math.abs(Math.log(r.ratio())) : 0))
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
