package repro.rerun;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import repro.base.Json;
import repro.base.Source;
import repro.page.Section;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Result;
import repro.result.Workload;
import repro.runner.Plan;
import repro.runner.RunFolder;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Outcome;
import repro.study.Reading;
import repro.study.Study;
import repro.suite.Experiment;
import repro.suite.bench.Bench;
import repro.verdict.Comparison;
import repro.verdict.Criteria;
import repro.view.Reports;

/** A bench run or a suite's run that is judged against the {@link Reference} in its plan, if the plan has one. */
public record Rerun(Experiment measured) implements Experiment {
    @Override
    public String name() {
        return measured.name();
    }

    @Override
    public Fit fit(Source source) {
        return measured.fit(source);
    }

    @Override
    public Reading read(Source source) {
        return measured.read(source);
    }

    @Override
    public List<Unit> units(Plan plan) {
        return measured.units(plan);
    }

    @Override
    public void prefetch(Plan plan) {
        measured.prefetch(plan);
    }

    @Override
    public List<ObjectNode> fold(Plan plan, List<UnitLog> logs) {
        return measured.fold(plan, logs);
    }

    @Override
    public Outcome report(RunFolder folder, List<Reading> records) {
        return Reference.in(folder.plan())
                .map(reference -> judge(reference, folder, records))
                .orElseGet(() -> measured.report(folder, records));
    }

    private Outcome judge(Reference reference, RunFolder folder, List<Reading> records) {
        Plan plan = folder.plan();
        Study run = measured instanceof Bench ? Bench.finish(folder, records) : Study.of(records);
        Criteria rules = plan.againstPublished().withMetrics(reference.metrics());
        Comparison comparison =
                Comparison.of("published", reference.result(), "this run", scaled(run.result(), reference), rules);
        folder.note(Map.of(
                "differences",
                comparison.setup(),
                "verdict",
                comparison.verdict().toString()));

        Reference.Recovered recovered = reference.recovered();
        // A report shows the published side's warnings by itself, and leaves out its notes.
        List<Finding> notes = recovered.findings().stream()
                .filter(finding -> !finding.warns())
                .toList();
        Section workload = Section.of("How the workload was recovered").findings(notes);
        if (!recovered.facts().isEmpty()) {
            workload.table(RecoveredFact.table(recovered.facts()));
        }
        Outcome outcome = Reports.ofRun(comparison, reference.published(workload), run, folder.path());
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
    private Result scaled(Result run, Reference reference) {
        boolean reduced = reference.result().points().stream()
                .anyMatch(point -> !point.workload().setting(Workload.SCALE).isEmpty());
        return !(measured instanceof Bench
                        && reduced
                        && run.points().stream()
                                .allMatch(point ->
                                        point.workload().setting(Workload.SCALE).isEmpty()))
                ? run
                : run.withEachPoint(point ->
                        new Point(point.workload().stated(Workload.SCALE, "reduced"), point.setup(), point.runs()));
    }
}
