package repro.format.guidellm;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.Digits;
import repro.audit.JsonValues;
import repro.audit.Order;
import repro.base.Node;

/** GuideLLM's summary of a metric: weighted, by nearest rank, with the population's deviation. */
final class GuideDistribution {
    private static final String NOTE = "from the rows, by GuideLLM's definitions";

    /** A request's value, and how many times it counts. */
    record Weighted(double value, double weight) {}

    private GuideDistribution() {}

    /** The old schema weights the statistics, but not {@code count} and {@code total_sum}. */
    static void recompute(Claims claims, Node summary, List<Weighted> all, boolean old) {
        List<Weighted> values = all.stream()
                .filter(w -> w.weight() > 0)
                .sorted(Comparator.comparingDouble(Weighted::value))
                .toList();
        if (values.isEmpty()) {
            return;
        }
        double weight = Stats.sum(Stats.of(values, Weighted::weight));
        double mean = Stats.sum(Stats.of(values, w -> w.value() * w.weight())) / weight;
        double variance = Stats.sum(Stats.of(values, w -> Math.pow(w.value() - mean, 2) * w.weight())) / weight;
        new TreeMap<>(Map.of(
                        "mean",
                        mean,
                        "variance",
                        variance,
                        "std_dev",
                        Math.sqrt(variance),
                        "min",
                        values.getFirst().value(),
                        "max",
                        values.getLast().value(),
                        "count",
                        old ? all.size() : weight,
                        "total_sum",
                        old ? Stats.sum(Stats.of(all, Weighted::value)) : mean * weight))
                .forEach((key, value) ->
                        claims.recomputed(summary.get(key), value, Digits.tolerance(summary.get(key), value), NOTE));
        ranks(summary).forEach((published, rank) -> {
            if (rank > 0 && rank < 100) {
                // Where a rank falls exactly between two rows, the tool's own rounding decides.
                double below = nearestRank(values, (rank / 100 - 1e-9) * weight);
                double above = nearestRank(values, (rank / 100 + 1e-9) * weight);
                double stated = published.numberOrNaN();
                double value = Math.abs(stated - above) < Math.abs(stated - below) ? above : below;
                claims.recomputed(published, value, Digits.tolerance(published, value), NOTE);
            }
        });
    }

    static void crossCheck(Claims claims, Node summary) {
        Order.check(claims, ranks(summary));
        Order.checkMean(claims, summary.get("mean"), summary.get("min"), summary.get("max"));
        double deviation = Math.sqrt(JsonValues.number(summary.get("variance")));
        if (Double.isFinite(deviation)) {
            claims.consistent(
                    summary.get("std_dev"),
                    deviation,
                    Digits.tolerance(summary.get("std_dev"), deviation)
                            + Math.min(
                                    Math.sqrt(Digits.half(summary.get("variance"))),
                                    Digits.half(summary.get("variance")) / Math.max(deviation, 1e-9)),
                    "the root of the variance; " + Order.NO_ROWS);
        }
    }

    /** Its key p001 is the 0.1th percentile, and p999 the 99.9th. */
    static Map<Node, Double> ranks(Node summary) {
        Map<Node, Double> ranks = new LinkedHashMap<>();
        ranks.put(summary.get("min"), 0.0);
        summary.get("percentiles").members().forEach((key, value) -> {
            if (key.matches("p\\d{2,4}")) {
                ranks.put(
                        value,
                        new BigDecimal("0." + key.substring(1))
                                .movePointRight(2)
                                .doubleValue());
            }
        });
        ranks.put(summary.get("median"), 50.0);
        ranks.put(summary.get("max"), 100.0);
        return ranks;
    }

    private static double nearestRank(List<Weighted> sorted, double weight) {
        double seen = 0;
        for (Weighted value : sorted) {
            seen += value.weight();
            if (seen >= weight) {
                return value.value();
            }
        }
        return sorted.getLast().value();
    }
}
