package repro.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.testing.Given;

/** How an engine's processes are found and ended. */
@EnabledOnOs(OS.LINUX)
class ChildTest {
    @TempDir
    Path folder;

    private final String mark = UUID.randomUUID().toString();

    /** The second runs it under a shell that dies of the signal and passes nothing on. */
    @ParameterizedTest
    @ValueSource(strings = {"exec sh engine", "sh engine; true"})
    void anEngineIsAskedToEndWhileItsWorkersStillRun(String command) throws IOException {
        Given.file(folder.resolve("worker"), """
                trap 'echo worker >> order; exit' TERM
                touch up
                sleep 600 & wait
                """);
        Given.file(folder.resolve("engine"), """
                trap 'sleep 0.2; echo engine >> order; exit' TERM
                sh worker & wait
                """);
        start(command).close();
        assertThat(folder.resolve("order")).hasContent("engine\nworker");
    }

    @Test
    void anEngineIsStillAskedIfItsWrapperIgnoresTheSignal() throws IOException {
        Given.file(folder.resolve("engine"), "trap 'touch asked; exit' TERM; touch up; sleep 600 & wait");
        Child child = start("trap : TERM; sh engine; exec sleep 600");
        // As under the stop button, which shortens the wait.
        Thread.currentThread().interrupt();
        child.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(folder.resolve("asked")).exists();
        assertThat(child.family()).isEmpty();
    }

    /** The orphan does what setproctitle does; the other worker loses its environment for good. */
    @Test
    void workersThatRenameThemselvesAreFoundAfterAKill() throws IOException {
        Given.file(folder.resolve("worker"), "echo $$ >> pids; [ $(wc -l < pids) = 2 ] && touch up; exec sleep 600");
        try (Child _ = start("""
                if [ -z "$SPT_NOENV" ]; then wipe='env -i'; fi
                ($wipe sh worker &)
                env -i sh worker & wait
                """)) {
            List<ProcessHandle> workers = Given.text(folder.resolve("pids"))
                    .lines()
                    .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                    .toList();
            Child.endLeftovers(mark);
            assertThat(workers)
                    .hasSize(2)
                    .allMatch(worker -> worker.info().command().isEmpty());
        }
    }

    private Child start(String script) throws IOException {
        Child child = Child.start(new ProcessBuilder("sh", "-c", script).directory(folder.toFile()), mark);
        assertThat(Clock.await(60, () -> Files.exists(folder.resolve("up")))).isTrue();
        return child;
    }
}
