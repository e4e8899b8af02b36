package repro.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Json;
import repro.base.Node;
import repro.base.Programs;
import repro.cli.Main;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.gpu.GpuChoice;
import repro.gpu.Telemetry;
import repro.model.Models;
import repro.testing.Cli;
import repro.testing.Given;

class SlurmTest {
    @TempDir
    Path folder;

    private List<String> inside = List.of();

    @Test
    void aDryRunPrintsTheScriptForTheRecordsEngine() {
        Path out = folder.resolve("it's $HOME");
        String text = Cli.run("qwen-b70", "--live", "--slurm", "--sbatch", "--partition=a b", "--dry-run", "--out", out)
                .exits(0)
                .out();
        assertThat(text)
                .contains(
                        "vllm serve webhie/",
                        "#SBATCH --gres=gpu:2",
                        "#SBATCH --time=20",
                        "'--partition=a b' --array=0,1,2 ",
                        "it'\\''s $HOME'");
        assertThat(out).doesNotExist();
        assertThat(Cli.run("vllm-load", "--live", "--slurm", "--sbatch=--gres=gpu:h100:1", "--dry-run")
                        .exits(0)
                        .out())
                .contains("13,14 ", "#SBATCH --time=35")
                .doesNotContain("#SBATCH --gres");
    }

    @Test
    void aTaskOnANodeWithNoGpuFailsRatherThanUseTheCpu() {
        assumeTrue(Telemetry.find().cards().isEmpty(), "needs a machine with no GPU");
        Plan plan = new Plan(
                "qwen-b70",
                EngineSpec.recipe("vllm", "a/b", List.of()),
                Json.object(),
                false,
                false,
                null,
                1,
                1,
                List.of(),
                GpuChoice.NONE,
                null);
        Slurm slurm =
                new Slurm(new RunFolder(folder), plan, List.of(new Unit("u", "u", Unit.Length.open(1), 1, _ -> {})));
        assertThatThrownBy(() -> slurm.runTask(0, Telemetry.find())).hasMessageContaining("no GPU");
    }

    @Tag("installed")
    @Test
    void onARealSlurmACancelledTaskIsSubmittedAgainAndAllAreGathered() throws IOException {
        assumeTrue(
                Stream.of("sbatch", "munged", "ip")
                                .allMatch(name -> Programs.find(name).isPresent())
                        && Programs.run(10, "unshare", "-n", "-u", "true").ok(),
                "needs Slurm and root");
        Engine.prepare(EngineSpec.recipe("builtin", Models.small(), List.of()));
        Path out = folder.resolve("my run");
        ProcessBuilder start =
                new ProcessBuilder("unshare", "-n", "-u", "sh", "tests/fixtures/slurm-cluster.sh", folder.toString());
        try (Child cluster = Child.start(start.redirectErrorStream(true)
                .redirectOutput(folder.resolve("cluster.log").toFile()))) {
            inside = List.of(
                    "nsenter",
                    "-n",
                    "-u",
                    "-t",
                    "" + cluster.process().pid(),
                    "env",
                    "SLURM_CONF=" + folder.resolve("slurm.conf"));
            assertThat(Clock.await(
                            60,
                            () -> Files.exists(folder.resolve("slurmd.pid"))
                                    && on(List.of("sinfo")).out().contains("idle")))
                    .as(() -> Given.text(folder.resolve("cluster.log")))
                    .isTrue();
            Cli submitted = repro(
                    "vllm-load",
                    "--engine",
                    "builtin",
                    "--quick",
                    "--pattern",
                    "saturating",
                    "--seeds",
                    "1,2",
                    "--slurm",
                    "--sbatch",
                    "--partition=cpu",
                    "--out",
                    out);
            assertThat(submitted.out()).contains("submitted", "repro resume");
            List<String> filtered = new ArrayList<>(List.of("env", "SQUEUE_PARTITION=other", "SQUEUE_NAMES=other"));
            filtered.addAll(Cli.java(Main.class, "resume", out));
            assertThat(on(filtered).exits(0).err()).doesNotContain("Submitted");

            assertThat(Clock.await(120, () -> Files.exists(out.resolve("slurm/1/engine.log"))))
                    .isTrue();
            on(List.of("scancel", "1_1")).exits(0);
            awaitEmptyQueue();
            assertThat(repro("resume", out, "--json").json().get("tasks").list())
                    .extracting(task -> task.get("state").text())
                    .containsExactly("done", "submitted");
            awaitEmptyQueue();
            assertThat(repro("resume", out).out()).contains("Not comparable.");
        }
        Node record = Given.json(out.resolve("record.json"));
        assertThat(record.at("/patterns/saturating/runs").list())
                .hasSize(2)
                .allMatch(run -> run.get("n_completed").integer() >= 10);
        assertThat(record.at("/repro/units").list())
                .extracting(unit -> unit.get("node").text())
                .containsExactly("localhost", "localhost");
    }

    private void awaitEmptyQueue() {
        assertThat(Clock.await(
                        120, () -> on(List.of("squeue", "--noheader")).out().isBlank()))
                .isTrue();
    }

    private Cli repro(Object... args) {
        return on(Cli.java(Main.class, args)).exits(0);
    }

    private Cli on(List<String> command) {
        return Cli.of(new ProcessBuilder(
                Stream.concat(inside.stream(), command.stream()).toList()));
    }
}
