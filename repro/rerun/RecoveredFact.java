package repro.rerun;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import repro.analysis.Columns;
import repro.page.TableView;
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
        return new RecoveredFact(
                "--" + key,
                key.startsWith("each-") ? value.replaceFirst("^((\\S+ ){5}).+", "$1...") : value,
                shown.name().toLowerCase(Locale.ROOT));
    }

    /** Merges the facts of the points with these numbers. Where they know a flag in different ways, each value names its point. */
    static List<RecoveredFact> ofPoints(List<Integer> numbers, List<List<RecoveredFact>> facts) {
        Map<String, Set<String>> bases = facts.stream()
                .flatMap(List::stream)
                .collect(groupingBy(RecoveredFact::flag, mapping(RecoveredFact::basis, toSet())));
        return merged(IntStream.range(0, facts.size())
                .boxed()
                .flatMap(i -> facts.get(i).stream()
                        .map(fact -> bases.getOrDefault(fact.flag, Set.of()).size() > 1
                                ? new RecoveredFact(
                                        fact.flag, fact.value + " (point " + numbers.get(i) + ")", fact.basis)
                                : fact))
                .toList());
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
