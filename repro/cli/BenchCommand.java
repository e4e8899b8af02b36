package repro.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import repro.gpu.Telemetry;
import repro.study.Outcome;
import repro.suite.bench.Bench;
import repro.suite.bench.BenchPlanner;

/** {@code repro bench}. */
@Command(
        name = Bench.NAME,
        description =
                "Measure a workload of your own. It takes the flags of vllm bench serve, and sends the same requests.",
        sortOptions = false,
        showEndOfOptionsDelimiterInUsageHelp = true,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  repro bench --quick",
            "  repro bench --base-url http://localhost:8000 --num-prompts 200 --max-concurrency 1,4,16",
            "  repro bench --base-url http://localhost:8000 --goodput ttft:1000 --find-rate --price 2.50",
            "  repro bench --engine vllm --model M --vary '--max-num-seqs=8,64'"
        })
final class BenchCommand implements Callable<Outcome> {
    @Mixin
    private Output output = new Output();

    @Mixin
    private LiveOptions options = new LiveOptions();

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Mixin
    private BenchPlanner planner = new BenchPlanner();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Outcome call() {
        List<String> typed = spec.commandLine().getParseResult().originalArgs();
        options.refuseStrayWords(typed);
        server.applyTo(options);
        Path folder = output.folder(Bench.NAME);
        Telemetry telemetry = Telemetry.find();
        Bench bench = new Bench(planner.headers());
        return options.start(bench, options.plan(Bench.NAME, planner, telemetry), telemetry, folder, typed);
    }
}
