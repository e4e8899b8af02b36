package repro;

import java.nio.file.Path;
import java.util.List;
import repro.cli.Catalog;
import repro.cli.Compare;
import repro.cli.ExpectCommand;
import repro.cli.Main;
import repro.compare.Classroom;
import repro.compare.Lineup;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Criteria;
import repro.view.Expectation;

/** The way in, for scripts and notebooks. */
public final class Repro {
    private Repro() {}

    /** A suite's published record, read and checked. */
    public static Study published(String suite) {
        return Catalog.suite(suite).published();
    }

    /** Any result file that {@code repro audit} knows, read and checked. */
    public static Study read(Path file) {
        return Catalog.read(file);
    }

    /**
     * What this hardware can do with this model, as {@code repro expect} says. An empty hardware is this machine, and "cpu"
     * its processor. An empty precision is read from the model's name or file.
     */
    public static Expectation expect(String hardware, String model, String precision) {
        return ExpectCommand.of(hardware, model, precision);
    }

    /** Two or more result files, run folders or summaries, each against the first. */
    public static Lineup compare(Path... results) {
        return Compare.lineup(List.of(results), Criteria.DEFAULT);
    }

    /** A folder that holds a whole class's run folders or summaries. */
    public static Classroom classroom(Path folder) {
        return Classroom.of(folder, Catalog::read, List.of());
    }

    /**
     * Runs a command as it would be typed after {@code repro}, and writes its report.
     *
     * @throws Failure where the command would print an error
     */
    public static Outcome run(String... args) {
        return Main.run(args);
    }
}
