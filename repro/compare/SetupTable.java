package repro.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import repro.analysis.Columns;
import repro.result.Point;
import repro.result.Setup;
import repro.verdict.Comparison;
import repro.verdict.Criteria;
import repro.verdict.Difference;
import repro.verdict.Difference.Status;
import repro.verdict.SetupDifferences;
import repro.verdict.WorkloadDifferences;
import tech.tablesaw.api.Table;

/** The set-ups and workloads of several results, one column each. What differs comes first. */
final class SetupTable {
    /** One fact, with a value for each result. */
    record Row(String fact, String label, List<String> values, Status status) {}

    private static final String UNSTATED = "not stated";

    final List<Row> rows;
    private final List<String> names;

    SetupTable(Lineup lineup, List<Comparison> comparisons) {
        names = lineup.names();
        List<Map<String, List<Difference>>> facts =
                lineup.entries.stream().map(SetupTable::facts).toList();
        List<Difference> judged = comparisons.stream()
                .flatMap(comparison -> comparison.setup().stream())
                .toList();
        rows = facts.stream()
                .flatMap(own -> own.values().stream().map(List::getFirst))
                .collect(Collectors.toMap(Difference::fact, Difference::label, (first, _) -> first, LinkedHashMap::new))
                .entrySet()
                .stream()
                .map(fact -> row(fact.getKey(), fact.getValue(), facts, judged))
                .sorted(Comparator.comparing((Row row) -> row.status() != Status.DIFFERS)
                        .thenComparing(row -> !row.fact().equals(Setup.ENGINE_FLAGS)))
                .toList();
    }

    Table table() {
        Columns<Row> columns = Columns.of("setup", rows).text("fact", Row::fact);
        for (int i = 0; i < names.size(); i++) {
            int index = i;
            columns.text(names.get(i), row -> row.values().get(index));
        }
        return columns.text("status", row -> row.status().toString()).table();
    }

    List<Row> differing() {
        return rows.stream().filter(row -> row.status() == Status.DIFFERS).toList();
    }

    /** Where the verdict's own rules call two values the same, as a model's path and its name, they are. */
    private static Row row(
            String fact, String label, List<Map<String, List<Difference>>> facts, List<Difference> judged) {
        List<String> values = facts.stream()
                .map(own -> own.getOrDefault(fact, List.of()).stream()
                        .map(Difference::published)
                        .distinct()
                        .reduce((first, second) -> first + "; " + second)
                        .orElse(UNSTATED))
                .toList();
        long known = values.stream()
                .filter(value -> !value.equals(UNSTATED))
                .distinct()
                .count();
        boolean same = known <= 1
                || (!fact.equals("workload: load")
                        && judged.stream().anyMatch(d -> d.fact().equals(fact))
                        && judged.stream().filter(d -> d.fact().equals(fact)).allMatch(d -> d.status() == Status.SAME));
        return new Row(
                fact, label, values, !same ? Status.DIFFERS : values.contains(UNSTATED) ? Status.UNKNOWN : Status.SAME);
    }

    /** A point set beside itself gives each of its facts in the words that a verdict uses. */
    private static Map<String, List<Difference>> facts(Side entry) {
        List<Difference> all = new ArrayList<>();
        for (Point point : entry.result().points()) {
            all.addAll(SetupDifferences.of(point.setup(), point.setup(), Criteria.DEFAULT));
            all.addAll(WorkloadDifferences.of(point.workload(), point.workload()));
        }
        return all.stream().collect(Collectors.groupingBy(Difference::fact, LinkedHashMap::new, Collectors.toList()));
    }
}
