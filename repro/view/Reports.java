package repro.view;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.base.Fmt;
import repro.base.Source;
import repro.check.Severity;
import repro.check.Warning;
import repro.page.Clip;
import repro.page.FirstScreen;
import repro.page.Report;
import repro.page.Section;
import repro.page.TableView;
import repro.report.Finding;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Comparison;
import repro.verdict.ComparisonText;
import repro.verdict.Difference;
import repro.verdict.Obstacle;
import repro.verdict.Verdict;
import tech.tablesaw.api.Table;

/** Writes the report of a study or a comparison. */
public final class Reports {
    /** A comparison's report ends with the conditions of validity and the tally of checks. */
    public static final int CLOSING_SECTIONS = 2;

    /** What a comparison's report has besides the comparison. {@code before} and {@code after} are the sections around it. */
    private record Contents(
            FirstScreen top,
            String answer,
            List<Section> before,
            List<Section> after,
            List<Finding> findings,
            List<Claim> claims,
            List<String> files) {}

    private Reports() {}

    /** One file or run folder by itself. The sections in {@code more} go at the end. */
    public static Outcome ofStudy(Study study, List<Section> more, Path folder) {
        return ofStudy(study, Origin.of(study, more), folder);
    }

    public static Outcome ofStudy(Study study, Origin origin, Path folder) {
        return ofStudy(study, origin, folder, _ -> {});
    }

    /** {@code edit} may add to the first screen. */
    public static Outcome ofStudy(Study study, Origin origin, Path folder, Consumer<FirstScreen> edit) {
        List<String> invalid = study.result().invalid();
        List<Finding> findings =
                Finding.worstFirst(Stream.concat(invalid.stream().map(Reports::invalid), study.findings().stream())
                        .toList());
        FirstScreen top = FirstScreens.ofStudy(study, origin, findings);
        edit.accept(top);
        Ranking ranking = study.readings().getFirst().ranked() ? Ranking.of("", study) : Ranking.of(List.of());
        List<Section> sections =
                new ArrayList<>(List.of(ClaimSections.mismatches(study.claims()), ranking.doubted(), ranking.ranked()));
        sections.addAll(body(study, findings, folder));
        sections.addAll(List.of(Conditions.section(study.result()), ClaimSections.tally(study.claims())));
        sections.addAll(origin.sections());
        new Report(
                        top,
                        sections,
                        study.claims(),
                        Stream.concat(study.tables().stream(), ranking.tables().stream())
                                .toList())
                .write(folder);
        String table = study.result().live() || study.result().points().size() > 1
                ? ranking.plain(study.numbers().firstTable())
                : "";
        return new Outcome(
                invalid.isEmpty() ? (study.fails() ? 1 : 0) : Verdict.INVALID.exitCode(),
                Printout.json(study, findings, folder),
                Printout.text(
                        top,
                        table,
                        findings,
                        study.result().live() ? Printout.ifAnyMismatch(study.claims()) : study.claims(),
                        "",
                        folder),
                List.of(study),
                Optional.empty());
    }

    /** A live run beside a published result. */
    public static Outcome ofRun(Comparison comparison, Published published, Study run, Path folder) {
        List<Finding> findings = new ArrayList<>(List.of(new Finding("What was measured", run.answer())));
        findings.addAll(run.findings());
        List<Finding> theirs = Finding.warningsOf(
                List.of(published), _ -> comparison.reference().name(), Published::findings);
        List<Section> measured = new ArrayList<>(body(run, run.findings(), folder));
        List<Section> claimed = new ArrayList<>(List.of(Section.of("The published result")
                .text(published.gist().says() + " " + published.gist().know())
                .findings(theirs)
                .figures(published.figures().stream()
                        .limit(1)
                        .map(figure -> figure.named("published-" + figure.name()))
                        .toList())));
        claimed.addAll(published.origin().sections());
        findings.addAll(theirs);
        // A verdict is what the reader came for. Without one, the run's own figures matter more than any ratio.
        boolean judged = comparison.comparable();
        return write(
                comparison,
                run,
                new Contents(
                        FirstScreens.ofRun(comparison, published, run),
                        (judged
                                        ? new ComparisonText(comparison).summary()
                                        : run.gist().says()) + " " + comparison.reason(),
                        judged ? List.of() : measured,
                        judged
                                ? Stream.concat(measured.stream(), claimed.stream())
                                        .toList()
                                : claimed,
                        findings,
                        run.claims(),
                        List.of()),
                folder,
                report -> report);
    }

    /** Two records or run folders of the user's choice, with the warnings of both. {@code edit} may add to the report. */
    public static Outcome ofComparison(
            Comparison comparison,
            Study first,
            Study second,
            List<String> files,
            Path folder,
            UnaryOperator<Report> edit) {
        List<Study> studies = List.of(first, second);
        List<String> names =
                List.of(comparison.reference().name(), comparison.rerun().name());
        List<Finding> findings = new ArrayList<>();
        List<Claim> claims = new ArrayList<>();
        for (int i = 0; i < studies.size(); i++) {
            String name = names.get(i);
            findings.add(new Finding(
                    "side",
                    Severity.NOTE,
                    files.get(i).endsWith(name) ? name : name + " is " + files.get(i),
                    (studies.get(i).gist().says() + " " + againstTheLimit(studies.get(i))).strip()));

            studies.get(i).claims().forEach(claim -> claims.add(claim.from(name)));
        }
        findings.addAll(Finding.warningsOf(
                List.of(0, 1), names::get, i -> studies.get(i).findings()));
        return write(
                comparison,
                second,
                new Contents(
                        FirstScreens.ofComparison(comparison, first, second),
                        new ComparisonText(comparison).answer(),
                        List.of(),
                        List.of(Section.ofFindings("The two sides", findings)),
                        findings,
                        claims,
                        files),
                folder,
                edit);
    }

