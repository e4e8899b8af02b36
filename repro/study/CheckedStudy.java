package repro.study;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.base.Failure;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Checks;
import repro.check.LimitChecks;
import repro.check.Severity;
import repro.check.Validity;
import repro.limit.Known;
import repro.limit.Placement;
import repro.limit.Placements;
import repro.limit.Placements.Placed;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.LiveNotes;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Signal;
import repro.result.Window;
import tech.tablesaw.api.Table;

/** Pools the records of a study and runs the checks on them. No result reaches a user any other way. */
final class CheckedStudy implements Study {
    private final List<Reading> records;
    private final Result result;
    private final Supplier<Placements> limits;
    private final List<Claim> claims;
    private final Supplier<List<Finding>> findings = Suppliers.memoize(this::check);

    CheckedStudy(List<Reading> records, boolean justMade) {
        this.records = records;
        List<Result> results = records.stream().map(Reading::result).toList();
        List<Claim> all = new ArrayList<>(records.getFirst().claims());
        for (int i = 1; i < records.size(); i++) {
            String file = "record-" + (i + 1) + ".json";
            if (!results.get(i).kind().equals(results.getFirst().kind())) {
                throw Failure.run(
                        "%s is a result of %s, but record.json is one of %s; they are not one run",
                        file, results.get(i).kind(), results.getFirst().kind());
            }
            records.get(i).claims().forEach(claim -> all.add(claim.from(file)));
        }
        result = Validity.applyTo(Result.pool(results));
        limits = Suppliers.memoize(() -> Placements.of(result, Known.NOTHING));
        claims = all.stream()
                .filter(claim -> !justMade || claim.status() != Claim.Status.RECOMPUTED)
                .toList();
    }

    private CheckedStudy(CheckedStudy same, Known known) {
        records = same.records;
        result = same.result;
        claims = same.claims;
        limits = Suppliers.memoize(() -> Placements.of(result, known));
    }

    @Override
    public Result result() {
        return result;
    }

    @Override
    public Placements limits() {
        return limits.get();
    }

    @Override
    public Study knowing(Known known) {
        return new CheckedStudy(this, known);
    }

    @Override
    public List<Reading> readings() {
        return records;
    }

    @Override
    public List<Claim> claims() {
        return claims;
    }

    @Override
    public List<Finding> findings() {
        return findings.get();
    }

    /** A serious finding comes before any figure. */
    @Override
    public String answer() {
        String worst = findings().stream()
                .filter(finding -> finding.severity() == Severity.SERIOUS)
                .findFirst()
                .map(finding -> finding.title() + ". " + finding.text() + " ")
                .orElse("");
        return (worst + (records.size() == 1 ? first().answer() : overRepeats()) + " " + claimsSentence()).strip();
    }

