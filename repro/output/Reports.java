package repro.output;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Source;
import repro.report.Clip;
import repro.report.Finding;
import repro.report.Grid;
import repro.report.Report;
import repro.report.Section;
import repro.study.Comparison;
import repro.study.Difference;
import repro.study.Outcome;
import repro.study.Side;
import repro.study.Study;
import repro.verdict.Ratio;
import tech.tablesaw.api.Table;

/** Writes the report of a study or a comparison. */
public final class Reports {

    private Reports() {}

    /** One file or run folder by itself. {@code credit} has the source and set-up of a published record. */
    public static Outcome ofStudy(Side side, List<Section> credit, Path folder) {
        Study study = side.first();
        List<Finding> findings = new ArrayList<>(findings(side));
        side.invalid().forEach(reason -> findings.addFirst(new Finding("The run is invalid", reason + ".")));
        List<Section> sections = new ArrayList<>(List.of(
                Section.ofTables("Mismatches", mismatchTable(side.claims())),
                Section.ofFindings("What a careful reader finds", findings),
                new Section("The figures", List.of(), List.of(), study.figures(), List.of()),
                Section.ofTables("The numbers", study.tables().subList(0, 1)),
                claims(side.claims())));
        sections.addAll(credit);
        new Report(study.title(), study.answer(), sections, side.claims(), side.tables()).write(folder);
        boolean fails = side.records().stream().anyMatch(Study::fails);
        return new Outcome(
                fails ? 1 : 0,
                Summary.json(side, findings, folder),
                Summary.text(study.title(), study.answer(), "", findings, side.claims(), folder),
                side.records(),
                Optional.empty());
    }

    /** A live run beside the published record. */
    public static Outcome ofRun(Comparison comparison, List<Section> credit, Path folder) {
        Side run = comparison.rerun();
        Study study = run.first();
        List<Clip> clips = study.audio().entrySet().stream()
                .filter(clip -> Files.exists(folder.resolve(clip.getKey())))
                .map(clip -> new Clip(
                        clip.getValue(),
                        clip.getKey(),
                        Source.of(folder.resolve(clip.getKey())).bytes()))
                .toList();
        List<Finding> findings = new ArrayList<>(findings(run));
        findings.addFirst(new Finding(
                run.records().size() > 1 ? "The first of " + run.records().size() + " runs" : "What was measured",
                study.answer()));
        Study published = comparison.published().first();
        List<Section> sections = new ArrayList<>(List.of(
                new Section("This run", findings, study.tables().subList(0, 1), study.figures(), clips),
                Section.ofTables("Where it ran", run.windows()),
                new Section(
                        "The published record",
                        List.of(new Finding(published.title(), published.answer())),
                        published.tables().subList(0, 1),
                        published.figures().stream()
                                .map(figure -> figure.named("published-" + figure.name()))
                                .toList(),
                        List.of())));
        sections.addAll(credit);
        return write(
                study.kind() + ": a " + (run.quick() ? "quick" : "live") + " run beside the published one",
                comparison,
                sections,
                findings,
                run.claims(),
                folder);
    }

    /** Two records or run folders of the user's choice. */
    public static Outcome ofComparison(Comparison comparison, String first, String second, Path folder) {
        List<Finding> findings = List.of(
                new Finding(
                        comparison.published().label() + ": " + first,
                        comparison.published().first().answer()),
                new Finding(
                        comparison.rerun().label() + ": " + second,
                        comparison.rerun().first().answer()));
        List<Claim> claims = Stream.of(comparison.published(), comparison.rerun())
                .flatMap(side -> side.claims().stream()
                        .map(c -> new Claim(
                                c.claim(), c.published(), c.recomputed(), c.status(), side.label() + ": " + c.note())))
                .toList();
        return write(
                "B against A",
                comparison,
                List.of(Section.ofFindings("The two sides", findings)),
                findings,
                claims,
                folder);
    }

    private static Outcome write(
            String title,
            Comparison comparison,
            List<Section> details,
            List<Finding> more,
            List<Claim> claims,
            Path folder) {
        String answer = comparison.summary() + " " + comparison.reason();
        List<Section> sections = new ArrayList<>(List.of(
                Section.ofTables("Mismatches", mismatchTable(claims)),
                new Section(
                        "Side by side",
                        comparison.findings(),
                        List.of(comparison.table()),
                        comparison.figures(),
                        List.of()),
                Section.ofTables("The two set-ups", List.of(comparison.setupTable()))));
        sections.addAll(details);
        sections.add(claims(claims));
        List<Table> tables = new ArrayList<>(comparison.rerun().tables());
        tables.addAll(List.of(comparison.table(), comparison.setupTable()));
        new Report(title, answer, sections, claims, tables).write(folder);

        List<Finding> findings =
                Stream.concat(comparison.findings().stream(), more.stream()).toList();
        ObjectNode json = Summary.json(comparison.rerun(), findings, folder)
                .put("verdict", comparison.verdict().toString())
                .put("answer", answer);
        json.set(
                "ratios",
                Json.tree(comparison.ratios().stream().map(Ratio::json).toList()));
        json.set(
                "differences",
                Json.tree(comparison.setup().stream()
                        .filter(d -> !d.status().equals(Difference.SAME))
                        .toList()));
        List<Claim> mismatches = Claim.withStatus(claims, Claim.Status.MISMATCH);
        json.set("mismatches", Json.tree(mismatches.stream().map(Claim::claim).toList()));
        String blocking = comparison.setup().stream()
                .filter(Difference::blocks)
                .map(d -> Fmt.line(d.fact() + ": " + d.rerun() + ", against " + d.published())
                        .indent(2))
                .collect(joining());
        return new Outcome(
                Math.max(
                        comparison.verdict().exitCode(),
                        mismatches.isEmpty()
                                        && comparison.rerun().records().stream().noneMatch(Study::fails)
                                ? 0
                                : 1),
                json,
                Summary.text(
                        title,
                        answer,
                        Grid.of(comparison.table()).plain() + (blocking.isEmpty() ? "" : "\n" + blocking),
                        findings,
                        claims,
                        folder),
                comparison.rerun().records(),
                Optional.of(comparison));
    }

    private static List<Finding> findings(Side side) {
        return Stream.concat(side.first().findings().stream(), side.liveFindings().stream())
                .toList();
    }

    private static List<Table> mismatchTable(List<Claim> claims) {
        List<Claim> mismatches = Claim.withStatus(claims, Claim.Status.MISMATCH);
        return mismatches.isEmpty()
                ? List.of()
                : List.of(Claim.table(mismatches).removeColumns("status"));
    }

    /** Claims with the same status and note share a line. */
    private static Section claims(List<Claim> claims) {
        Collection<List<Claim>> groups = claims.stream()
                .sorted(Comparator.comparing(Claim::status).reversed())
                .collect(groupingBy(
                        claim -> claim.status() + claim.note().replaceFirst("^record-\\d+\\.json: ", ""),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
        Table table = Columns.of("checks", groups)
                .text("status", group -> group.getFirst().status().toString())
                .integer("claims", List::size)
                .text("how", group -> group.getFirst().note())
                .table();
        Finding tally = new Finding(
                Claim.tally(claims),
                "claims.csv has each one. Recomputed: derived from raw rows. Consistent: the raw data was not published, but a cross-check passes."
                        + " Unverifiable: there is nothing to check it against.");
        return new Section("What was checked", List.of(tally), List.of(table), List.of(), List.of());
    }
}
