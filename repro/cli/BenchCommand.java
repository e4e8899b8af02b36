package repro.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import repro.base.Failure;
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

    @Option(
            names = {"--base-url", "--base_url"},
            paramLabel = "URL",
            description = "The same as --url.")
    private @Nullable String baseUrl;

    @Option(names = "--host", paramLabel = "HOST", description = "A running server's host (default: 127.0.0.1).")
    private @Nullable String host;

    @Option(names = "--port", paramLabel = "PORT", description = "Its port (default: 8000).")
    private @Nullable Integer port;

    @Mixin
    private BenchPlanner planner = new BenchPlanner();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Outcome call() {
        List<String> typed = spec.commandLine().getParseResult().originalArgs();
        options.refuseStrayWords(typed);
        if (port != null && (port < 1 || port > 65_535)) {
            throw Failure.input("--port should be from 1 to 65535");
        }
        // As in vLLM, --base-url wins over the other two.
        if (baseUrl != null) {
            options.useServer(baseUrl);
        } else if (host != null || port != null) {
            String name = requireNonNullElse(host, "127.0.0.1");
            boolean bareIpv6 = name.matches("[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,}");
            options.useServer("http://" + (bareIpv6 ? "[" + name + "]" : name) + ":" + requireNonNullElse(port, 8000));
        }
        Path folder = output.folder(Bench.NAME);
        Telemetry telemetry = Telemetry.find();
        Bench bench = new Bench(Headers.protect(planner.headers()));
        return options.start(bench, options.plan(Bench.NAME, planner, telemetry), telemetry, folder, typed);
    }
}
