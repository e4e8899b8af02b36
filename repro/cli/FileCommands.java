package repro.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import repro.base.Json;
import repro.gpu.Telemetry;
import repro.run.Plan;
import repro.run.RunFolder;
import repro.run.Slurm;
import repro.study.Comparison;
import repro.study.Difference;
import repro.study.Outcome;
import repro.study.Reports;
import repro.study.Side;
import repro.suite.Live;

/** The commands that start from the user's files. */
final class FileCommands {
    private FileCommands() {}

    @Command(
            name = "audit",
            description =
                    "Recompute a result file: a suite's record, a run folder, or a result of vllm bench serve, GuideLLM or AIPerf.")
    static final class Audit implements Callable<Outcome> {
        @Mixin
        private Output output = new Output();

        @Parameters(paramLabel = "FILE", description = "It is recognised by its content.")
        private Path file = Path.of("");

        @Override
        public Outcome call() {
            return Reports.ofStudy(Catalog.side("", file), List.of(), output.folder("audit"));
        }
    }

    @Command(name = "compare", description = "Give the verdict on B against A. Each is a result file or a run folder.")
    static final class Compare implements Callable<Outcome> {
        @Mixin
        private Output output = new Output();

        @Parameters(index = "0", paramLabel = "A", description = "The reference.")
        private Path first = Path.of("");

        @Parameters(index = "1", paramLabel = "B", description = "The rerun.")
        private Path second = Path.of("");

        @Option(
                names = "--margin",
                paramLabel = "PCT",
                description = "How near counts as reproduced (default: 5%%, wider for a noisy headline).")
        private @Nullable String margin;

        @Override
        public Outcome call() {
            Side a = Catalog.side("A", first);
            Side b = Catalog.side("B", second);
            Comparison comparison = Comparison.of(a, b, Difference.stated(a, b), Output.margin(margin));
            return Reports.ofComparison(comparison, first.toString(), second.toString(), output.folder("compare"));
        }
    }

    @Command(
            name = "resume",
            description =
                    "Finish an interrupted run, or check on and gather a Slurm run. The report goes into its folder.")
    static final class Resume implements Callable<Outcome> {
        @Mixin
        private Output output = new Output();

        @Parameters(paramLabel = "DIR", description = "The run folder. The engine command saved in it is run again.")
        private Path path = Path.of("");

        @Override
        public Outcome call() {
            output.refuseOtherThan(path);
            RunFolder folder = new RunFolder(path);
            return Live.advance(Catalog.suite(folder.plan().suite()), folder);
        }
    }

    @Command(name = "task", hidden = true, description = "Run one unit of a Slurm run. The batch script calls this.")
    static final class Task implements Callable<Outcome> {
        @Parameters(index = "0")
        private Path path = Path.of("");

        @Parameters(index = "1")
        private int task;

        @Override
        public Outcome call() {
            RunFolder folder = new RunFolder(path);
            Plan plan = folder.plan();
            new Slurm(folder, plan, Catalog.suite(plan.suite()).units(plan)).runTask(task, Telemetry.find());
            return Outcome.plain(Json.object(), "Task " + task + " is done.\n");
        }
    }
}
