package repro.study;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.base.Failure;
import repro.base.Fmt;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Condition;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Setup;
import tech.tablesaw.api.Table;

/** The records of one run folder as one study: every repeat, and what the run noted about itself. */
public final class Records implements Study {
    private final List<Study> records;
    private final boolean justMade;
    private final Result result;

    private Records(List<Study> records, boolean justMade) {
        this.records = records;
        this.justMade = justMade;
        Result pooled = records.size() == 1
                ? first().result()
                : Result.of(
                        kind(),
                        records.stream()
                                .flatMap(record -> record.result().points().stream())
                                .toList());
        List<String> gpus = gpus();
        Result placed = gpus.size() > 1
                ? pooled.with(Setup.UNKNOWN
                        .stated(Setup.GPU, String.join(Setup.MIXED, gpus))
                        .onUnlikeGpus())
                : pooled;
        Result timed = allNotes().anyMatch(LiveNotes::buffered)
                ? new Result(
                        kind(),
                        placed.points().stream().map(Point::withoutTokenTimes).toList())
                : placed;
        Result watched = allNotes()
                .flatMap(notes -> notes.heldUp().stream())
                .findFirst()
                .map(timed::with)
                .orElse(timed);
        result = changed(Setup.MODEL)
                .map(values -> watched.with(
                        new Condition("one model served the whole run", "the set-up changed: the model was " + values)))
                .orElse(watched);
    }

    /** A lone record that no live run wrote is returned as it is. */
    public static Study of(List<Study> records) {
        Study first = records.getFirst();
        for (int i = 1; i < records.size(); i++) {
            if (!records.get(i).kind().equals(first.kind())) {
                throw Failure.run(
                        "%s is a result of %s, but record.json is one of %s; they are not one run",
                        file(i), records.get(i).kind(), first.kind());
            }
        }
        return records.size() == 1 && (first.notes().isEmpty() || first instanceof Records)
                ? first
                : new Records(records, false);
    }

    /** Records that a run has just written. The code that filled them cannot fail to recompute them, so that counts as no check. */
    public static Study justMade(List<Study> records) {
        return new Records(records, true);
    }

    @Override
    public List<Study> repeats() {
        return records;
    }

    @Override
    public String kind() {
        return first().kind();
    }

    @Override
    public String title() {
        return first().title();
    }

    @Override
    public String answer() {
        if (records.size() == 1) {
            return first().answer()
                    .replace(first().claimsSentence(), claimsSentence())
                    .strip();
        }
        return overRepeats() + claimsSentence();
    }

    private String overRepeats() {
        return result.points().stream()
                .flatMap(point -> point.headlines().stream())
                .filter(quantity -> quantity.runs().size() > 1)
                .findFirst()
                .map(Records::overRepeats)
                .orElse("It has " + records.size() + " " + each() + "s. ");
    }

    @Override
    public Gist gist() {
        return records.size() == 1 ? first().gist() : Gist.of(overRepeats().strip(), "");
    }

    @Override
    public Section numbers() {
        return first().numbers()
                .text(
                        records.size() == 1
                                ? ""
                                : "These tables and the figures above are from the first of " + records.size() + " "
                                        + each() + "s. The CSV files have all of them.");
    }

    /** Each number is the median over the repeats, and a flag holds only if it does in all. */
    @Override
    public Map<String, Object> headline() {
        if (records.size() == 1) {
            return first().headline();
        }
        List<Map<String, Object>> each = records.stream().map(Study::headline).toList();
        Map<String, Object> headline = new LinkedHashMap<>();
        each.getFirst().keySet().stream()
                .sorted()
                .forEach(key -> headline.put(
                        key,
                        typical(each.stream()
                                .flatMap(one -> Stream.ofNullable(one.get(key)))
                                .toList())));
        headline.put("each_repeat", each);
        return headline;
    }

