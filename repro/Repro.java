package repro;

import java.nio.file.Path;
import repro.cli.Catalog;
import repro.cli.Main;
import repro.study.Outcome;
import repro.study.Study;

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
     * Runs a command as it would be typed after {@code repro}, and writes its report.
     *
     * @throws Failure where the command would print an error
     */
    public static Outcome run(String... args) {
        return Main.run(args);
    }
}
