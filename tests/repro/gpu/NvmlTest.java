package repro.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.result.Samples;
import repro.result.Signal;
import repro.testing.Given;

/** The binding to NVML, and the search for an engine's cards, against a library built from NVIDIA's header. */
@EnabledOnOs(OS.LINUX)
class NvmlTest {
    @TempDir
    Path folder;

    private StandIns machine;

    @BeforeEach
    void setUp() {
        machine = new StandIns(folder);
    }

    @Test
    void everySignalIsReadFromItsPlaceInNvidiasStructures() throws Exception {
        Telemetry nvml = nvml();
        assertThat(nvml.cards())
                .containsExactly(new Card(0, "GPU-0-uuid", "Card 0"), new Card(1, "GPU-1-uuid", "Card 1"));
        assertThat(nvml.driver()).isEqualTo("580.1");
        assertThat(nvml.read().latest(nvml.cards().get(1)))
                .containsAllEntriesOf(Map.of(
                        Signal.UTILISATION_PCT, 80.0,
                        Signal.POWER_W, 250.0,
                        Signal.MEMORY_GIB, 74.0,
                        Signal.SM_CLOCK_MHZ, 1980.0,
                        Signal.MEMORY_CLOCK_MHZ, 2619.0));
        assertThat(GpuChoice.NONE.trial(nvml)).isEmpty();
    }

    @Test
    void nvidiasOwnStubLibraryHasEveryFunctionThatWeCall() throws IOException {
        Path stub = StandIns.nvidiaFile("lib/stubs/libnvidia-ml.so");
        String exported = new String(Files.readAllBytes(stub), StandardCharsets.ISO_8859_1);
        assertThat(Pattern.compile("\"(nvml\\w+)\"")
                        .matcher(Given.text(Path.of("repro/gpu/Nvml.java")))
                        .results())
                .hasSizeGreaterThan(12)
                .allMatch(name -> exported.contains("\0" + name.group(1) + "\0"));
    }

    @Test
    void theEnginesProcessesShowItsCardAndOthersAreForeign() throws Exception {
        machine.set("pids", "900");
        Telemetry nvml = nvml();
        CardFinder finder = new CardFinder(nvml, GpuChoice.NONE, true);
        machine.set("pids", "900 12");
        Tenancy tenancy = finder.find(Set.of(11L, 12L), true);
        assertThat(tenancy.cards()).extracting(Card::index).containsExactly(1);
        assertThat(StandIns.sample(nvml, tenancy).foreignProcesses()).isEqualTo(1);
    }

    @Test
    void inAContainerTheHostsIdsThatCameWithTheEngineAreItsOwn() throws Exception {
        // The host's process 12 is not the container's.
        machine.set("pids", "12");
        Telemetry nvml = nvml();
        CardFinder finder = new CardFinder(nvml, GpuChoice.NONE, true);
        machine.set("pids", "12 4000001");
        Tenancy tenancy = finder.find(Set.of(11L, 12L), true);
        assertThat(tenancy.pids()).containsExactly(4000001L);
        assertThat(tenancy.cards()).extracting(Card::index).containsExactly(1);
    }

    @Test
    void inAContainerThatListsNoProcessTheMemoryShowsTheCard() throws Exception {
        machine.set("empty", "");
        CardFinder finder = new CardFinder(nvml(), GpuChoice.NONE, true);
        Tenancy unseen = finder.find(Set.of(11L), true);
        assertThat(unseen.cards()).isEmpty();
        assertThat(unseen.doubt().orElseThrow()).contains("Card 0 + Card 1", "--gpus");
        Files.delete(folder.resolve("empty"));
        assertThat(finder.find(Set.of(11L), true))
                .isEqualTo(Tenancy.of(List.of(new Card(1, "GPU-1-uuid", "Card 1")), Set.of()));
    }

    @Test
    void aRunningServerGetsOnlyTheCardsThatItIsSeenOnOrThatAreNamed() throws Exception {
        machine.set("pids", "4000000");
        Telemetry nvml = nvml();
        CardFinder unaided = new CardFinder(nvml, GpuChoice.NONE, false);
        assertThat(unaided.find(Set.of(), false)).isEqualTo(Tenancy.NONE);
        assertThat(unaided.find(Set.of(11L), true).cards()).isEmpty();
        assertThat(unaided.find(Set.of(), true).doubt().orElseThrow()).contains("--gpus");
        for (String name : List.of("1", "GPU-1-uuid", "gpu-1")) {
            Tenancy named = new CardFinder(nvml, new GpuChoice(List.of(name), null), false).find(Set.of(), false);
            assertThat(named.cards()).extracting(Card::index).containsExactly(1);
            // Process 4000000 may well be the server.
            assertThat(StandIns.sample(nvml, named).foreignProcesses()).isZero();
        }
        assertThatThrownBy(() -> new GpuChoice(List.of("2"), null).named(nvml))
                .hasMessageContainingAll("'2'", "1: Card 1 (GPU-1-uuid)");
    }

    @Test
    void onWindowsTheDesktopDoesNotCountAsSharing() throws Exception {
        machine.set("wddm", "");
        machine.set("pids", "700 701 12");
        Telemetry nvml = nvml();
        Tenancy tenancy = new CardFinder(nvml, GpuChoice.NONE, false).find(Set.of(12L), true);
        assertThat(tenancy.cards()).hasSize(1);
        assertThat(StandIns.sample(nvml, tenancy).foreignProcesses()).isZero();
    }

    @Test
    void aMigSliceIsACardWithMemoryButNoPowerOfItsOwn() throws Exception {
        machine.set("mig", "");
        machine.set("pids", "12");
        Telemetry nvml = nvml();
        Card slice = new Card(1, "MIG-2-uuid", "Card 1 MIG 1g.10gb");
        assertThat(nvml.visible(Map.of("CUDA_VISIBLE_DEVICES", "MIG-2-uuid"))).containsExactly(slice);
        assertThat(nvml.visible(Map.of("CUDA_VISIBLE_DEVICES", "GPU-1-uuid"))).contains(slice);
        assertThat(nvml.visible(Map.of("CUDA_VISIBLE_DEVICES", ""))).isEmpty();
        Tenancy tenancy = new CardFinder(nvml, GpuChoice.NONE, false).find(Set.of(12L), true);
        assertThat(tenancy.cards()).containsExactly(slice);
        Samples samples = StandIns.sample(nvml, tenancy);
        assertThat(samples.total(Signal.MEMORY_GIB)).containsOnly(9);
        assertThat(samples.total(Signal.POWER_W)[0]).isNaN();
        assertThat(samples.busyFraction()).isNaN();
        assertThat(new GpuChoice(List.of("MIG-2"), null).trial(nvml).orElseThrow())
                .contains("gives no utilisation or power", "Use a whole GPU");
    }

    private Telemetry nvml() throws Discovery.Unavailable {
        return Nvml.load(machine.nvml().toString());
    }
}
