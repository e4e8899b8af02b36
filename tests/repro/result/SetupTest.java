package repro.result;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.verdict.Criteria;
import repro.verdict.Difference;
import repro.verdict.SetupDifferences;

/** A set-up's typed parts, and the flat facts by which files hold it. */
class SetupTest {
    @ParameterizedTest
    @CsvSource({
        "H100, H100, 1",
        "8xH100, H100, 8",
        "2 x Intel Arc Pro B70, Intel Arc Pro B70, 2",
        "RTX 4090 x2, RTX 4090, 2",
        "Radeon RX 7900 XTX, Radeon RX 7900 XTX, 1",
        "0x56a0, 0x56a0, 1",
        "Card | 80GB, Card | 80GB, 1"
    })
    void aGpuHasANameAndACount(String written, String device, int count) {
        Setup setup = Setup.UNKNOWN.stated(Setup.GPU, written);
        assertThat(setup.hardware().device()).isEqualTo(new Fact(device, Fact.Basis.STATED));
        assertThat(setup.hardware().devices()).isEqualTo(count);
        assertThat(Setup.of(setup.facts())).isEqualTo(setup);
    }

    @Test
    void eachFactKeepsItsBasis() {
        Setup setup = Setup.UNKNOWN
                .with(Setup.ENGINE, "llama.cpp b6100", Fact.Basis.INFERRED)
                .stated(Setup.PRECISION, "Q4_K_M")
                .stated("tag", "night");
        assertThat(setup.engine())
                .isEqualTo(new EngineBuild(new Fact("llama.cpp", Fact.Basis.INFERRED), "b6100", Fact.UNKNOWN));
        assertThat(setup.model().precision().value()).isEqualTo("Q4_K_M");
        assertThat(setup.labels()).containsOnlyKeys("tag");
        assertThat(setup.facts())
                .containsOnlyKeys("engine", "precision", "tag")
                .containsEntry("engine", new Fact("llama.cpp b6100", Fact.Basis.INFERRED));
    }

    @ParameterizedTest
    @CsvSource({"2 x Arc B70 | 32GB, SAME", "Arc B70, DIFFERS", "2 x Arc B70 + Arc A380, DIFFERS"})
    void aRecordsPatternIsHeldAgainstTheDeviceAndItsCount(String gpu, Difference.Status status) {
        assertThat(SetupDifferences.of(
                                Setup.UNKNOWN.stated(Setup.GPU, "2 x Intel Arc Pro B70"),
                                Setup.UNKNOWN.stated(Setup.GPU, gpu),
                                Criteria.DEFAULT.withGpuPattern(".*B70.*"))
                        .getFirst()
                        .status())
                .isEqualTo(status);
    }
}
