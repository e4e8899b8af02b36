package repro.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import repro.base.Secrets;
import repro.gpu.Telemetry;
import repro.rerun.Rerun;
import repro.runner.RunFolder;
import repro.study.Outcome;
import repro.suite.Live;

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

    @Override
    public Outcome call() {
        output.refuseOtherThan(path);
        headers.forEach(Secrets::rememberHeader);
        RunFolder folder = new RunFolder(path);
        return Live.advance(new Rerun(Catalog.experiment(folder.plan().suite(), headers)), folder, Telemetry.find());
    }
}
