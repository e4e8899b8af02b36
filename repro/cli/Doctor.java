package repro.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Programs;
import repro.base.Progress;
import repro.engine.Recipe;
import repro.gpu.Calibration;
import repro.gpu.Card;
import repro.gpu.GpuChoice;
import repro.gpu.Telemetry;
import repro.model.Models;
import repro.page.Grid;
import repro.study.Outcome;
import repro.suite.PublishedSetup;
import repro.suite.Suite;
import tech.tablesaw.api.Table;

/** {@code repro doctor}. */
@Command(name = "doctor", description = "Say what this machine can run and what is missing.")
final class Doctor implements Callable<Outcome> {
    @Mixin
    Output output = new Output();

    @Option(
            names = "--calibrate",
            description = "Run known duty cycles on an NVIDIA GPU, and show how far NVML's \"busy\" is from the truth.")
    private boolean calibrate;

    @Override
    public Outcome call() {
        Telemetry telemetry = Telemetry.find();
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put("java", Runtime.version().toString());
        lines.put(
                "system",
                Fmt.of(
                        "%s %s, %s",
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Fmt.count(Runtime.getRuntime().availableProcessors(), "core")));
        lines.put(
                "gpu",
                telemetry.cards().isEmpty()
                        ? "none found; GPU figures will be absent"
                        : Card.describe(telemetry.cards()));
        lines.put("device", telemetry.device());
        if (!telemetry.cards().isEmpty()) {
            lines.put("cards", telemetry.cards().stream().map(Card::label).collect(joining("; ")));
        }
        GpuChoice.NONE.trial(telemetry).ifPresent(warning -> lines.put("warning", warning));
        lines.put("cache", Disk.cache().toString());
        for (String name : Recipe.names()) {
            Recipe recipe = Recipe.named(name);
            lines.put(name, recipe.installed() ? "ready" : "missing: " + recipe.howToInstall());
        }
        lines.put("text model", Models.small() + Models.pendingDownload(Models.small()));
        lines.put("voice", Models.smallVoice() + Models.pendingDownload(Models.smallVoice()));
        Map<String, String> tools =
                new TreeMap<>(Map.of("git", "pareton --patch", "python3", "the notebooks", "sbatch", "--slurm"));
        tools.forEach((tool, use) ->
                lines.put(tool, (Programs.find(tool).isPresent() ? "ready, for " : "missing; needed only for ") + use));
        for (Suite suite : Catalog.SUITES) {
            PublishedSetup setup = suite.setup();
            lines.put(
                    suite.name(),
                    setup.presentOn(telemetry)
                            ? "--live takes " + setup.engine() + " on the record's GPU"
                            : "--live takes the built-in engine; the record used " + setup.fact("gpu"));
        }
        ObjectNode json = (ObjectNode) Json.tree(lines);
        StringBuilder text = new StringBuilder();
        lines.forEach((name, value) -> text.append(Fmt.of("%-11s %s\n", name, value)));
        if (calibrate) {
            calibrate(telemetry, json, text);
        }
        return Outcome.plain(json, text.toString());
    }

    private void calibrate(Telemetry telemetry, ObjectNode json, StringBuilder text) {
        Path file = output.folder("calibration").resolve("calibration.json");
        if (Files.exists(file)) {
            throw Failure.input("%s holds an earlier calibration; choose another --out", file);
        }
        Calibration calibration = Calibration.record(telemetry);
        // It is saved before it is read, since a recording that we cannot read is the most useful one to have.
        Json.write(file, calibration.recording().json());
        Progress.say("All that was read from the card is in %s", file);
        Table table = calibration.table();
        json.put("recording", file.toString());
        ObjectNode bandwidths = json.putObject("bandwidth_gb_s");
        calibration.bandwidths().forEach((uuid, value) -> {
            bandwidths.put(uuid, value.number());
            text.append(Fmt.of("%-11s %s GB/s on %s\n", "memory", Fmt.number(value.number()), uuid));
        });
        ObjectNode columns = json.putObject("calibration");
        table.columns().forEach(column -> columns.set(column.name(), Json.tree(column.asList())));
        text.append('\n').append(Grid.of(table).plain());
    }
}
