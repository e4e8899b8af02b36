package repro.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.cli.Main;
import repro.runner.Journal;
import repro.testing.Cli;
import repro.testing.ScriptedServer;

/** A limit on the size of files fails a write as a full disk does, and needs no privilege. */
@EnabledOnOs(OS.LINUX)
class FullDiskTest {
    @TempDir
    Path folder;

    @Test
    void aFileThatDoesNotFitNamesItsFileAndLeavesNoScrap() throws IOException {
        Cli cli = after("ulimit -f 1", "vllm-load", "--engine-cmd", "true {port}", "--out", folder)
                .exits(3);
        assertThat(cli.err()).endsWith("repro: cannot write " + folder.resolve("run.json") + ": File too large\n");
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files).noneMatch(file -> file.toString().endsWith(".tmp"));
        }
    }

    @Test
    void aJournalThatDoesNotFitIsNamedAndItsUnitIsNotDone() {
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            List<String> run = List.of("qwen-b70", "--url", server.url(), "--prompts", "stand-in");
            assertThat(after("ulimit -f 32", run, "--out", folder).exits(3).err())
                    .contains("cannot write " + folder.resolve("journal.jsonl"));
        }
        assertThat(Journal.read(folder).finished()).isEmpty();
    }

    @Test
    void aResultThatCannotBePrintedIsAFailure() {
        assertThat(after("exec >/dev/full", "--json").exits(3).err()).contains("standard output");
    }

    private static Cli after(String limit, Object... args) {
        return Cli.of(new ProcessBuilder("sh", "-c", limit + "; exec " + Fmt.shell(Cli.java(Main.class, args))));
    }
}
