package repro.compare;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.base.Fmt;
import repro.base.Json;
import repro.check.Severity;
import repro.compare.MeasureView.Cell;
import repro.page.FirstScreen;
import repro.page.FirstScreen.Tone;
import repro.page.Report;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Setup;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Comparison;
import repro.verdict.ComparisonText;
import repro.verdict.Verdict;
import repro.view.ClaimSections;
import repro.view.ComparisonFindings;
import repro.view.Conditions;
import repro.view.FirstScreens;
import repro.view.Printout;
import tech.tablesaw.api.Table;

/** The tables, figures and report of several results side by side. */
final class LineupReport {
    /** With more results than this, a column for each is too wide, and the table is left to the report. */
    private static final int COLUMNS_IN_A_TERMINAL = 6;

    /** With more results than this against the reference, the first screen counts them. */
    private static final int MOST_NAMED = 3;

    /** The whole takes the first of these verdicts that any result has. */
    private static final List<Verdict> WORST_FIRST = List.of(
            Verdict.INVALID, Verdict.NOT_REPRODUCED, Verdict.NOT_COMPARABLE, Verdict.INCONCLUSIVE, Verdict.REPRODUCED);

    final List<Comparison> comparisons;
    final List<MeasureView> views;
    private final Lineup lineup;
    private final List<Side> entries;

    LineupReport(Lineup lineup) {
        this.lineup = lineup;
        entries = lineup.entries;
        comparisons = entries.stream().skip(1).map(lineup::against).toList();
        views = Measure.of(entries.stream().map(Side::result).toList(), lineup.rules.metrics()).stream()
                .map(measure -> new MeasureView(measure, entries, comparisons))
                .filter(view -> !view.cells.isEmpty())
                .toList();
    }

    List<Table> tables() {
        return Stream.concat(
                        Stream.of(values(), new SetupTable(lineup, comparisons).table(), verdicts()),
                        views.stream().map(MeasureView::table))
                .toList();
    }

    List<Figure> figures() {
        return Figure.colouredAlike(
                views.stream().flatMap(view -> view.figures().stream()).toList());
    }

    TableView overview() {
        return TableView.of(values())
                .verbatim(lineup.names())
                .mostRows(200)
                .caption(
                        "Each value is the geometric mean of a result's repeats. The tables below give the intervals.");
    }

    /** {@code varied} is the one run that all came from, if they did. */
    Outcome write(Path folder, Optional<Study> varied) {
        SetupTable setups = new SetupTable(lineup, comparisons);
        List<Finding> findings = findings();
        List<Claim> claims = entries.stream()
                .flatMap(entry -> entry.study().claims().stream().map(claim -> claim.from(entry.name())))
                .toList();
        FirstScreen top = FirstScreens.doubting(top(setups), findings, claims);
        TableView verdicts = TableView.of(verdicts())
                .only("name", "reason")
                .text("reason", row -> explained(comparisons.get(row)))
                .head("reason", "Against " + entries.getFirst().name(), "");
        List<Section> sections = new ArrayList<>(List.of(
                ClaimSections.mismatches(claims),
                Section.of("Side by side")
                        .table(overview())
                        .table(verdicts)
                        .findings(findings)
                        .text(method())));
        views.forEach(view -> sections.add(view.section()));
        sections.add(Section.of("The set-ups")
                .table(TableView.of(setups.table())
                        .verbatim(lineup.names())
                        .text("fact", row -> setups.rows.get(row).label())
                        .mostRows(100)));
        sections.add(Conditions.section(entries.stream()
                .map(entry -> new Comparison.Named(entry.name(), entry.result()))
                .toList()));
        sections.add(ClaimSections.tally(claims));
        List<Table> tables = new ArrayList<>(tables());
        varied.ifPresent(run -> tables.addAll(run.tables()));
        new Report(top, sections, claims, tables).write(folder);

        boolean faulty = entries.stream().anyMatch(entry -> entry.study().fails());
        int byVerdict =
                comparisons.stream().mapToInt(Comparison::exitCode).max().orElseThrow();
        String each = comparisons.stream()
                .map(comparison -> Fmt.wrap(comparison.rerun().name() + ": " + explained(comparison), "  "))
                .collect(joining());
        ObjectNode json =
                varied.map(run -> Printout.json(run, findings, folder)).orElseGet(Json::object);
        // The run's own headline is a median over unlike values. Each value has its own under "runs".
        varied.ifPresent(run -> json.remove(run.headline().keySet()));
        json.setAll(json(setups, findings, claims, folder));
        return new Outcome(
                Math.max(byVerdict, faulty ? 1 : 0),
                json,
                Printout.text(
                        top,
                        (entries.size() > COLUMNS_IN_A_TERMINAL
                                        ? ""
                                        : overview().plain() + "\n")
                                + (comparisons.size() == 1
                                        ? ""
                                        : "Against " + entries.getFirst().name() + ":\n" + each),
                        findings,
                        Printout.ifAnyMismatch(claims),
                        method(),
                        folder),
                varied.map(List::of)
                        .orElseGet(() -> entries.stream().map(Side::study).toList()),
                Optional.of(lineup));
    }

