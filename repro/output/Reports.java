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
import repro.study.LiveNotes;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Comparison;
import repro.verdict.Difference;
import repro.verdict.Ratio;
import repro.verdict.Verdict;
import tech.tablesaw.api.Table;

/** Writes the report of a study or a comparison. */
public final class Reports {

    private Reports() {}

    /** One file or run folder by itself. {@code credit} has the source and set-up of a published record. */
    public static Outcome ofStudy(Study study, List<Section> credit, Path folder) {
        List<String> invalid = study.result().invalid();
        List<Finding> findings = new ArrayList<>(study.findings());
        invalid.forEach(reason -> findings.addFirst(Finding.of(
                "invalid", Finding.Severity.SERIOUS, "The run is invalid", "Its figures cannot be used: %s.", reason)));
        List<Section> sections = new ArrayList<>(List.of(
                Section.ofTables("Mismatches", mismatchTable(study.claims())),
                Section.ofFindings("What a careful reader finds", findings),
                new Section("The figures", List.of(), List.of(), study.figures(), List.of()),
                Section.ofTables("The numbers", study.tables().subList(0, 1)),
                Conditions.section(study.result()),
                claims(study.claims())));
        sections.addAll(credit);
        new Report(study.title(), study.answer(), sections, study.claims(), study.tables()).write(folder);
        return new Outcome(
                invalid.isEmpty() ? (study.fails() ? 1 : 0) : Verdict.INVALID.exitCode(),
                Summary.json(study, findings, folder),
                Summary.text(study.title(), study.answer(), "", findings, study.claims(), folder),
                List.of(study),
                Optional.empty());
    }

    /** A live run beside the published record. */
    public static Outcome ofRun(
            Comparison comparison, Study published, Study study, List<Section> credit, Path folder) {
        List<Clip> clips = study.audio().entrySet().stream()
                .filter(clip -> Files.exists(folder.resolve(clip.getKey())))
                .map(clip -> new Clip(
                        clip.getValue(),
                        clip.getKey(),
                        Source.of(folder.resolve(clip.getKey())).bytes()))
                .toList();
        List<Finding> findings = new ArrayList<>(study.findings());
        findings.addFirst(new Finding("What was measured", study.answer()));
        List<Section> sections = new ArrayList<>(List.of(
                new Section("This run", findings, study.tables().subList(0, 1), study.figures(), clips),
                Section.ofTables(
                        "Where it ran",
                        study.tables().stream()
                                .filter(table -> table.name().startsWith("windows"))
                                .toList()),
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
                study.kind() + ": a " + (study.notes().filter(LiveNotes::quick).isPresent() ? "quick" : "live")
                        + " run beside the published one",
                comparison,
                study,
                sections,
                findings,
                study.claims(),
                folder);
    }

    /** Two records or run folders of the user's choice, with the warnings of both. */
    public static Outcome ofComparison(
            Comparison comparison, Study first, Study second, List<String> files, Path folder) {
        List<Study> studies = List.of(first, second);
        List<String> names =
                List.of(comparison.reference().name(), comparison.rerun().name());
        List<Finding> findings = new ArrayList<>();
        List<Claim> claims = new ArrayList<>();
        for (int i = 0; i < studies.size(); i++) {
            String name = names.get(i);
            findings.add(new Finding(name + ": " + files.get(i), studies.get(i).answer()));
            studies.get(i).findings().stream()
                    .filter(finding -> finding.severity() != Finding.Severity.NOTE)
                    .forEach(finding -> findings.add(finding.withText(name + ": " + finding.text())));
            studies.get(i).claims().forEach(claim -> claims.add(claim.from(name)));
        }
        return write(
                names.getLast() + " against " + names.getFirst(),
                comparison,
                second,
                List.of(Section.ofFindings("The two sides", findings)),
                findings,
                claims,
                folder);
    }

    private static Outcome write(
            String title,
            Comparison comparison,
            Study rerun,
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
        sections.add(Conditions.section(comparison));
        sections.add(claims(claims));
        List<Table> tables = new ArrayList<>(rerun.tables());
        tables.addAll(List.of(comparison.table(), comparison.setupTable()));
        new Report(title, answer, sections, claims, tables).write(folder);

        List<Finding> findings =
                Stream.concat(comparison.findings().stream(), more.stream()).toList();
        ObjectNode json = Summary.json(rerun, findings, folder)
                .put("verdict", comparison.verdict().toString())
                .put("answer", answer);
        Summary.addVerdicts(json, comparison);
        json.set(
                "ratios",
                Json.tree(comparison.ratios().stream().map(Ratio::json).toList()));
        json.set(
                "differences",
                Json.tree(comparison.setup().stream()
                        .filter(d -> d.status() != Difference.Status.SAME)
                        .toList()));
        List<Claim> mismatches = Claim.withStatus(claims, Claim.Status.MISMATCH);
        json.set("mismatches", Json.tree(mismatches.stream().map(Claim::claim).toList()));
        String blocking = comparison.setup().stream()
                .filter(Difference::blocks)
                .map(d -> Fmt.line(d.fact() + ": " + d.rerun() + ", against " + d.published())
                        .indent(2))
                .collect(joining());
        return new Outcome(
                Math.max(comparison.verdict().exitCode(), mismatches.isEmpty() && !rerun.fails() ? 0 : 1),
                json,
                Summary.text(
                        title,
                        answer,
                        Grid.of(comparison.table()).plain() + (blocking.isEmpty() ? "" : "\n" + blocking),
                        findings,
                        claims,
                        folder),
                List.of(rerun),
                Optional.of(comparison));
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
