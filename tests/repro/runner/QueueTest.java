package repro.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.testing.Cli;
import repro.testing.Given;

/** What the one-node Slurm of SlurmTest cannot show: a second cluster, a hidden partition, and the output of 25.05. */
@DisabledOnOs(OS.WINDOWS)
class QueueTest {
    private static final String CANCELLED =
            "error: *** JOB 7 ON n1 CANCELLED AT 2026-07-06T17:01:36 DUE TO TIME LIMIT ***";

    @TempDir
    Path folder;

    @Test
    void aLiveTaskIsFoundWhereverItIsAndALostOneSaysWhyItEnded() {
        program("sbatch", "echo 'Welcome to the cluster'; echo '7;far'");
        program("squeue", """
                [ -z "$SQUEUE_PARTITION" ] || exit 0
                case "$*" in *--all*--clusters=far*) echo 'CLUSTER: far'; echo '7 0 RUNNING'; echo '8 1 RUNNING' ;; esac
                """);
        Path run = folder.resolve("run");
        Given.edited(Path.of("tests/fixtures/format-1/vllm-load/run.json"), run.resolve("run.json"), json -> {
            json.withObject("/plan").putArray("sbatch").add("--clusters=far");
            json.withObject("/plan/workload").putArray("patterns").add("burst");
            json.withObject("/plan/workload").putArray("seeds").add(1).add(2).add(3);
        });
        resume(run);
        Given.file(run.resolve("slurm/1.out"), "[1/1] burst\n[2026-07-06T17:01:36.045] " + CANCELLED + "\n");
        Given.file(run.resolve("slurm/2.out"), "slurmstepd: " + CANCELLED + "\n");

        assertThat(resume(run).json().get("tasks").list())
                .extracting(task ->
                        task.get("state").text() + " " + task.get("note").text())
                .containsExactly(
                        "running ",
                        "submitted again, after: [2026-07-06T17:01:36.045] " + CANCELLED,
                        "submitted again, after: slurmstepd: " + CANCELLED);
    }

    private Cli resume(Path run) {
        String path = folder.resolve("bin") + ":" + System.getenv("PATH");
        return Cli.spawn(Map.of("PATH", path, "SQUEUE_PARTITION", "other"), "resume", run, "--json")
                .exits(0);
    }

    private void program(String name, String script) {
        Path file = Given.file(folder.resolve("bin").resolve(name), "#!/bin/sh\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }
}
