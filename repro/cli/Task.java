package repro.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import repro.base.Json;
import repro.gpu.Telemetry;
import repro.runner.Plan;
import repro.runner.RunFolder;
import repro.runner.Slurm;
import repro.study.Outcome;

/** {@code repro task}. */
@Command(name = "task", hidden = true, description = "Run one unit of a Slurm run. The batch script calls this.")
final class Task implements Callable<Outcome> {
    @Parameters(index = "0")
    private Path path = Path.of("");

    @Parameters(index = "1")
    private int task;

    @Override
    public Outcome call() {
        RunFolder folder = new RunFolder(path);
        Plan plan = folder.plan();
        new Slurm(folder, plan, Catalog.experiment(plan.suite(), Map.of()).units(plan)).runTask(task, Telemetry.find());
        return Outcome.plain(Json.object(), "Task " + task + " is done.\n");
    }
}
