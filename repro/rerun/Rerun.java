package repro.rerun;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import repro.base.Json;
import repro.gpu.Telemetry;
import repro.page.Section;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Result;
import repro.result.Workload;
import repro.runner.RunFolder;
import repro.study.Outcome;
import repro.study.Study;
import repro.suite.Experiment;
import repro.suite.Live;
import repro.suite.bench.Bench;
import repro.verdict.Comparison;

/** Judges a finished run against the {@link Reference} in its plan. */
public final class Rerun {
    private Rerun() {}

    /** Takes any run as far as it can go. One whose plan has no reference ends in its experiment's own report. */
    public static Outcome advance(Experiment experiment, RunFolder folder, Telemetry telemetry) {
        return Live.advance(
                experiment,
                folder,
                telemetry,
                run -> Reference.in(folder.plan())
                        .map(reference -> judge(reference, folder, run))
                        .orElseGet(() -> experiment.report(folder, run)));
    }

    private static Outcome judge(Reference reference, RunFolder folder, Study run) {
        Comparison comparison = Comparison.of(
                "published",
                reference.result(),
                "this run",
                scaled(run.result(), reference),
                folder.plan().againstPublished().withMetrics(reference.metrics()));
        Reference.Recovered recovered = reference.recovered();
        // A report shows the published side's warnings by itself, and leaves out its notes.
        List<Finding> notes = recovered.findings().stream()
                .filter(finding -> !finding.warns())
                .toList();
        Section workload = Section.of("How the workload was recovered").findings(notes);
        if (!recovered.facts().isEmpty()) {
            workload.table(RecoveredFact.table(recovered.facts()));
        }
        Outcome outcome = Live.judged(folder, comparison, reference.published(workload), run);
        outcome.json().setAll(reference.json());
        outcome.json().withArrayProperty("findings").addAll((ArrayNode) Json.tree(notes));
        int end = Math.max(0, outcome.text().lastIndexOf("\nReport: "));
        return new Outcome(
                outcome.exitCode(),
                outcome.json(),
                outcome.text().substring(0, end)
                        + Reference.lines(notes)
                        + outcome.text().substring(end),
                outcome.studies(),
                outcome.compared());
    }

    /** A published point that could not be replayed in full has a scale, from which a bench run's must then differ. */
    private static Result scaled(Result run, Reference reference) {
        boolean reduced = reference.result().points().stream()
                .anyMatch(point -> !point.workload().setting(Workload.SCALE).isEmpty());
        return !(run.kind().equals(Bench.NAME)
                        && reduced
                        && run.points().stream()
                                .allMatch(point ->
                                        point.workload().setting(Workload.SCALE).isEmpty()))
                ? run
                : run.withEachPoint(point ->
                        new Point(point.workload().stated(Workload.SCALE, "reduced"), point.setup(), point.runs()));
    }
}
