package repro.audit;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.base.Node;

/** The cross-check of percentiles that remains when a summary has no rows. */
public final class Order {
    public static final String NO_ROWS = "the file has no rows for it";

    private Order() {}

    /**
     * Percentiles must not fall as their rank rises. The minimum has rank 0 and the maximum 100. Nothing shows which of
     * two that are out of order is the wrong one, so both are named. A lone percentile gets no claim.
     */
    public static void check(Claims claims, Map<Node, Double> ranks) {
        check(claims, ranks, Digits::half);
    }

    /** {@code slack} says how far rounding may have moved each. */
    public static void check(Claims claims, Map<Node, Double> ranks, ToDoubleFunction<Node> slack) {
        List<Node> nodes = ranks.keySet().stream()
                .filter(node -> Double.isFinite(JsonValues.number(node)))
                .sorted(Comparator.comparing((Node node) -> requireNonNull(ranks.get(node)))
                        .thenComparing(JsonValues::number))
                .toList();
        for (int i = 0; i < nodes.size() && nodes.size() > 1; i++) {
            if (!claims.has(nodes.get(i))) {
                claims.crossCheck(
                        nodes.get(i),
                        (i == 0 || inOrder(nodes.get(i - 1), nodes.get(i), slack))
                                && (i == nodes.size() - 1 || inOrder(nodes.get(i), nodes.get(i + 1), slack)),
                        "the percentiles are in order; " + NO_ROWS);
            }
        }
    }

    /** A mean lies between the extremes. Without both it gets no claim. */
    public static void checkMean(Claims claims, Node mean, Node min, Node max) {
        if (Stream.of(mean, min, max).allMatch(node -> Double.isFinite(JsonValues.number(node)))) {
            claims.crossCheck(
                    mean,
                    inOrder(min, mean, Digits::half) && inOrder(mean, max, Digits::half),
                    "between the extremes; " + NO_ROWS);
        }
    }

    private static boolean inOrder(Node lower, Node higher, ToDoubleFunction<Node> slack) {
        double value = JsonValues.number(higher);
        // Rounding to the same digit keeps the order, so only what one has more of than the other can excuse.
        return JsonValues.number(lower)
                <= value + 1e-9 * Math.abs(value) + Math.abs(slack.applyAsDouble(lower) - slack.applyAsDouble(higher));
    }
}
