package repro.format.pages.words;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A formula that one figure of a row obeys, worked out over the range that rounding leaves open.
 *
 * @param atMost whether the formula is only a bound from above
 * @param formulas alternatives, as lists of their words
 */
public record Identity(String figure, boolean atMost, List<List<String>> formulas) {
    private static final Pattern WORD = Pattern.compile("\\w+|\\S");

    /** The values that a printed number may stand for. None is negative. */
    public record Range(double low, double high) {
        public static Range around(double value, double slack) {
            return new Range(Math.max(0, value - slack), value + slack);
        }

        public double middle() {
            return (low + high) / 2;
        }

        /** How far apart two ranges are, as a share; 0 if they overlap. */
        public double gap(Range other) {
            return Math.max(0, Math.max(low / other.high, other.low / high) - 1);
        }
    }

    /** What one alternative gives. */
    public record Worked(String formula, Range value, double gap) {}

    /** What the rows of a hand-made table may obey, one formula each. */
    public static List<Identity> ofAnyTable() {
        return Lexicon.section("identities").stream()
                .flatMap(rule ->
                        Stream.of(rule.text().split(" \\| ", -1)).map(formula -> of(rule.name() + " = " + formula)))
                .toList();
    }

    static Identity of(String text) {
        String[] sides = text.split(" <?= ", 2);
        return new Identity(
                sides[0],
                text.contains("<="),
                Stream.of(sides[1].split("\\|", -1))
                        .map(formula -> WORD.matcher(formula)
                                .results()
                                .map(MatchResult::group)
                                .toList())
                        .toList());
    }

    /** The alternative that comes nearest to the printed value; empty if the row lacks a figure for each. */
    public Optional<Worked> against(Range printed, Map<String, Range> row) {
        return formulas.stream()
                .filter(words ->
                        words.stream().allMatch(word -> !Character.isLetter(word.charAt(0)) || row.containsKey(word)))
                .map(words -> {
                    Range value = sum(new ArrayDeque<>(words), row);
                    return new Worked(
                            String.join(" ", words).replace("( ", "(").replace(" )", ")"),
                            value,
                            atMost && printed.low <= value.high ? 0 : printed.gap(value));
                })
                .filter(worked -> Double.isFinite(worked.value.high) && worked.value.high > 0)
                .min(Comparator.comparingDouble(Worked::gap));
    }

    private static Range sum(Deque<String> words, Map<String, Range> row) {
        Range sum = product(words, row);
        while ("+".equals(words.peek()) || "-".equals(words.peek())) {
            boolean plus = words.pop().equals("+");
            Range next = product(words, row);
            sum = plus
                    ? new Range(sum.low + next.low, sum.high + next.high)
                    : new Range(sum.low - next.high, sum.high - next.low);
        }
        return sum;
    }

    private static Range product(Deque<String> words, Map<String, Range> row) {
        Range product = factor(words, row);
        while ("*".equals(words.peek()) || "/".equals(words.peek())) {
            boolean times = words.pop().equals("*");
            Range next = factor(words, row);
            product = times
                    ? new Range(product.low * next.low, product.high * next.high)
                    : new Range(product.low / next.high, product.high / next.low);
        }
        return product;
    }

    private static Range factor(Deque<String> words, Map<String, Range> row) {
        String word = words.pop();
        if (word.equals("(")) {
            Range inner = sum(words, row);
            words.pop();
            return inner;
        }
        Range known = row.get(word);
        return known != null ? known : Range.around(Double.parseDouble(word), 0);
    }
}
