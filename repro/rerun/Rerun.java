package repro.rerun;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import java.util.Optional;
import repro.base.Json;
import repro.gpu.Telemetry;
import repro.page.Section;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Result;
import repro.result.Workload;
import repro.runner.Plan;
import repro.runner.RunFolder;
import repro.study.Outcome;
import repro.study.Study;
import repro.suite.Experiment;
import repro.suite.Live;
import repro.suite.Suite;
import repro.suite.bench.Bench;
import repro.verdict.Comparison;

/** Judges a finished run against the {@link Reference} in its plan. */
public final class Rerun {
    private Rerun() {}

    /** Takes any run as far as it can go. One whose plan has no reference ends in its experiment's own report. */
    public static Outcome advance(Experiment experiment, RunFolder folder, Telemetry telemetry) {
        Plan plan = folder.plan();
        Optional<Reference> reference = Reference.in(plan);
        if (reference.isPresent()) {
            InRounds.make(experiment, folder, telemetry, run -> compare(reference.get(), plan, run));
        } else if (experiment instanceof Suite suite) {
            InRounds.make(
                    suite,
                    folder,
                    telemetry,
                    run -> suite.setup().compare(suite.published().result(), run.result(), plan));
        }
        return Live.advance(experiment, folder, telemetry, run -> {
            Outcome outcome =
                    reference.map(known -> judge(known, folder, run)).orElseGet(() -> experiment.report(folder, run));
            return noting(
                    outcome, InRounds.note(folder.plan(), outcome).stream().toList());
        });
    }

    private static Comparison compare(Reference reference, Plan plan, Study run) {
        return Comparison.of(
                "published",
                reference.result(),
                "this run",
                scaled(run.result(), reference),
                plan.againstPublished().withMetrics(reference.metrics()));
    }

    private static Outcome judge(Reference reference, RunFolder folder, Study run) {
        Comparison comparison = compare(reference, folder.plan(), run);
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
        return noting(outcome, notes);
    }

    /** Adds notes to what is printed, before its closing lines. */
    static Outcome noting(Outcome outcome, List<Finding> notes) {
        if (notes.isEmpty()) {
            return outcome;
        }
        outcome.json().withArrayProperty("findings").addAll((ArrayNode) Json.tree(notes));
        int method = outcome.text().lastIndexOf("\nMethod: ");
        int end = Math.max(0, method < 0 ? outcome.text().lastIndexOf("\nReport: ") : method);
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
