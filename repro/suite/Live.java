package repro.suite;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import repro.analysis.Columns;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Progress;
import repro.base.Source;
import repro.gpu.Telemetry;
import repro.page.Grid;
import repro.page.Invocation;
import repro.runner.Plan;
import repro.runner.Provenance;
import repro.runner.RunFolder;
import repro.runner.Runner;
import repro.runner.Slurm;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Outcome;
import repro.study.Study;
import repro.summary.SummaryWriter;
import repro.verdict.Comparison;
import repro.view.Published;
import repro.view.Reports;
import tech.tablesaw.api.Table;

/** Takes a run from its plan to its report. Starting, resuming and gathering from a cluster are all this. */
public final class Live {
    private static final double LONG_RUN_S = 300;

    private Live() {}

    /** Runs what the folder lacks, or has Slurm do so, and reports once all is there. */
    public static Outcome advance(
            Experiment suite, RunFolder folder, Telemetry telemetry, Function<Study, Outcome> report) {
        Plan plan = folder.plan();
        List<Unit> units = suite.units(plan);
        if (units.isEmpty()) {
            throw Failure.input("%s: the plan has nothing to run", folder.path().resolve("run.json"));
        }
        folder.refuseToMeasureAgain(units);
        if (plan.sbatch() != null) {
            List<Slurm.ArrayTask> tasks = new Slurm(folder, plan, units).advance();
            if (!tasks.stream().allMatch(Slurm.ArrayTask::done)) {
                return waiting(folder, tasks);
            }
        }
        if ((units.size() > 1 || Unit.seconds(units) > LONG_RUN_S) && plan.sbatch() == null && plan.rounds() == null) {
            sayHowToResume(folder);
        }
        List<UnitLog> logs = complete(suite, folder, units, telemetry);
        Study run;
        try (var _ = Progress.stage("Working out the figures")) {
            run = stored(suite, folder, logs);
        }
        // What repeats a resumed run is the command that began it.
        return Invocation.of(folder.command(), () -> {
            Invocation.inputs().recall(folder.inputs());
            return report.apply(run);
        });
    }

    private static Study stored(Experiment suite, RunFolder folder, List<UnitLog> logs) {
        List<ObjectNode> records = suite.fold(folder.plan(), logs);
        // The heap would rather grow than collect what the folding left, which is as much as the report will need.
        System.gc();
        for (int i = 0; i < records.size(); i++) {
            folder.save(i, records.get(i));
        }
        folder.note(Map.of("units", Provenance.summary(logs)));
        Study run = read(suite, folder, records);
        SummaryWriter.save(run, folder.path());
        suite.export(folder, run);
        return run;
    }

    /** Runs what the rounds begun so far lack, and reads them. It writes nothing but the journal. */
    public static Study soFar(Experiment suite, RunFolder folder, Telemetry telemetry) {
        Plan plan = folder.plan();
        List<Unit> units = suite.units(plan);
        if (plan.repeats() == 1) {
            sayHowToResume(folder);
        }
        return read(suite, folder, suite.fold(plan, complete(suite, folder, units, telemetry)));
    }

    private static List<UnitLog> complete(Experiment suite, RunFolder folder, List<Unit> units, Telemetry telemetry) {
        Runner.warmMeanwhile(suite::rehearsalRow);
        return Runner.complete(folder.plan(), units, folder.path(), folder.path(), telemetry);
    }

    private static Study read(Experiment suite, RunFolder folder, List<ObjectNode> records) {
        return Study.of(IntStream.range(0, records.size())
                .mapToObj(i -> suite.read(Source.of(folder.record(i).toString(), records.get(i))))
                .toList());
    }

    private static void sayHowToResume(RunFolder folder) {
        Progress.say(
                "If this is interrupted, 'repro resume %s' finishes it.",
                Fmt.shell(folder.path().toString()));
    }

    /** Notes the verdict on a run in its folder, and reports the run beside the published result. */
    public static Outcome judged(RunFolder folder, Comparison comparison, Published published, Study run) {
        folder.note(Map.of(
                "differences",
                comparison.setup(),
                "verdict",
                comparison.verdict().toString()));
        return Reports.ofRun(comparison, published, run, folder.path());
    }

    private static Outcome waiting(RunFolder folder, List<Slurm.ArrayTask> tasks) {
        Table table = Columns.of("tasks", tasks)
                .integer("task", Slurm.ArrayTask::task)
                .text("unit", Slurm.ArrayTask::unit)
                .text("state", Slurm.ArrayTask::state)
                .text("note", Slurm.ArrayTask::note)
                .table();
        ObjectNode json = Json.object()
                .put("state", "waiting")
                .put("out", folder.path().toString())
                .set("tasks", Json.tree(tasks));
        return Outcome.plain(
                json,
                Grid.of(table).plain() + "\nYou may log out. To see the tasks and gather them: repro resume "
                        + Fmt.shell(folder.path().toString()) + "\n");
    }
}
