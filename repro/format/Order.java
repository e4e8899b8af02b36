package repro.format;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import repro.analysis.Claims;
import repro.base.Node;

/** The cross-check that remains when a summary has no rows. */
final class Order {
    static final String NO_ROWS = "the file has no rows for it";

    private Order() {}

    /** Percentiles must not fall as their rank rises. The minimum has rank 0 and the maximum 100. */
    static void check(Claims claims, Map<Node, Double> ranks) {
        List<Node> nodes = ranks.keySet().stream()
                .filter(node -> node.json().isNumber())
                .sorted(Comparator.comparing(node -> requireNonNull(ranks.get(node))))
                .toList();
        for (int i = 0; i < nodes.size(); i++) {
            if (nodes.size() == 1) {
                claims.unverifiable(nodes.get(i), NO_ROWS);
            } else {
                double value = nodes.get(i).json().doubleValue();
                claims.crossCheck(
                        nodes.get(i),
                        i == 0 || !(nodes.get(i - 1).json().doubleValue() > value + 1e-9 * Math.abs(value)),
                        "the percentiles are in order; " + NO_ROWS);
            }
        }
    }
}
