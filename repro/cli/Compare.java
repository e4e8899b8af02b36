package repro.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import repro.base.Failure;
import repro.base.Progress;
import repro.compare.Classroom;
import repro.compare.GateReport;
import repro.compare.Lineup;
import repro.compare.Side;
import repro.study.Outcome;
import repro.verdict.Criteria;

/** {@code repro compare}. */
@Command(
        name = "compare",
        description = "Judge results against the first, guard a baseline in CI, or draw a whole class.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  repro compare runs/before runs/after",
            "  repro compare baseline.json runs/new --gate --out gate",
            "  repro compare runs/a runs/b theirs.json --names fp16,fp8,published",
            "  repro compare runs/f16 runs/q4 --differ model",
            "  repro compare hand-ins/"
        })
public final class Compare implements Callable<Outcome> {
    @Mixin
    private Output output = new Output();

    @Parameters(
            paramLabel = "RESULT",
            arity = "1..*",
            description = "A result file, a run folder or a summary.json. The first is the reference."
                    + " One folder alone is a class, and holds many of these.")
    private List<Path> files = List.of();

    @Option(
            names = "--names",
            paramLabel = "LIST",
            split = ",",
            description = "A name for each (default: what differs between them).")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--gate",
            description =
                    "For CI: exit with 1 only if the second is worse beyond the margin. Writes gate.md and junit.xml.")
    private boolean gate;

    @Option(names = "--strict", description = "With --gate: also fail whatever was not shown to pass.")
    private boolean strict;

    @Mixin
    private VerdictOptions judging = new VerdictOptions();

    Compare() {}

    /** Reads the results and sets them side by side. */
    public static Lineup lineup(List<Path> files, Criteria rules) {
        Lineup.checkCount(files.size());
        return Lineup.of(
                files.stream()
                        .map(file -> Side.of("", file.toString(), Catalog.read(file)))
                        .toList(),
                rules);
    }

    @Override
    public Outcome call() {
        Criteria rules = judging.rules();
        if (strict && !gate) {
            throw Failure.input("--strict needs --gate");
        }
        if (gate && files.size() != 2) {
            throw Failure.input("--gate takes two results, the baseline and the new one, not %d", files.size());
        }
        if (files.size() == 1) {
            return classroom(rules);
        }
        Lineup read = lineup(files, rules);
        Lineup lineup = names.isEmpty() ? read : read.withNames(names.toArray(String[]::new));
        if (!gate) {
            return lineup.write(output.folder("compare"));
        }
        GateReport report = lineup.gate(strict);
        Outcome outcome = report.write(output.folder("gate"));
        Progress.say("gate.md, junit.xml and the report are in %s", outcome.folder());
        return outcome;
    }

    private Outcome classroom(Criteria rules) {
        if (!names.isEmpty()
                || rules.margin().isPresent()
                || rules.onPurpose()
                || rules.setups() != Criteria.Setups.AS_STATED) {
            throw Failure.input(
                    "--names, --margin, --differ and --same-setup need two or more results; a class is named by its files and gets no verdict");
        }
        // The class is read first, because the report's new folder may lie inside it.
        Queue<Path> found = new ConcurrentLinkedQueue<>();
        Classroom classroom = Classroom.of(
                files.getFirst(),
                file -> {
                    found.add(file);
                    return Catalog.readFound(file);
                },
                rules.metrics());
        found.forEach(file -> NamedFiles.ofResult(files.getFirst(), file));
        return classroom.write(output.folder("class"));
    }
}
