package repro.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Child;
import repro.base.Programs;
import repro.result.Samples;
import repro.result.Signal;
import repro.testing.Given;

/** Intel's and AMD's cards, through stand-ins that take the options and print the output of real releases. */
@EnabledOnOs(OS.LINUX)
class VendorToolsTest {
    @TempDir
    Path folder;

    private StandIns machine;

    @BeforeEach
    void setUp() {
        machine = new StandIns(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.3.7", "2.0.0"})
    void powerIsSummedOverTheCardsInTheEnginesOwnMask(String release) throws Exception {
        Telemetry arc = XpuSmi.load(Optional.of(machine.tool("xpu-smi", release)));
        ProcessBuilder builder = new ProcessBuilder("sleep", "30");
        builder.environment().put("ZE_AFFINITY_MASK", "2,3.0");
        try (Child engine = Child.start(builder)) {
            Tenancy tenancy = new CardFinder(arc, GpuChoice.NONE, false)
                    .find(Set.of(engine.process().pid()), true);
            assertThat(tenancy.doubt()).isEmpty();
            assertThat(Card.describe(tenancy.cards())).isEqualTo("2 x Intel(R) Graphics [0xe223]");
            Samples samples = StandIns.sample(arc, tenancy);
            assertThat(samples.total(Signal.POWER_W)).containsOnly(250);
            assertThat(samples.total(Signal.MEMORY_GIB)).containsOnly(4);
            assertThat(samples.busyFraction()).isEqualTo(1);
        }
    }

    @Test
    void withNoMaskAllCardsAreSampledAndTheUserIsTold() throws Exception {
        Telemetry arc = XpuSmi.load(Optional.of(machine.tool("xpu-smi", "2.0.0")));
        Tenancy tenancy = new CardFinder(arc, GpuChoice.NONE, true)
                .find(Set.of(ProcessHandle.current().pid()), true);
        assertThat(tenancy.cards()).hasSize(4);
        assertThat(tenancy.doubt().orElseThrow()).contains("cover them all", "--gpus");
    }

    @Test
    void thePublishersOwnCardIsRecognised() {
        String pattern = Given.json(Path.of("data/qwen-b70/setup.json"))
                .get("gpu_pattern")
                .text();
        assertThat(List.of("Intel(R) Graphics [0xe223]", "Intel(R) Arc(TM) Pro B70 Graphics"))
                .allMatch(name -> name.matches(pattern));
        assertThat("Intel(R) Graphics [0xe211]").doesNotMatch(pattern);
    }

    @Test
    void anXpuSmiThatGivesNothingIsQuoted() throws Exception {
        Path program = machine.tool("xpu-smi", "2.0.0");
        assertThat(Programs.run(30, program.toString(), "dump", "-d", "0,1", "-m", "0,1,18", "-i", "1")
                        .err())
                .contains("not expected: -m");
        Telemetry arc = XpuSmi.load(Optional.of(program));
        machine.set("not-root", "");
        assertThat(GpuChoice.NONE.trial(arc).orElseThrow()).contains("gives no utilisation.", "root");
        machine.set("broken", "");
        assertThat(GpuChoice.NONE.trial(arc).orElseThrow())
                .contains("no utilisation or power", "Level Zero Initialization Error");
    }

    @ParameterizedTest
    @ValueSource(strings = {"6", "7"})
    void amdCardsGiveTheirNamePowerAndUtilisation(String release) throws Exception {
        Telemetry amd = AmdSmi.load(Optional.of(machine.tool("amd-smi", release)));
        assertThat(amd.device()).isEqualTo("rocm");
        assertThat(Card.describe(amd.cards())).isEqualTo("2 x AMD Instinct MI300X");
        GpuChoice second = new GpuChoice(List.of("a1ff74a1-0000-1000-8000-000000000000"), null);
        Samples samples = StandIns.sample(amd, Tenancy.of(second.named(amd), Set.of()));
        assertThat(samples.total(Signal.POWER_W)).containsOnly(510);
        assertThat(samples.total(Signal.UTILISATION_PCT)).containsOnly(42);
        assertThat(samples.total(Signal.MEMORY_GIB)).containsOnly(4);
        assertThat(amd.visible(
                        Map.of("ROCR_VISIBLE_DEVICES", "1", "HIP_VISIBLE_DEVICES", "0", "CUDA_VISIBLE_DEVICES", "5")))
                .isEqualTo(second.named(amd));
        machine.set("guest", "");
        assertThat(second.trial(amd).orElseThrow()).contains("MI300X gives no utilisation or power");
        machine.set("broken", "");
        assertThatThrownBy(() -> AmdSmi.load(Optional.of(folder.resolve("amd-smi"))))
                .hasMessageContainingAll("amdgpu not found", "/dev/kfd");
    }

    @Test
    void theBusShowsCardsButNotBuiltInGraphics() {
        machine.onBus("0000:00:02.0", "0x8086", "0x46a6", "0x030000");
        machine.onBus("0000:03:00.0", "0x8086", "0xe223", "0x030000");
        machine.onBus("0000:04:00.0", "0x1002", "0x15bf", "0x030000");
        machine.set("sys/bus/pci/devices/0000:04:00.0/mem_info_vram_total", "536870912\n");
        machine.onBus("0000:05:00.0", "0x1002", "0x744c", "0x030000");
        machine.set("sys/bus/pci/devices/0000:05:00.0/mem_info_vram_total", "25753026560\n");
        machine.onBus("0000:06:00.0", "0x1002", "0x74a1", "0x120000");
        // An NVSwitch is NVIDIA's, but no GPU.
        machine.onBus("0000:07:00.0", "0x10de", "0x22a3", "0x068000");
        PciBus bus = new PciBus(folder);
        assertThat(bus.cards("xpu")).extracting(Card::name).containsExactly("Intel(R) Graphics [0xe223]");
        assertThat(bus.cards("rocm")).extracting(Card::name).containsExactly("AMD GPU [0x744c]", "AMD GPU [0x74a1]");
        assertThat(bus.cards("cuda")).isEmpty();
        List.of("nvidia3", "nvidiactl").forEach(name -> machine.set("dev/" + name, ""));
        assertThat(bus.cards("cuda")).hasSize(1);
    }
}
