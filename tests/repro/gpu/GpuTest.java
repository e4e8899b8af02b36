package repro.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Node;
import repro.base.Programs;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedEngine;
import repro.testing.ScriptedServer;

/** The bindings, through a C library with NVML's signatures and a script that prints what xpu-smi does. */
@EnabledOnOs(OS.LINUX)
class GpuTest {
    @TempDir
    Path folder;

    @Test
    void theEnginesCardIsSampledAndItsFiguresAreRecomputed() {
        Given.file(folder.resolve("pids"), "4000000\n");
        Cli cli = load(
                nvml(), "--engine-cmd", "echo $$ >> " + folder.resolve("pids") + "; exec " + ScriptedEngine.command());
        Node record = Given.json(folder.resolve("run/record.json"));
        Node run = record.at("/patterns/burst_2/runs/0");
        assertThat(record.at("/meta/gpu").text()).isEqualTo("Card 1");
        assertThat(run.get("gpu_busy_frac").number()).isEqualTo(1);
        assertThat(run.get("mean_power_w").number()).isEqualTo(250);
        assertThat(run.get("mean_mem_used_gib").number()).isEqualTo(74);
        assertThat(record.at("/repro/runs/burst_2 seed 1/energy_j").number()
                        / run.get("wall_s").number())
                .isBetween(330.0, 470.0);
        Node card = record.at("/repro/units/0/windows/0/samples/cards/0");
        assertThat(card.get("uuid").text()).isEqualTo("GPU-1-uuid");
        assertThat(card.get("sm_clock_mhz").numbers()).containsOnly(1980);
        assertThat(card.get("memory_clock_mhz").numbers()).containsOnly(2619);
        assertThat(cli.findings()).contains("slowed by the power cap", "1 other process");
        assertThat(Repro.read(folder.resolve("run/record.json")).claims())
                .filteredOn(claim -> claim.claim().matches(".*(gpu_busy_frac|power_w|energy_j)"))
                .hasSize(6)
                .allMatch(claim -> claim.status() == Claim.Status.RECOMPUTED);
        assertThat(folder.resolve("run/figures/power.png")).exists();
    }

    @Test
    void whatNvmlDoesNotSupportIsAbsentNotZero() {
        Given.file(folder.resolve("mig"), "");
        Given.file(folder.resolve("pids"), "" + ProcessHandle.current().pid());
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            load(nvml(), "--url", server.url());
        }
        Node run = Given.json(folder.resolve("run/record.json")).at("/patterns/burst_2/runs/0");
        assertThat(run.get("mean_mem_used_gib").number()).isEqualTo(74);
        assertThat(List.of(run.get("gpu_busy_frac"), run.get("mean_power_w"))).noneMatch(Node::present);
    }

    @Test
    void aServerThatIsNotOnTheLocalCardIsNotCreditedWithIt() {
        Given.file(folder.resolve("pids"), "4000000");
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            load(nvml(), "--url", server.url());
        }
        Node record = Given.json(folder.resolve("run/record.json"));
        assertThat(record.at("/repro/setup/gpu").text()).isEqualTo("unknown");
        assertThat(record.at("/patterns/burst_2/runs/0/samples").present()).isFalse();
    }

    @Test
    void withNoDriverThereIsNoGpu() {
        Given.file(folder.resolve("no-driver"), "");
        assertThat(Cli.spawn(nvml(), "doctor").exits(0).out()).contains("none found");
        assertThat(Cli.spawn(nvml(), "doctor", "--calibrate").exits(3).err()).contains("needs an NVIDIA GPU");
    }

    private Map<String, String> nvml() {
        assumeTrue(Programs.find("cc").isPresent(), "needs a C compiler");
        Path library = folder.resolve("libnvml.so");
        Programs.run(
                        60,
                        "cc",
                        "-shared",
                        "-fPIC",
                        "-Wall",
                        "-Werror",
                        "-o",
                        library.toString(),
                        "tests/fixtures/nvml.c")
                .orFail("cc");
        return Map.of("REPRO_NVML_LIBRARY", library.toString(), "FAKE_NVML", folder.toString());
    }

    private Cli load(Map<String, String> env, String option, String engine) {
        return Cli.spawn(
                        env,
                        "vllm-load",
                        option,
                        engine,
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
}
