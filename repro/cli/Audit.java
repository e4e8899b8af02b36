package repro.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import repro.output.Reports;
import repro.study.Outcome;

/** {@code repro audit}. */
@Command(
        name = "audit",
        description =
                "Recompute a result file: a suite's record, a run folder, or a result of vllm bench serve, GuideLLM or AIPerf.")
final class Audit implements Callable<Outcome> {
    @Mixin
    private Output output = new Output();

    @Parameters(paramLabel = "FILE", description = "It is recognised by its content.")
    private Path file = Path.of("");

    @Override
    public Outcome call() {
        return Reports.ofStudy(Catalog.read(file), List.of(), output.folder("audit"));
    }
}
