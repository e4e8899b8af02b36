package repro.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.analysis.Claim;
import repro.base.Node;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedEngine;
import repro.testing.ScriptedServer;

/** Whole runs on pretend GPU machines. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class GpuTest {
    @TempDir
    Path folder;

    private StandIns machine;

    @BeforeEach
    void setUp() {
        machine = new StandIns(folder);
    }

    @Test
    void theEnginesCardIsSampledAndItsFiguresAreRecomputed() throws IOException {
        machine.nvml();
        machine.set("pids", "4000000\n");
        Cli cli = machine.load(
                stubDriver(),
                "--engine-cmd",
                "echo $$ >> " + folder.resolve("pids") + "; exec " + ScriptedEngine.command());
        assertThat(cli.err()).contains("was not measured", "CUDA_ERROR_STUB_LIBRARY");
        Node record = machine.record();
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
    void namedCardsAreSampledForARunningServerAndWhatIsMissingIsReported() {
        machine.tool("xpu-smi", "1.3.7");
        machine.set("not-root", "");
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            Cli cli = machine.load(Map.of(), "--url", server.url(), "--gpus", "0,1");
            assertThat(cli.err()).contains("gives no utilisation");
            assertThat(cli.findings()).contains("gives no utilisation", "sudo");
        }
        assertThat(machine.record().at("/repro/setup/gpu").text()).isEqualTo("2 x Intel(R) Graphics [0xe223]");
        Node run = machine.record().at("/patterns/burst_2/runs/0");
        assertThat(run.get("mean_power_w").number()).isEqualTo(210);
        assertThat(run.get("gpu_busy_frac").present()).isFalse();
    }

    @Test
    void aCardWithoutItsToolIsAWarningInTheReport() {
        machine.onBus("0000:03:00.0", "0x8086", "0xe223", "0x030000");
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            machine.load(Map.of(), "--url", server.url());
        }
        assertThat(Given.text(folder.resolve("run/report.md")))
                .contains("cannot be sampled: xpu-smi is not on the PATH");
        assertThat(machine.record().at("/repro/setup/gpu").text()).isEqualTo("unknown");
    }

    @Test
    void aCalibrationThatFailsStillSavesWhatItRead() throws IOException {
        machine.nvml();
        Cli cli = machine.repro(stubDriver(), "doctor", "--calibrate", "--out", folder.resolve("card"));
        assertThat(cli.exits(3).err()).contains("CUDA_ERROR_STUB_LIBRARY");
        Node recording = Given.json(folder.resolve("card/calibration.json"));
        assertThat(recording.get("driver").text()).isEqualTo("580.1");
        assertThat(recording.at("/samples/cards/1/power_w").numbers()).containsOnly(250);
    }

    /** NVIDIA's stub of the CUDA driver. JCuda links against it as against the real one, and its cuInit then refuses. */
    private Map<String, String> stubDriver() throws IOException {
        Files.createSymbolicLink(folder.resolve("libcuda.so.1"), StandIns.nvidiaFile("lib/stubs/libcuda.so"));
        return Map.of("LD_LIBRARY_PATH", folder.toString());
    }
}