    private Verdict verdict() {
        return comparisons.stream()
                .map(Comparison::verdict)
                .min(Comparator.comparingInt(WORST_FIRST::indexOf))
                .orElseThrow();
    }

    private String method() {
        return comparisons.stream()
                .map(comparison -> new ComparisonText(comparison).method())
                .filter(method -> !method.isEmpty())
                .findFirst()
                .orElse("");
    }

    private String answer() {
        return views.isEmpty() ? "No figure can be shown." : views.getFirst().lead() + ".";
    }

    private FirstScreen top(SetupTable setups) {
        List<String> names = lineup.names();
        FirstScreen top = FirstScreen.titled(
                        names.size() > 4 || String.join("", names).length() > 60
                                ? "How do these " + names.size() + " results compare?"
                                : "How do " + Fmt.list(names) + " compare?")
                .line("Reference", names.getFirst())
                .line(
                        "What differs",
                        setups.differing().stream()
                                .map(SetupTable.Row::label)
                                .limit(6)
                                .collect(joining(", ")));
        Setup shared = Setup.common(
                entries.stream().map(entry -> entry.result().setup()).toList());
        if (shared.model().name().known() && !shared.hardware().name().isEmpty()) {
            FirstScreens.ranOn(top, shared, "");
        } else {
            top.line("Model", shared.model().name().value())
                    .line("Hardware", shared.hardware().name());
        }
        Tone tone = verdict() == Verdict.INVALID ? Tone.BAD : Tone.NEUTRAL;
        return (comparisons.size() > MOST_NAMED
                        ? top.verdict(tone, "Against the reference, " + tally(), answer())
                        : top.verdict(
                                tone,
                                "Against " + names.getFirst() + ", "
                                        + Fmt.list(comparisons.stream()
                                                .map(one -> one.rerun().name() + " is " + words(one))
                                                .toList()),
                                differences()))
                .know(
                        comparisons.stream().allMatch(Comparison::comparable)
                                ? ""
                                : "Some were measured on other hardware, another model or another workload. Their figures are for information, and test no claim.");
    }

    private String tally() {
        List<String> each = comparisons.stream().map(LineupReport::words).toList();
        return each.stream()
                .distinct()
                .map(words -> Collections.frequency(each, words)
                        + (Collections.frequency(each, words) == 1 ? " result is " : " results are ")
                        + words)
                .collect(joining(", "));
    }

    /** Each result's leading difference, or every cause if there is only one result, and what the verdicts take on trust. */
    private String differences() {
        Stream<String> found = comparisons.size() == 1
                ? Stream.of(FirstScreens.causes(comparisons.getFirst()))
                : comparisons.stream()
                        .filter(one -> one.comparable() && one.invalid().isEmpty())
                        .map(one -> one.rerun().name() + ": "
                                + (one.shortfalls().isEmpty()
                                        ? new ComparisonText(one).summary()
                                        : Fmt.capitalised(one.shortfalls()
                                                        .getFirst()
                                                        .label()) + "."));
        return Stream.concat(
                        found, comparisons.stream().map(FirstScreens::trusted).distinct())
                .collect(joining(" "))
                .strip();
    }

