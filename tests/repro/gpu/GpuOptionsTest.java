package repro.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Source;
import repro.testing.Cli;
import tech.tablesaw.api.Table;

/** What a user is told about the cards before a run, and which flags the engine gets. */
@EnabledOnOs(OS.LINUX)
class GpuOptionsTest {
    @TempDir
    Path folder;

    private StandIns machine;

    @BeforeEach
    void setUp() {
        machine = new StandIns(folder);
    }

    @Test
    void aCardWithoutItsToolIsAWarningAndGetsNoCpuFlags() {
        machine.onBus("0000:06:00.0", "0x1002", "0x74a1", "0x120000");
        assertThat(machine.repro(Map.of(), "vllm-load", "--engine", "vllm", "--dry-run")
                        .exits(0)
                        .out())
                .contains("Qwen/Qwen2.5-1.5B-Instruct", "AMD GPU [0x74a1] cannot be sampled", "amd-smi-lib")
                .doesNotContain("float32", "--enforce-eager");
    }

    @Test
    void aDriverThatRefusesUsStillMeansACard() {
        machine.nvml();
        machine.set("init", "18");
        Node doctor = machine.repro(Map.of(), "doctor", "--json").exits(0).json();
        assertThat(doctor.get("device").text()).isEqualTo("cuda");
        assertThat(doctor.get("warning").text()).contains("differ in version", "Restart");
        machine.set("init", "9");
        assertThat(machine.repro(Map.of(), "doctor").exits(0).out())
                .contains("none found")
                .doesNotContain("warning");
    }

    @Test
    void aSliceThatSlurmNamesIsAGpuEvenIfNvmlHidesIt() {
        machine.nvml();
        assertThat(machine.repro(
                                Map.of("CUDA_VISIBLE_DEVICES", "MIG-5c89852c"),
                                "vllm-load",
                                "--engine",
                                "vllm",
                                "--dry-run")
                        .exits(0)
                        .out())
                .contains("NVIDIA MIG slice on this machine", "Qwen/Qwen2.5-1.5B-Instruct", "Use a whole GPU");
    }

    @Test
    void deviceChoosesTheRecipe() {
        assertThat(plan("--device", "xpu").exits(0).out())
                .contains("ZE_AFFINITY_MASK=0,1", "Qwen3.6-27B")
                .doesNotContain("float32");
        assertThat(plan("--device", "rocm").exits(0).out())
                .contains("Qwen3.6-27B")
                .doesNotContain("float32", "ZE_AFFINITY_MASK");
        assertThat(plan("--device", "cpu").exits(0).out()).contains("float32", "SmolLM2");
    }

    @Test
    void mistakesAreRefusedInOneLine() {
        plan("--device", "tpu").refuses("choose from cuda, rocm, xpu and cpu");
        plan("--device", "cpu", "--gpus", "0").refuses("does not go with --gpus");
        plan("--gpus", "99").refuses("--gpus names '99'");
        Cli.run("qwen-b70", "--engine", "builtin", "--gpus", "0").refuses("runs on the CPU");
    }

    @Test
    void aCalibrationIsComputedFromItsRecordingAlone() {
        Node recording = Source.of("calibration.json", """
                {"clock_at_epoch_s": -50,
                 "cycles": [{"uuid": "b", "busy_ms": 100, "idle_ms": 900, "stretches": 1, "busy_s": 0.1, "start_epoch_s": 50, "end_epoch_s": 51}],
                 "samples": {"t": [0.1, 0.3, 0.5, 0.7, 0.9, 1.5], "cards": [
                   {"uuid": "a", "utilisation_pct": [1, 1, 1, 1, 1, 1]}, {"uuid": "b", "utilisation_pct": [9, 0, 0, 0, 0, 100]}]}}
                """).json();
        Table table = new Calibration(recording).table();
        assertThat(table.doubleColumn("nvml_busy").get(0)).isEqualTo(0.2);
        assertThat(table.doubleColumn("gained_ms_a_stretch").get(0)).isCloseTo(100, within(1e-9));
    }

    /** JCuda has no library for Arm, as on a GH200. */
    @Test
    void onArmTheProbeIsLeftOutAndNothingFails() {
        List<String> command =
                Programs.java(Programs.classPath(), Prepare.class.getName(), List.of("-XX:TieredStopAtLevel=1"));
        assertThat(Cli.of(new ProcessBuilder(command)).exits(0).err()).contains("was not measured", "aarch64");
    }

    static final class Prepare {
        public static void main(String[] args) {
            System.setProperty("os.arch", "aarch64");
            Cuda.prepare();
        }
    }

    private static Cli plan(String... options) {
        return Cli.run("qwen-b70", "--engine", "vllm", "--dry-run", List.of(options));
    }
}
