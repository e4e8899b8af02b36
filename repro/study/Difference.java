package repro.study;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import repro.analysis.Columns;
import tech.tablesaw.api.Table;

/**
 * One fact of the set-up, on the two sides.
 *
 * @param blocks whether it rules a verdict out
 */
public record Difference(String fact, String published, String rerun, String status, boolean blocks) {
    public static final String SAME = "same";
    private static final String UNSTATED = "not stated";
    /** Tools count the same text's tokens a little differently. */
    private static final double LENGTH_TOLERANCE = 1.25;

    /** Goes by what the two sides state. Another engine is what such a comparison is usually about, and blocks nothing. */
    public static List<Difference> stated(Side first, Side second) {
        Map<String, String> before = first.facts();
        Map<String, String> after = second.facts();
        Set<String> facts = new TreeSet<>(List.of("gpu", "model", "engine"));
        facts.addAll(before.keySet());
        facts.addAll(after.keySet());
        List<Difference> differences = new ArrayList<>();
        for (String fact : facts) {
            String a = before.getOrDefault(fact, UNSTATED);
            String b = after.getOrDefault(fact, UNSTATED);
            boolean known = before.containsKey(fact) && after.containsKey(fact);
            boolean differs = known && !alike(a, b);
            differences.add(new Difference(
                    fact, a, b, differs ? "differs" : known ? SAME : "unknown", differs && !fact.startsWith("engine")));
        }
        if (first.quick() != second.quick()) {
            differences.add(new Difference(
                    "workload: scale",
                    first.quick() ? "quick" : "full",
                    second.quick() ? "quick" : "full",
                    "differs",
                    true));
        }
        if (first.gpus().size() > 1 || second.gpus().size() > 1) {
            differences.add(new Difference(
                    "mix of gpus",
                    String.join(" and ", first.gpus()),
                    String.join(" and ", second.gpus()),
                    "differs",
                    true));
        }
        return differences;
    }

    public static Table table(List<Difference> differences, String first, String second) {
        return Columns.of("setup", differences)
                .text("fact", Difference::fact)
                .text(first, Difference::published)
                .text(second, Difference::rerun)
                .text("status", Difference::status)
                .table();
    }

    private static boolean alike(String a, String b) {
        if (a.matches("about \\d+") && b.matches("about \\d+")) {
            double ratio = Double.parseDouble(a.substring(6)) / Double.parseDouble(b.substring(6));
            return ratio <= LENGTH_TOLERANCE && ratio >= 1 / LENGTH_TOLERANCE;
        }
        return a.equalsIgnoreCase(b);
    }
}
