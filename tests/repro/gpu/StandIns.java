package repro.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import repro.base.Disk;
import repro.base.Node;
import repro.base.Programs;
import repro.result.Samples;
import repro.testing.Cli;
import repro.testing.Given;

/** A pretend GPU machine in a folder: the vendors' tools, and what Linux shows of the cards. */
public record StandIns(Path folder) {
    /** One of NVIDIA's own files, which .ci/run installs. Without it the test is skipped. */
    public static Path nvidiaFile(String name) {
        Path file = Disk.cache().resolve("ci-nvidia/targets/x86_64-linux").resolve(name);
        assumeTrue(Files.exists(file), "needs NVIDIA's " + name + ", which .ci/run installs");
        return file;
    }

    /** Builds the NVML of tests/fixtures/nvml.c. */
    public Path nvml() {
        Path include = nvidiaFile("include/nvml.h").getParent();
        assumeTrue(Programs.find("cc").isPresent(), "needs a C compiler");
        Path library = folder.resolve("libnvml.so");
        Programs.run(
                        60,
                        "cc",
                        "-shared",
                        "-fPIC",
                        "-Wall",
                        "-Werror",
                        "-Wmissing-prototypes",
                        "-I" + include,
                        "-DSETTINGS=\"" + folder + "\"",
                        "-o",
                        library.toString(),
                        "tests/fixtures/nvml.c")
                .orFail("cc");
        return library;
    }

    /** Installs "xpu-smi" or "amd-smi", as one of its releases. */
    Path tool(String name, String release) {
        set("release", release + "\n");
        Path program = Given.file(folder.resolve(name), Given.text(Path.of("tests/fixtures", name + ".sh")));
        assertThat(program.toFile().setExecutable(true)).isTrue();
        return program;
    }

    void onBus(String slot, String vendor, String device, String kind) {
        Map.of("vendor", vendor, "device", device, "class", kind)
                .forEach((name, value) -> set("sys/bus/pci/devices/" + slot + "/" + name, value + "\n"));
    }

    void set(String name, String text) {
        Given.file(folder.resolve(name), text);
    }

    /** Runs repro on this machine. */
    Cli repro(Map<String, String> more, Object... args) {
        Map<String, String> env = new HashMap<>(Map.of(
                "REPRO_NVML_LIBRARY", folder.resolve("libnvml.so").toString(),
                "REPRO_HARDWARE_ROOT", folder.toString(),
                "PATH", folder + ":" + System.getenv("PATH")));
        env.putAll(more);
        return Cli.spawn(env, args);
    }

    /** A short load run, whose folder is "run". */
    Cli load(Map<String, String> env, String... engine) {
        return repro(
                        env,
                        "vllm-load",
                        List.of(engine),
                        "--pattern",
                        "burst_2",
                        "--seeds",
                        "1",
                        "--window",
                        "1.5",
                        "--json",
                        "--out",
                        folder.resolve("run"))
                .exits(0);
    }

    Node record() {
        return Given.json(folder.resolve("run/record.json"));
    }

    /** The first and last samples of these cards. */
    static Samples sample(Telemetry telemetry, Tenancy tenancy) {
        return Samples.of(new Node("samples", "", new Sampler(telemetry, tenancy).stop()));
    }
}