    /** A verdict with its direction, in words that can follow "is". */
    private static String words(Comparison comparison) {
        String direction = new ComparisonText(comparison).direction();
        return switch (comparison.verdict()) {
            case REPRODUCED -> "the same within the margin";
            case NOT_REPRODUCED -> direction.isEmpty() ? "not reproduced" : direction;
            case INCONCLUSIVE -> direction.isEmpty() ? "inconclusive" : direction;
            case NOT_COMPARABLE -> "not comparable";
            case INVALID -> "not judged";
        };
    }

    private static String explained(Comparison comparison) {
        ComparisonText text = new ComparisonText(comparison);
        return (Fmt.capitalised(words(comparison)) + ". " + text.summary() + " " + text.explanation()).strip();
    }

    /** The warnings of each result and of each comparison, and the notes on what the verdicts assume. */
    private List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();

        for (Side entry : entries) {
            entry.result()
                    .invalid()
                    .forEach(why -> findings.add(Finding.of(
                            "invalid",
                            Severity.SERIOUS,
                            "A run is invalid",
                            "%s is left out of the tables and figures: %s.",
                            entry.name(),
                            why)));
        }
        findings.addAll(
                Finding.warningsOf(entries, Side::name, entry -> entry.study().findings()));
        for (Comparison comparison : comparisons) {
            new ComparisonFindings(comparison)
                    .all().stream()
                            .filter(finding -> finding.warns()
                                    || finding.id().matches("the-noise-is-assumed|the-set-up-rests.*|what-the-files.*"))
                            .forEach(finding -> findings.add(
                                    finding.warns()
                                            ? finding.about(comparison.rerun().name())
                                            : finding));
        }
        return Finding.worstFirst(findings);
    }

    /** One row for each measure at each point, and one column for each result. */
    private Table values() {
        record Row(MeasureView view, String point) {}
        List<Row> rows = views.stream()
                .flatMap(view -> view.cells.stream()
                        .map(cell -> new Row(view, place(view, cell)))
                        .distinct())
                .toList();
        Columns<Row> columns = Columns.of("comparison", rows)
                .text(
                        "quantity",
                        row -> row.view().measure.axis() + (row.point().isEmpty() ? "" : " at " + row.point()));
        entries.forEach(entry -> columns.number(
                entry.name(),
                row -> row.view().cells.stream()
                        .filter(cell -> cell.entry().name().equals(entry.name())
                                && place(row.view(), cell).equals(row.point()))
                        .mapToDouble(cell -> cell.estimate().value())
                        .findFirst()
                        .orElse(Double.NaN)));
        return columns.table();
    }

    private static String place(MeasureView view, Cell cell) {
        return view.severalPoints() ? cell.point() : "";
    }

    private Table verdicts() {
        return Columns.of("verdicts", comparisons)
                .text("name", comparison -> comparison.rerun().name())
                .text("verdict", comparison -> comparison.verdict().toString())
                .text("reason", Comparison::reason)
                .table();
    }

    private ObjectNode json(SetupTable setups, List<Finding> findings, List<Claim> claims, Path folder) {
        ObjectNode json =
                Json.object().put("answer", answer()).put("verdict", verdict().toString());
        ArrayNode runs = json.putArray("runs");
        IntStream.range(0, entries.size()).forEach(i -> runs.add(run(i)));
        ArrayNode differences = json.putArray("differences");
        setups.differing()
                .forEach(row -> differences.addObject().put("fact", row.fact()).set("values", Json.tree(row.values())));
        json.set("mismatches", Printout.mismatches(claims));
        json.set(
                "invalid",
                Json.tree(entries.stream()
                        .flatMap(entry -> entry.result().invalid().stream())
                        .distinct()
                        .toList()));
        json.set("findings", Json.tree(findings));
        return json.put("out", folder.toString());
    }

    /** The first result is the reference, so its verdict is null. */
    private ObjectNode run(int index) {
        Side entry = entries.get(index);
        ObjectNode run = Json.object()
                .put("name", entry.name())
                .put("file", entry.file())
                .put("suite", entry.result().kind());
        run.putNull("verdict");
        run.set("headline", Json.tree(entry.study().headline()));
        run.set("points", entry.study().limits().json());
        if (index > 0) {
            Comparison comparison = comparisons.get(index - 1);
            Printout.add(run.put("reason", comparison.reason()), comparison);
        }
        return run.set("invalid", Json.tree(entry.result().invalid()));
    }
}
