package repro.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Programs;
import repro.base.Source;
import repro.cli.Main;
import repro.runner.Journal;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedEngine;

@EnabledOnOs(OS.LINUX)
@Tag("slow")
class LifeCycleTest {
    @TempDir
    Path folder;

    @Test
    void anEngineThatDiesShowsTheEndOfItsLog() {
        Cli cli = Cli.run(run("echo no such model; exit 9 # {port}")).exits(3);
        assertThat(cli.err()).contains("exit code 9", "no such model");
        // Nothing was measured, so the folder is free for the next try.
        Cli.run(run(ScriptedEngine.command())).exits(0);
    }

    @Test
    void anEngineThatNeverGetsReadyIsStopped() {
        Cli cli = Cli.run(run(withOrphan("echo still loading; sleep 600 # {port}")), "--startup-timeout", "1")
                .exits(3);
        assertThat(cli.err()).contains("not ready", "still loading");
        assertOrphanGone();
    }

    @Test
    void anEngineCanStillLogWhileItShutsDownAfterItsShell() {
        Path engine = Given.file(folder.resolve("engine"), """
                trap 'for step in 1 2 3; do sleep 0.1; echo stopping $step; done; sleep 0.1; exit' TERM
                sleep 600 & wait
                """);
        Cli.run(run("sh " + Fmt.shell(engine.toString()) + " & " + ScriptedEngine.command() + "; true"))
                .exits(0);
        assertThat(folder.resolve("run/engine.log")).content().contains("stopping 3");
    }

    @Test
    void theLimitWaitsForADownloadButNotForOneThatStalls() {
        String command =
                "cd " + Fmt.shell(folder.toString()) + "; mkdir -p hub/models--a--b/blobs; for i in $(seq 30); do"
                        + " echo part $i | tee -a hub/models--a--b/blobs/0f.incomplete; sleep 0.1; done; sleep 600 # {port}";
        Cli cli = Cli.spawn(Map.of("HF_HUB_CACHE", folder + "/hub"), run(command), "--startup-timeout", "2");
        assertThat(cli.exits(3).err()).contains("not ready", "part 30");
    }

    @ParameterizedTest
    @CsvSource({"vllm, VLLM_API_KEY, 'first-one,second'", "command, LLAMA_API_KEY, first-one"})
    void anEngineIsSentTheKeyThatItInherits(String engine, String variable, String demanded) {
        Path vllm = Given.file(
                folder.resolve("vllm"),
                "#!/bin/sh\nfor port; do :; done\nexec "
                        + ScriptedEngine.command().replace("{port}", "$port"));
        assertThat(vllm.toFile().setExecutable(true)).isTrue();
        Cli.spawn(
                        Map.of(
                                variable,
                                "first-one,second",
                                "DEMANDED",
                                demanded,
                                "OPENAI_API_KEY",
                                "another",
                                "PATH",
                                folder.toString()),
                        List.of(
                                "qwen-b70",
                                "--quick",
                                "--prompts",
                                "stand-in",
                                "--model",
                                "a/b",
                                "--startup-timeout",
                                "120"),
                        engine.equals("vllm") ? List.of("--engine", engine) : List.of("--engine-cmd", "vllm {port}"),
                        "--out",
                        folder.resolve("run"))
                .exits(0);
    }

