package repro.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import repro.archive.Archive;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.study.Outcome;

/** {@code repro archive}. */
@Command(name = "archive", description = "Pack repro and a Java runtime for a Linux machine with no Java or network.")
final class ArchiveCommand implements Callable<Outcome> {
    @Mixin
    Output output = new Output();

    @Override
    public Outcome call() {
        String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
        Path file = output.folder("archive").resolve("repro-linux-" + processor + ".tar.gz");
        if (Files.exists(file)) {
            throw Failure.input("%s is there already; remove it or choose another --out", file);
        }
        new Archive(JvmOptions.all(), Training.class).write(file);
        long bytes = file.toFile().length();
        return Outcome.plain(
                Json.object().put("archive", file.toString()).put("bytes", bytes),
                Fmt.of(
                        "Archive: %s (%.1f MiB)\nOn the other machine: tar xzf %s && repro/repro doctor\n",
                        file, bytes / 0x1p20, file.getFileName()));
    }
}
