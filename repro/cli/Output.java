package repro.cli;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import repro.base.Disk;
import repro.base.Failure;
import repro.runner.RunFolder;

/** The options that say where results go. */
final class Output {
    @Option(names = "--out", paramLabel = "DIR", description = "Where the report goes (default: runs/<suite>-<time>).")
    private @Nullable Path out;

    @Option(names = "--json", description = "Print one JSON object, and nothing else, on standard output.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    boolean given() {
        return out != null;
    }

    /** The user's folder, or a new one. */
    Path folder(String name) {
        if (out != null) {
            if (Files.exists(out) && !Files.isDirectory(out)) {
                throw Failure.input("--out %s is a file, not a folder", out);
            }
            RunFolder.refuseIfHoldsRun(out);
            return out;
        }
        String stem = name + "-"
                + DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                        .format(ZonedDateTime.now(ZoneId.systemDefault()));
        return IntStream.iterate(1, n -> n + 1)
                .mapToObj(n -> Path.of("runs", n == 1 ? stem : stem + "-" + n))
                .filter(Output::reserve)
                .findFirst()
                .orElseThrow();
    }

    /** Makes the folder at once, so that commands started in the same second get one each. It goes if it stays empty. */
    private static boolean reserve(Path path) {
        File parent = Disk.folderOf(path).toFile();
        if (parent.mkdir()) {
            parent.deleteOnExit();
        }
        if (path.toFile().mkdir()) {
            path.toFile().deleteOnExit();
            return true;
        }
        // Where nothing can be made, a dry run needs no folder, and a write will give the reason.
        return !Files.exists(path);
    }

    void refuseOtherThan(Path folder) {
        if (out != null
                && !out.toAbsolutePath()
                        .normalize()
                        .equals(folder.toAbsolutePath().normalize())) {
            throw Failure.input("a resumed run stays in its own folder; leave --out out");
        }
    }
}
