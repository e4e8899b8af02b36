package repro.cli;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import repro.base.Failure;
import repro.base.Fmt;
import repro.gpu.Telemetry;
import repro.limit.Known;
import repro.limit.Rigs;
import repro.limit.facts.Device;
import repro.limit.facts.Found;
import repro.result.Setup;
import repro.runner.ThisMachine;
import repro.study.Outcome;
import repro.view.Expectation;

/** {@code repro expect}. */
@Command(
        name = "expect",
        description = {
            "Say whether a model fits, how fast it is likely to run, and how fast it can at most.",
            "Without --hardware it is for this machine, and with --hardware cpu for its processor. Their bandwidth is measured."
                    + " A report is written only if --out is given."
        })
public final class ExpectCommand implements Callable<Outcome> {
    @Mixin
    private FactOptions facts = new FactOptions();

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            description = "llama.cpp and Ollama split a model by layers, which adds no bandwidth.")
    private String engine = "";

    @Option(names = "--input-len", paramLabel = "N", description = "Tokens in a prompt (default: 0).")
    private int inputLen;

    @Option(names = "--output-len", paramLabel = "N", description = "Tokens in an answer (default: 0).")
    private int outputLen;

    @Option(names = "--max-concurrency", paramLabel = "N", description = "Requests at once (default: 1).")
    private int streams = 1;

    @Option(
            names = "--measured",
            paramLabel = "TOKENS/S",
            description = "A speed to judge: output tokens a second, over as many requests as --max-concurrency says.")
    private @Nullable Double measured;

    @Mixin
    private Output output = new Output();

    ExpectCommand() {}

    /** An empty hardware is this machine, and an empty precision is read from the model's name or file. */
    public static Expectation of(String hardware, String model, String precision) {
        ExpectCommand command = new ExpectCommand();
        command.facts.hardware = hardware;
        command.facts.model = model;
        command.facts.precision = precision;
        return command.expectation();
    }

    @Override
    public Outcome call() {
        Expectation expectation = expectation().at(inputLen, outputLen, streams);
        if (measured != null) {
            expectation = expectation.measured(measured);
        }
        if (!output.given()) {
            return Outcome.plain(expectation.json(), expectation.toString());
        }
        Path folder = output.folder("expect");
        expectation.write(folder);
        return Outcome.plain(
                expectation.json().put("out", folder.toString()),
                expectation + "\nReport: " + folder.resolve("report.html") + "\n");
    }

    private Expectation expectation() {
        Optional<Found<Device>> here = Optional.empty();
        if (facts.hardware.strip().equalsIgnoreCase("cpu")) {
            here = Optional.of(ThisMachine.processor());
        } else if (!facts.namesHardware()) {
            here = Optional.of(ThisMachine.device(Telemetry.find()));
        }
        Known known = facts.known(here);
        Rigs rigs = new Rigs(known.names().stated(Setup.ENGINE, Fmt.line(engine)), known);
        return new Expectation(rigs.rig().orElseThrow(() -> Failure.input("%s", rigs.missing())));
    }
}
