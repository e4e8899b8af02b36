package repro.rerun;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import repro.analysis.Columns;
import repro.report.TableView;
import repro.result.Fact;

/**
 * One flag of a rerun's workload, and how its value is known.
 *
 * @param flag the flag that supplies or replaces it, with its dashes
 * @param basis "stated", "inferred", "assumed", "given" by the user, or "quick"
 */
public record RecoveredFact(String flag, String value, String basis) {
    static final String GIVEN = "given";

    private static final int MOST_VALUES = 12;

    static RecoveredFact of(String key, String value, Fact.Basis basis) {
        Fact.Basis shown = basis == Fact.Basis.MEASURED ? Fact.Basis.STATED : basis;
        return new RecoveredFact("--" + key, value, shown.name().toLowerCase(Locale.ROOT));
    }

    /** One fact for each flag and basis, with the values of all points. */
    static List<RecoveredFact> merged(List<RecoveredFact> facts) {
        List<String> flags = facts.stream().map(RecoveredFact::flag).distinct().toList();
        return facts.stream()
                .sorted(Comparator.comparing(fact -> flags.indexOf(fact.flag)))
                .collect(groupingBy(
                        fact -> List.of(fact.flag, fact.basis),
                        LinkedHashMap::new,
                        mapping(RecoveredFact::value, toCollection(LinkedHashSet::new))))
                .entrySet()
                .stream()
                .map(same -> new RecoveredFact(
                        same.getKey().getFirst(),
                        String.join(
                                        ", ",
                                        same.getValue().stream()
                                                .limit(MOST_VALUES)
                                                .toList())
                                + (same.getValue().size() > MOST_VALUES ? ", ..." : ""),
                        same.getKey().getLast()))
                .toList();
    }

    static TableView table(List<RecoveredFact> facts) {
        return TableView.of(Columns.of("recovered-workload", facts)
                        .text("flag", RecoveredFact::flag)
                        .text("value", RecoveredFact::value)
                        .text("basis", RecoveredFact::basis)
                        .table())
                .caption("Stated: the file says so. Inferred: it follows from the file's figures. Assumed: nothing says"
                        + " so. Given: it comes from your command line, where each of these flags can be replaced.");
    }
}
