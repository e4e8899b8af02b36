package repro.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import repro.analysis.Columns;
import repro.base.Json;
import tech.tablesaw.api.Table;

/**
 * A rerun's value over the published one, with its 95% interval and what that says. NaN where there is none.
 *
 * @param reason why the verdict is what it is
 * @param basis where the noise and the margin come from
 */
public record Ratio(
        String name,
        String unit,
        boolean deciding,
        double published,
        double rerun,
        double ratio,
        double low,
        double high,
        double margin,
        Verdict verdict,
        String reason,
        String basis) {

    /** As --json gives it. */
    public JsonNode json() {
        ObjectNode json = Json.object()
                .put("name", name)
                .put("unit", unit)
                .put("deciding", deciding)
                .put("verdict", verdict.toString());
        new TreeMap<>(Map.of(
                        "published",
                        published,
                        "rerun",
                        rerun,
                        "ratio",
                        ratio,
                        "low",
                        low,
                        "high",
                        high,
                        "margin",
                        margin))
                .forEach((key, value) -> json.set(key, Json.tree(value)));
        return json.put("reason", reason).put("basis", basis);
    }

    public static Table table(List<Ratio> ratios, String first, String second) {
        return Columns.of("comparison", ratios)
                .text("quantity", ratio -> ratio.name() + (ratio.unit().isEmpty() ? "" : " (" + ratio.unit() + ")"))
                .number(first, Ratio::published)
                .number(second, Ratio::rerun)
                .number("ratio", Ratio::ratio)
                .number("low", Ratio::low)
                .number("high", Ratio::high)
                .number("margin", ratio -> ratio.deciding() ? ratio.margin() : Double.NaN)
                .flag("decides", Ratio::deciding)
                .table();
    }
}