    @Test
    void aMissingEngineSaysHowToInstallIt() {
        Cli cli = Cli.spawn(
                        Map.of("PATH", folder.toString()),
                        "qwen-b70",
                        "--engine",
                        "vllm",
                        "--prompts",
                        "stand-in",
                        "--out",
                        folder.resolve("run"))
                .exits(3);
        assertThat(cli.err()).contains("pip install vllm");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    @Test
    void noWorkerOutlivesANormalRunAndNoKeyReachesAFile() throws IOException {
        Cli cli = Cli.spawn(Map.of("OPENAI_API_KEY", "sk-very-secret"), run(withOrphan(ScriptedEngine.command())))
                .exits(0);
        assertOrphanGone();
        assertThat(cli.out() + cli.err()).doesNotContain("sk-very-secret");
        assertThat(folder.resolve("run/engine.log")).content().contains("with the key [hidden]");
        try (Stream<Path> files = Files.walk(folder.resolve("run"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .noneMatch(file -> new String(Source.of(file).bytes(), UTF_8).contains("sk-very-secret"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    void aSignalEndsEveryDescendantAndTheRunResumes(String signal) throws IOException, InterruptedException {
        Process repro = startSlowRun();
        Programs.run(10, "sh", "-c", "kill -" + signal + " " + repro.pid()).orFail("kill");
        assertThat(repro.waitFor(60, TimeUnit.SECONDS)).isTrue();
        assertOrphanGone();
        assertThat(Journal.read(folder.resolve("run")).finished()).isEmpty();
    }

    @Test
    void resumeEndsWhatAKilledRunLeftBehind() throws IOException, InterruptedException {
        Process repro = startSlowRun();
        Cli.run("resume", folder.resolve("run")).refuses("still going");
        ProcessHandle orphan = orphan().orElseThrow();
        repro.destroyForcibly().waitFor();
        assertThat(orphan.isAlive()).isTrue();
        Files.delete(folder.resolve("pace"));
        Cli.run("resume", folder.resolve("run")).exits(0);
        assertThat(orphan.info().command()).isEmpty();
    }

    @Test
    void aCrashLosesOnlyItsUnit() {
        String command = "cd " + Fmt.shell(folder.toString())
                + "; if [ -e once ]; then test -e twice || printf 3 > die-at; touch twice; fi; touch once; "
                + ScriptedEngine.command();
        assertThat(Cli.run(run(command), "--repeat", "2").exits(3).err()).contains("exit code 7", "out of memory");
        List<String> before =
                Given.text(folder.resolve("run/journal.jsonl")).lines().toList();
        Given.file(folder.resolve("run/journal.jsonl"), String.join("\n", before) + "\n{\"unit\":\"pass 2\",\"ty");

        Cli.run("resume", folder.resolve("run")).exits(0);
        assertThat(Given.text(folder.resolve("run/journal.jsonl")).lines())
                .startsWith(before.toArray(String[]::new))
                .filteredOn(line -> line.contains("\"begin\""))
                .hasSize(3);
        assertThat(Given.json(folder.resolve("run/record-2.json")).get("rows").list())
                .hasSize(12);
    }

    private Process startSlowRun() throws IOException {
        Given.file(folder.resolve("pace"), "1");
        // A shell that runs us in the background ignores SIGINT, and its children would inherit that.
        List<String> command = new ArrayList<>(List.of("env", "--default-signal"));
        command.addAll(Cli.java(Main.class, run(withOrphan(ScriptedEngine.command()))));
        Process repro = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        Path log = folder.resolve("run/engine.log");
        assertThat(Clock.await(60, () -> Files.exists(log) && Given.text(log).contains("scripted engine")))
                .isTrue();
        Clock.sleep(1);
        return repro;
    }

    private List<Object> run(String command) {
        return List.of(
                "qwen-b70",
                "--engine-cmd",
                command,
                "--quick",
                "--prompts",
                "stand-in",
                "--out",
                folder.resolve("run"));
    }

    /** A worker that leaves the process tree and its session at once. */
    private String withOrphan(String command) {
        return "cd " + Fmt.shell(folder.toString()) + "; (setsid sleep 600 & echo $! > orphan); " + command;
    }

    private Optional<ProcessHandle> orphan() {
        return ProcessHandle.of(
                Long.parseLong(Given.text(folder.resolve("orphan")).strip()));
    }

    /** A zombie has no command. */
    private void assertOrphanGone() {
        assertThat(orphan().flatMap(process -> process.info().command())).isEmpty();
    }
}