    @Override
    public Gist gist() {
        return records.size() == 1 ? first().gist() : Gist.of(overRepeats(), "");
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

    /** Each number is averaged over the repeats, and a flag holds only if it does in all. */
    @Override
    public Map<String, Object> headline() {
        if (records.size() == 1) {
            return first().headline();
        }
        List<Map<String, Object>> each = records.stream().map(Reading::headline).toList();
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

    /** Those of the first repeat, and then all the points under their roof. */
    @Override
    public List<Figure> figures() {
        return Stream.concat(first().figures().stream(), RoofFigure.of(limits()).stream())
                .toList();
    }

    /** The tables of a later repeat are numbered like its file. The last ones say where each repeat ran. */
    @Override
    public List<Table> tables() {
        return Stream.of(
                        numbered(records, Reading::tables),
                        limits().placed().isEmpty() ? Stream.<Table>empty() : Stream.of(limitTable()),
                        numbered(result.notes(), notes -> List.of(windows(notes))))
                .flatMap(tables -> tables)
                .toList();
    }

    private List<Finding> check() {
        List<Caveat> own = new ArrayList<>();
        List<Finding> notes = new ArrayList<>();
        for (int i = 0; i < records.size(); i++) {
            String name = each() + " " + (i + 1);
            records.get(i)
                    .caveats()
                    .forEach(
                            caveat -> own.add(records.size() > 1 && caveat.run().isEmpty() ? caveat.in(name) : caveat));
            String where = records.size() > 1 ? " (From " + name + " of " + records.size() + ".)" : "";
            Set<String> seen = notes.stream().map(Finding::title).collect(Collectors.toSet());
            records.get(i).notes().stream()
                    .filter(note -> !seen.contains(note.title()))
                    .forEach(note -> notes.add(note.withText(note.text() + where)));
        }
        return Telling.of(notes, own, Checks.on(result, limits()), result.runs().count() > 1 || records.size() > 1);
    }

    /** What one record is. Those of a run that varied a flag are not repeats of each other. */
    private String each() {
        return result.notes().stream()
                                .map(notes -> notes.setup().engine().flags())
                                .distinct()
                                .count()
                        > 1
                ? "engine setting"
                : "repeat";
    }

    private Reading first() {
        return records.getFirst();
    }

    private String overRepeats() {
        return result.points().stream()
                .flatMap(point -> point.headlines().stream())
                .filter(quantity -> quantity.runs().size() > 1)
                .findFirst()
                .map(CheckedStudy::overRepeats)
                .orElse("It has " + records.size() + " " + each() + "s.");
    }

    private static String overRepeats(Quantity quantity) {
        double[] each = Stats.of(quantity.runs(), run -> quantity.with(run).value());
        return Fmt.of(
                "Over %d repeats, the %s is %s on average, from %s to %s.",
                each.length,
                quantity.label(),
                (Fmt.number(quantity.value()) + " " + quantity.unit()).strip(),
                Fmt.number(Stats.min(each)),
                Fmt.number(Stats.max(each)));
    }

    private static Object typical(List<Object> values) {
        if (values.stream().distinct().count() > 1 && values.stream().allMatch(Number.class::isInstance)) {
            double[] numbers = Stats.of(values, value -> ((Number) value).doubleValue());
            // As in a point, a count is the middle one.
            return values.getFirst() instanceof Double ? Stats.ofRepeats(numbers) : Stats.median(numbers);
        }
        return values.contains(false) ? false : values.getFirst();
    }

    private Table limitTable() {
        Function<Placed, Placement> main = point -> point.main().orElseThrow();
        return Columns.of("limit", limits().placed())
                .text("point", Placed::name)
                .text("speed_of", point -> main.apply(point).speed().kind().label)
                .number("tokens_per_s", point -> main.apply(point).speed().value())
                .number("limit_tok_s", Placed::limit)
                .number("share_of_limit", Placed::share)
                .text(
                        "finding",
                        point -> point.worst()
                                .flatMap(LimitChecks::ofSpeed)
                                .map(found -> found.kind().id())
                                .orElse(""))
                .table();
    }

    private static Table windows(LiveNotes notes) {
        return Columns.of("windows", notes.windows())
                .text("unit", Window::unitId)
                .text("window", Window::name)
                .text("node", w -> w.unit().get("node").text())
                .text("gpu", w -> w.fact(Setup.GPU))
                .number("client_ms", w -> w.unit().get("client_overhead_ms").numberOrNaN())
                .number("gpu_busy", w -> w.samples().busyFraction())
                .number("power_w", w -> Stats.mean(w.samples().total(Signal.POWER_W)))
                .number("energy_j", w -> w.samples().energyJ())
                .table();
    }

    private static <T> Stream<Table> numbered(List<T> each, Function<T, List<Table>> tables) {
        return IntStream.range(0, each.size())
                .boxed()
                .flatMap(i -> tables.apply(each.get(i)).stream()
                        .map(table -> i == 0 ? table : table.copy().setName(table.name() + "-" + (i + 1))));
    }
}