    /** Each finding once, from the first repeat that has it. */
    @Override
    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < records.size(); i++) {
            String where =
                    records.size() > 1 ? " (From " + each() + " " + (i + 1) + " of " + records.size() + ".)" : "";
            List<Finding> own = Stream.concat(records.get(i).findings().stream(), liveFindings(records.get(i)))
                    .filter(finding -> !seen.contains(finding.title()))
                    .toList();
            own.forEach(finding -> findings.add(finding.withText(finding.text() + where)));
            own.forEach(finding -> seen.add(finding.title()));
        }
        List<String> gpus = gpus();
        if (gpus.size() > 1) {
            findings.add(Warning.MIXED_GPUS.with(String.join(" and ", gpus)));
        }
        changed(Setup.ENGINE).ifPresent(values -> findings.add(Warning.MIXED_ENGINES.with(values)));
        if (records.size() > 1 && allNotes().anyMatch(notes -> !notes.freshEngines())) {
            findings.add(Warning.ONE_SERVER.with());
        }
        return findings;
    }

    /** Those of the first repeat. */
    @Override
    public List<Figure> figures() {
        return first().figures();
    }

    /** The tables of a later repeat are numbered like its file. The last ones say where each repeat ran. */
    @Override
    public List<Table> tables() {
        return Stream.concat(
                        numbered(Study::tables),
                        numbered(record ->
                                record.notes().map(LiveNotes::table).stream().toList()))
                .toList();
    }

    /** The claims of a later record name its file in their note. */
    @Override
    public List<Claim> claims() {
        return IntStream.range(0, records.size())
                .boxed()
                .flatMap(i -> records.get(i).claims().stream().map(claim -> i == 0 ? claim : claim.from(file(i))))
                .filter(claim -> !justMade || claim.status() != Claim.Status.RECOMPUTED)
                .toList();
    }

    @Override
    public Result result() {
        return result;
    }

    @Override
    public Optional<LiveNotes> notes() {
        return first().notes();
    }

    @Override
    public Map<String, String> audio() {
        return first().audio();
    }

    @Override
    public boolean fails() {
        return records.stream().anyMatch(Study::fails);
    }

    /** What one record is. Those of a run that varied a flag are not repeats of each other. */
    private String each() {
        return allNotes()
                                .map(notes -> notes.setup().value(Setup.ENGINE_FLAGS))
                                .distinct()
                                .count()
                        > 1
                ? "engine setting"
                : "repeat";
    }

    private Study first() {
        return records.getFirst();
    }

    private Stream<LiveNotes> allNotes() {
        return records.stream().flatMap(record -> record.notes().stream());
    }

    /** A fact's values, if the run's units differed in it, as when a run is resumed on another server. */
    private Optional<String> changed(String fact) {
        return records.stream()
                .filter(record -> !record.hasTwoEngines())
                .flatMap(record -> record.notes().stream())
                .map(notes -> notes.repro().matching("/units/*/windows/*").stream()
                        .map(window -> window.get(fact).textOr("unknown"))
                        .distinct()
                        .toList())
                .filter(values -> values.size() > 1)
                .findFirst()
                .map(values -> String.join(", and then ", values));
    }

    private List<String> gpus() {
        return allNotes().flatMap(notes -> notes.gpus().stream()).distinct().toList();
    }

    private static String file(int index) {
        return "record-" + (index + 1) + ".json";
    }

    private static String overRepeats(Quantity quantity) {
        double[] each = Stats.of(quantity.runs(), run -> quantity.with(run).value());
        return Fmt.of(
                "Over %d repeats, the %s is %s on average, from %s to %s. ",
                each.length,
                quantity.label(),
                (Fmt.number(quantity.value()) + " " + quantity.unit()).strip(),
                Fmt.number(Stats.min(each)),
                Fmt.number(Stats.max(each)));
    }

    private static Object typical(List<Object> values) {
        if (values.stream().distinct().count() > 1) {
            if (values.stream().allMatch(Number.class::isInstance)) {
                return Stats.median(Stats.of(values, value -> ((Number) value).doubleValue()));
            }
            if (values.contains(false)) {
                return false;
            }
        }
        return values.getFirst();
    }

    private static Stream<Finding> liveFindings(Study record) {
        return record.notes().stream()
                .flatMap(notes -> notes.findings(record::ttftMs, stepMs(record.result())).stream());
    }

    /** The time of one decoding step, which is that of a token unless a step brings several. */
    private static double stepMs(Result result) {
        return result.points().stream()
                .flatMap(point -> point.headlines().stream())
                .filter(quantity -> quantity.name().equals(Quantity.STEP))
                .mapToDouble(Quantity::value)
                .findFirst()
                .orElse(Stats.min(Stats.of(result.points(), point -> point.value(Metric.TPOT))));
    }

    private Stream<Table> numbered(Function<Study, List<Table>> tables) {
        return IntStream.range(0, records.size())
                .boxed()
                .flatMap(i -> tables.apply(records.get(i)).stream()
                        .map(table -> i == 0 ? table : table.copy().setName(table.name() + "-" + (i + 1))));
    }
}
