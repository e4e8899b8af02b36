package repro.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import repro.base.Json;
import repro.base.Secrets;
import repro.gpu.Telemetry;
import repro.rerun.Rerun;
import repro.runner.Plan;
import repro.runner.RunFolder;
import repro.study.Outcome;

/** {@code repro resume}. */
@Command(
        name = "resume",
        description = "Finish an interrupted run, or check on and gather a Slurm run. The report goes into its folder.")
final class Resume implements Callable<Outcome> {
    @Mixin
    private Output output = new Output();

    @Parameters(paramLabel = "DIR", description = "The run folder. The engine command saved in it is run again.")
    private Path path = Path.of("");

    @Option(
            names = "--header",
            paramLabel = "KEY=VALUE",
            description = "A header of a bench run, whose value was not saved. Repeatable.")
    private Map<String, String> headers = new LinkedHashMap<>();

    @Mixin
    private TimeLimits limits = new TimeLimits();

    @Override
    public Outcome call() {
        output.refuseOtherThan(path);
        headers.forEach(Secrets::rememberHeader);
        RunFolder folder = new RunFolder(path);
        if (limits.given()) {
            // They are saved, since a cluster's tasks and a later resume read the plan.
            Plan plan = folder.plan();
            ObjectNode changed = ((ObjectNode) Json.tree(plan))
                    .put("request_limit_s", limits.requestS(plan.requestLimitS()))
                    .put("startup_limit_s", limits.startupS(plan.startupLimitS()));
            folder.note(Map.of("plan", changed));
        }
        return Rerun.advance(Catalog.experiment(folder.plan().suite(), headers), folder, Telemetry.find());
    }
}
