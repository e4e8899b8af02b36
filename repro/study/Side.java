package repro.study;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.report.Finding;
import repro.result.Quantity;
import tech.tablesaw.api.Table;

/** One side of a comparison: a record, or the records of a run folder. */
public record Side(String label, List<Study> records) {
    public Study first() {
        return records.getFirst();
    }

    public List<Quantity> quantities() {
        return Quantity.pool(records.stream().map(Study::quantities).toList());
    }

    /** What the records state. Where they differ among themselves, every value is named. */
    public Map<String, String> facts() {
        Map<String, Set<String>> values = new TreeMap<>();
        for (Study record : records) {
            Map<String, String> facts = new TreeMap<>(record.facts());
            record.notes().ifPresent(notes -> facts.putAll(notes.facts()));
            facts.values().removeIf(value -> value.isEmpty() || value.equals("unknown"));
            facts.forEach((name, value) ->
                    values.computeIfAbsent(name, _ -> new LinkedHashSet<>()).add(value));
        }
        Map<String, String> facts = new TreeMap<>();
        values.forEach((name, set) -> facts.put(name, String.join(" | ", set)));
        return facts;
    }

    public List<String> invalid() {
        return records.stream()
                .flatMap(record -> record.invalid().stream())
                .distinct()
                .toList();
    }

    public boolean quick() {
        return notes().anyMatch(LiveNotes::quick);
    }

    public List<String> gpus() {
        return notes().flatMap(notes -> notes.gpus().stream()).distinct().toList();
    }

    /** The claims of all records. Those of a later one name their file in the note. */
    public List<Claim> claims() {
        return IntStream.range(0, records.size())
                .boxed()
                .flatMap(i -> records.get(i).claims().stream()
                        .map(claim -> i == 0
                                ? claim
                                : new Claim(
                                        claim.claim(),
                                        claim.published(),
                                        claim.recomputed(),
                                        claim.status(),
                                        "record-" + (i + 1) + ".json: " + claim.note())))
                .toList();
    }

    /** Every record's tables. */
    public List<Table> tables() {
        return Stream.concat(numbered(Study::tables), windows().stream()).toList();
    }

    /** Where each live record ran. */
    public List<Table> windows() {
        return numbered(record -> record.notes().map(LiveNotes::table).stream().toList())
                .toList();
    }

    /** The findings about the instrument and the hardware, one of each kind. */
    public List<Finding> liveFindings() {
        if (notes().findAny().isEmpty()) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        double stepMs = value(Quantity.STEP, Quantity.TPOT);
        for (Study record : records) {
            record.notes().ifPresent(notes -> findings.addAll(notes.findings(record::ttftMs, stepMs)));
        }
        if (gpus().size() > 1) {
            findings.addFirst(Warning.MIXED_GPUS.with(String.join(" and ", gpus())));
        }
        if (records.size() > 1
                && notes().anyMatch(notes -> !notes.repro().get("fresh_engines").flag())) {
            findings.add(Warning.ONE_SERVER.with());
        }
        Set<String> titles = new HashSet<>();
        findings.removeIf(finding -> !titles.add(finding.title()));
        return findings;
    }

    /** The names of a later record's tables are numbered like its file. */
    private Stream<Table> numbered(Function<Study, List<Table>> tables) {
        return IntStream.range(0, records.size())
                .boxed()
                .flatMap(i -> tables.apply(records.get(i)).stream()
                        .map(table -> i == 0 ? table : table.setName(table.name() + "-" + (i + 1))));
    }

    /** The value of the first of these quantities that there is. */
    private double value(String... names) {
        List<Quantity> all = quantities();
        return Stream.of(names)
                .flatMap(name -> all.stream().filter(q -> q.name().equals(name)))
                .mapToDouble(Quantity::value)
                .findFirst()
                .orElse(Double.NaN);
    }

    private Stream<LiveNotes> notes() {
        return records.stream().flatMap(record -> record.notes().stream());
    }
}
