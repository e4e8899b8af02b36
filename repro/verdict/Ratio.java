package repro.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import repro.base.Fmt;
import repro.base.Json;
import repro.result.Quantity;

/**
 * A rerun's value over the reference's, with its 95% interval and what that says. NaN where there is none.
 *
 * @param point the point's name; empty where the quantity's own name is enough
 * @param before the reference's values, at the prompts or seeds that both sides have
 * @param why the reason for the verdict, which is worked out only if it is asked for
 * @param basis where the noise comes from
 * @param assumed whether the noise rests on the prior, because a side is a lone run
 */
public record Ratio(
        String point,
        Quantity before,
        Quantity after,
        boolean deciding,
        double ratio,
        double low,
        double high,
        double margin,
        Verdict verdict,
        Supplier<String> why,
        String basis,
        boolean assumed) {

    public String name() {
        return before.name();
    }

    /** What a report calls it, with its point. */
    public String label() {
        return point.isEmpty() ? before.label() : before.label() + " at " + point;
    }

    /** Noise that was measured under other conditions is no basis for an interval around a lone run. */
    Ratio underOtherConditions() {
        return after.spread().isPresent()
                ? this
                : new Ratio(
                        point,
                        before,
                        after,
                        deciding,
                        ratio,
                        Double.NaN,
                        Double.NaN,
                        Double.NaN,
                        Verdict.NOT_COMPARABLE,
                        () -> "the two were measured under different conditions",
                        "",
                        false);
    }

    /** A headline of the reference that the rerun has nothing to set beside. */
    static Ratio unanswered(Quantity headline) {
        double none = Double.NaN;
        return new Ratio(
                "",
                headline,
                headline.with(List.of()),
                headline.deciding(),
                none,
                none,
                none,
                none,
                Verdict.NOT_COMPARABLE,
                () -> "the rerun has no point with this load",
                "",
                false);
    }

    public String reason() {
        return why.get();
    }

    public String unit() {
        return before.unit();
    }

    public double published() {
        return before.value();
    }

    public double rerun() {
        return after.value();
    }

    /** How many times as slow the rerun is; under 1 if it is faster. */
    public double slowdown() {
        return before.faster() == Quantity.Faster.LOWER ? ratio : 1 / ratio;
    }

    /** Whether the interval rules out that the rerun is slower by more than the margin. */
    public boolean shownNoSlower() {
        return (before.faster() == Quantity.Faster.LOWER ? high : 1 / low) < 1 + margin;
    }

    /** The change in words: "12% slower" where the figure itself moved by 12%, or "3.9 times as fast". */
    public String words() {
        return words(ratio, slowdown() > 1);
    }

    static String words(double ratio, boolean slower) {
        double factor = Math.max(ratio, 1 / ratio);
        if (factor < 1.5) {
            return factor < 1.0005 ? "the same" : Fmt.percent(Math.abs(ratio - 1)) + (slower ? " slower" : " faster");
        }
        return Fmt.of(factor < 9.95 ? "%.1f times as %s" : "%.0f times as %s", factor, slower ? "slow" : "fast");
    }

    /** As --json gives it. */
    public JsonNode json() {
        ObjectNode json = Json.object()
                .put("name", name())
                .put("point", point.isEmpty() ? null : point)
                .put("unit", unit())
                .put("deciding", deciding)
                .put("verdict", verdict.toString());
        new TreeMap<>(Map.of(
                        "published", published(),
                        "rerun", rerun(),
                        "ratio", ratio,
                        "low", low,
                        "high", high,
                        "margin", margin))
                .forEach((key, value) -> json.set(key, Json.tree(value)));
        return json.put("reason", reason()).put("basis", basis);
    }
}