    /** A study's own figures, findings and tables. A finding that the first screen has quoted is not said again. */
    private static List<Section> body(Study study, List<Finding> findings, Path folder) {
        String know = study.gist().know();
        Section where = Section.of("Where it ran");
        study.tables().stream()
                .filter(table -> table.name().startsWith("windows"))
                .forEach(table -> where.table(TableView.of(table)
                        .head("unit", "Run", "")
                        .head("window", "Part", "")
                        .head("node", "Machine", "")));
        return List.of(
                Section.of(study.result().live() ? "What was measured" : "The figures")
                        .figures(study.figures())
                        .clips(clips(study, folder)),
                Section.ofFindings(
                        "What a careful reader finds",
                        findings.stream()
                                .filter(finding ->
                                        finding.warns() || !finding.text().equals(know))
                                .toList()),
                study.numbers(),
                where);
    }

    private static String againstTheLimit(Study study) {
        return study.findings().stream()
                .filter(finding -> List.of(Warning.ROOFLINE.id(), Warning.LIMIT_UNKNOWN.id())
                        .contains(finding.id()))
                .map(Finding::text)
                .collect(joining(" "));
    }

    private static List<Clip> clips(Study study, Path folder) {
        return study.readings().getFirst().audio().entrySet().stream()
                .filter(clip -> Files.exists(folder.resolve(clip.getKey())))
                .map(clip -> new Clip(
                        clip.getValue(),
                        clip.getKey(),
                        Source.of(folder.resolve(clip.getKey())).bytes()))
                .toList();
    }

    private static Finding invalid(String reason) {
        return Finding.of("invalid", Severity.SERIOUS, "The run is invalid", "Its figures cannot be used: %s.", reason);
    }

    private static Outcome write(
            Comparison comparison, Study rerun, Contents contents, Path folder, UnaryOperator<Report> edit) {
        List<Claim> claims = contents.claims();
        List<Finding> findings = Finding.worstFirst(
                Stream.concat(new ComparisonFindings(comparison).all().stream(), contents.findings().stream())
                        .toList());
        FirstScreens.doubting(contents.top(), findings, claims);
        Optional<Obstacle> obstacle = Obstacle.of(comparison);
        Optional<NextStep> next = obstacle.map(found -> NextStep.of(found, contents.files()));
        List<Section> sections = new ArrayList<>(List.of(ClaimSections.mismatches(claims)));
        next.ifPresent(step ->
                sections.add(Section.of("What would help").text(step.advice()).code(step.command())));
        sections.addAll(contents.before());
        sections.addAll(List.of(ComparisonViews.sideBySide(comparison), ComparisonViews.setups(comparison)));
        sections.addAll(contents.after());
        sections.addAll(List.of(Conditions.section(comparison), ClaimSections.tally(claims)));
        List<Table> tables = new ArrayList<>(rerun.tables());
        tables.addAll(new ComparisonExhibits(comparison).tables());
        edit.apply(new Report(contents.top(), sections, claims, tables)).write(folder);

        ObjectNode json = Printout.json(rerun, findings, folder).put("answer", contents.answer());
        Printout.add(json, comparison);
        json.set("mismatches", Printout.mismatches(claims));
        json.putNull("limited_by");
        next.ifPresent(step -> {
            String why = "What limits it is " + obstacle.orElseThrow().words() + ". ";
            json.put("answer", contents.answer() + " " + why + step.words());
            json.putObject("limited_by")
                    .put("cause", step.cause().toString())
                    .put("command", step.command().isEmpty() ? null : step.command());
        });
        String blocking = comparison.setup().stream()
                .filter(Difference::blocks)
                .map(d -> Fmt.line(d.label() + ": " + d.rerun() + ", against " + d.published())
                        .indent(2))
                .collect(joining());
        String ratios = Stream.of(ComparisonViews.curves(comparison), ComparisonViews.ratios(comparison))
                .filter(table -> !table.isEmpty())
                .map(table -> table.plain() + "\n")
                .collect(joining());
        String help = next.map(
                        step -> Fmt.wrap(step.advice(), "") + step.command().indent(2) + "\n")
                .orElse("");
        return new Outcome(
                Math.max(comparison.exitCode(), json.get("mismatches").isEmpty() && !rerun.fails() ? 0 : 1),
                json,
                Printout.text(
                        contents.top(),
                        help + (ratios + blocking).stripTrailing() + "\n",
                        findings.stream()
                                .filter(finding ->
                                        !finding.id().matches("side|what-was-measured|" + ComparisonFindings.RATIO))
                                .toList(),
                        Printout.ifAnyMismatch(claims),
                        new ComparisonText(comparison).method(),
                        folder),
                List.of(rerun),
                Optional.of(new ComparisonExhibits(comparison)));
    }
}
