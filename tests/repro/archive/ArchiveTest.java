package repro.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Sha256;
import repro.gpu.StandIns;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedEngine;

/** The archive, unpacked where there is an empty home, an empty PATH and no network but loopback. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class ArchiveTest {
    private static final String URL = "http://127.0.0.1:8000";

    @TempDir
    static Path folder;

    private static Path archive;
    private static Path launcher;
    /** A scripted server in a network of its own, which each command joins. */
    private static Child island;

    @BeforeAll
    static void buildAndUnpack() throws IOException {
        assumeTrue(
                Programs.run(30, "unshare", "-n", "ip", "link", "set", "lo", "up")
                        .ok(),
                "needs the right to make a network namespace");
        archive = Path.of(Cli.of(new ProcessBuilder(
                        "./jbang",
                        "repro@catalog",
                        "archive",
                        "--json",
                        "--out",
                        folder.resolve("built").toString()))
                .exits(0)
                .json()
                .get("archive")
                .text());
        Path place = Files.createDirectory(folder.resolve("some where"));
        Programs.run(120, "tar", "-xzf", archive.toString(), "-C", place.toString())
                .orFail("tar");
        launcher = place.resolve("repro/repro");
        Files.createDirectory(folder.resolve("home"));
        island = Child.start(new ProcessBuilder(
                        "unshare",
                        "-n",
                        "sh",
                        "-c",
                        "ip link set lo up && exec " + ScriptedEngine.command().replace("{port}", "8000"))
                .directory(folder.toFile()));
        Path sockets = Path.of("/proc/" + island.process().pid(), "net");
        island.process().inputReader().readLine();
        assertThat(Clock.await(60, () -> Stream.of("tcp", "tcp6").anyMatch(table -> listens(sockets.resolve(table)))))
                .isTrue();
        assertThat(bare("--version").exits(0).err()).contains("once");
    }

    @AfterAll
    static void stopTheServer() {
        if (island != null) {
            island.close();
        }
    }

    @Test
    void itReadsAPage() {
        Path page = Given.file(
                folder.resolve("page.md"),
                "# **Speeds** &amp; more\n\n<table><tr><th>GPU<th>Decode tok/s<tr><td>RTX&nbsp;4090<td>127.7</table>\n");
        assertThat(bare("audit", page, "--out", folder.resolve("page")).exits(0).out())
                .contains("127.7", "RTX 4090");
    }

    @Test
    void itIsUnder58MiB() throws IOException {
        assertThat(Files.size(archive)).isLessThan(58L << 20);
    }

    @Test
    void theOfflineCommandsWriteWhatTheyWriteFromACheckout() throws IOException {
        List<Path> files;
        try (Stream<Path> peers = Files.list(Path.of("tests/fixtures/peers"))) {
            files = peers.filter(Files::isRegularFile)
                    .sorted()
                    .map(Path::toAbsolutePath)
                    .toList();
        }
        Path claim = Given.file(
                folder.resolve("claim.yaml"), "points:\n  - {max_concurrency: 1, output_throughput: [95, 96, 94]}\n");
        Path run = Path.of("tests/fixtures/format-1/vllm-load").toAbsolutePath();
        List<List<?>> commands = List.of(
                List.of("all"),
                Stream.concat(Stream.of("audit", claim), files.stream()).toList(),
                List.of("compare", run, Given.LOAD.toAbsolutePath()),
                List.of("compare", claim, claim));
        for (List<?> command : commands) {
            Path bare = folder.resolve("Größe " + commands.indexOf(command));
            Path full = folder.resolve("full " + commands.indexOf(command));
            Cli expected = Cli.run(command, "--out", full);
            assertThat(expected.exit()).as(expected.err()).isLessThan(2);
            assertThat(bare(command, "--out", bare).exits(expected.exit()).err())
                    .doesNotContain("WARNING", "Exception");
            assertThat(contents(bare)).isNotEmpty().isEqualTo(contents(full));
        }
    }

    @Test
    void doctorSaysWhatIsMissingAndTheCacheOfClassesFits() {
        // With this mode the JVM refuses to start if it cannot use its cache.
        Node doctor = bare(Map.of("JAVA_TOOL_OPTIONS", "-XX:AOTMode=on"), "doctor", "--json")
                .exits(0)
                .json();
        assertThat(launcher.resolveSibling("runtime/TokenizerMain.aot")).isNotEmptyFile();
        assertThat(doctor.get("builtin").text()).contains("missing", "archive");
        assertThat(bare("qwen-b70", "--live", "--quick").exits(3).err()).contains("--engine-cmd");
    }

    @Test
    void aServerIsMeasuredAndTheRunReopened() {
        Path tokenizer =
                Given.file(folder.resolve("tokenizer/tokenizer.json"), """
                {"added_tokens": [], "pre_tokenizer": {"type": "Whitespace"},
                 "model": {"type": "WordLevel", "unk_token": "x", "vocab": {"x": 0, "y": 1, "z": 2}}}
                """).getParent();
        Path run = folder.resolve("bench");
        List<?> server = List.of("--url", URL, "--model", "m", "--tokenizer", tokenizer, "--json");
        Node point = bare(
                        "bench",
                        server,
                        "--num-prompts",
                        3,
                        "--random-input-len",
                        9,
                        "--random-output-len",
                        5,
                        "--out",
                        run)
                .exits(0)
                .json()
                .at("/points/0");
        assertThat(point.get("completed").integer()).isEqualTo(3);
        assertThat(bare("resume", run, "--json").exits(0).json().at("/points/0").json())
                .isEqualTo(point.json());
        assertThat(bare("rerun", run, server, "--repeat", 1)
                        .json()
                        .at("/points/0/completed")
                        .integer())
                .isEqualTo(3);
    }

    @Test
    void anEngineIsLaunchedAndTheCudaProbeReachesTheDriver() throws IOException {
        Path machine = Files.createDirectory(folder.resolve("machine"));
        Path nvml = new StandIns(machine).nvml();
        Files.createSymbolicLink(machine.resolve("libcuda.so.1"), StandIns.nvidiaFile("lib/stubs/libcuda.so"));
        Cli cli = bare(
                        Map.of("REPRO_NVML_LIBRARY", nvml.toString(), "LD_LIBRARY_PATH", machine.toString()),
                        List.of("vllm-load --pattern burst_2 --seeds 1 --window 0.5 --gpus 1 --out load".split(" ")),
                        "--engine-cmd",
                        ScriptedEngine.command())
                .exits(0);
        assertThat(cli.err()).contains("CUDA_ERROR_STUB_LIBRARY");
        assertThat(Given.json(folder.resolve("load/record.json"))
                        .at("/patterns/burst_2/runs/0/mean_power_w")
                        .number())
                .isEqualTo(250);
    }

    private static Cli bare(Object... args) {
        return bare(Map.of(), args);
    }

    private static Cli bare(Map<String, String> env, Object... args) {
        List<String> command = new ArrayList<>(List.of(
                "nsenter",
                "-n",
                "-t",
                "" + island.process().pid(),
                "env",
                "-i",
                "PATH=",
                "HOME=" + folder.resolve("home")));
        env.forEach((name, value) -> command.add(name + "=" + value));
        command.add(launcher.toString());
        Stream.of(args)
                .flatMap(arg -> arg instanceof List<?> list ? list.stream() : Stream.of(arg))
                .forEach(arg -> command.add(arg.toString()));
        return Cli.of(new ProcessBuilder(command).directory(folder.toFile()));
    }

    /** Port 8000 is 1F40. */
    private static boolean listens(Path table) {
        try {
            return Files.readString(table).contains(":1F40 ");
        } catch (IOException e) {
            return false;
        }
    }

    /** Every file's name, with a checksum of the figures and tables. The others name their own folder or the time. */
    private static Map<String, String> contents(Path out) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.walk(out)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = out.relativize(file).toString();
                contents.put(name, name.matches(".*\\.(png|svg|csv|tex)") ? Sha256.of(Files.readAllBytes(file)) : "");
            }
        }
        return contents;
    }
}
