package repro.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Clock;
import repro.base.Fmt;
import repro.runner.Journal;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedEngine;

/** A notebook's stop button interrupts the thread that runs the cell. */
@EnabledOnOs(OS.LINUX)
class StopButtonTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"qwen-b70 --prompts stand-in", "vllm-load --pattern concurrent_2"})
    void anInterruptEndsTheRunAndItsEngineThoughAnAnswerIsMinutesAway(String words) throws InterruptedException {
        Given.file(folder.resolve("pace"), "300");
        String command = "cd " + Fmt.shell(folder.toString()) + "; echo $$ > pid; exec " + ScriptedEngine.command();
        Path run = folder.resolve("run");
        CompletableFuture<Cli> result = new CompletableFuture<>();
        Thread cell = Thread.ofPlatform()
                .start(() ->
                        result.complete(Cli.run(List.of(words.split(" ", -1)), "--engine-cmd", command, "--out", run)));
        Path log = run.resolve("engine.log");
        assertThat(Clock.await(60, () -> Files.exists(log) && Given.text(log).contains("scripted engine")))
                .isTrue();
        Clock.sleep(2);
        cell.interrupt();
        cell.join(30_000);

        assertThat(result).isDone();
        assertThat(result.join().exits(3).err()).contains("interrupted");
        assertThat(ProcessHandle.of(
                                Long.parseLong(Given.text(folder.resolve("pid")).strip()))
                        .flatMap(process -> process.info().command()))
                .isEmpty();
        assertThat(Journal.read(run).finished()).isEmpty();
    }
}
