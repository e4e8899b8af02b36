package repro.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Quantity.Observation;

class EquivalenceTest {
    private static final double DEFAULT = Equivalence.DEFAULT_MARGIN;

    @Test
    void theIntervalIsWelchsOnTheLogarithms() {
        Ratio ratio = Equivalence.test(runs(99, 100, 101), runs(99, 100, 101), DEFAULT);
        // t with 4 degrees of freedom is 2.776; each side's deviation is 1%; drift adds 60% to the variance.
        assertThat(Math.log(ratio.high())).isCloseTo(2.776 * 0.01 * Math.sqrt(1.6 * 2 / 3), within(1e-4));
        assertThat(ratio.verdict()).isEqualTo(Verdict.REPRODUCED);
    }

    @Test
    void aFailureSaysWhichWay() {
        assertThat(Equivalence.test(runs(99, 100, 101), runs(79, 80, 81), DEFAULT)
                        .reason())
                .startsWith("slower");
        assertThat(Equivalence.test(runs(99, 100, 101), runs(129, 130, 131), DEFAULT)
                        .reason())
                .startsWith("faster");
    }

    @Test
    void anInconclusiveOneSaysWhatWouldSettleIt() {
        assertThat(Equivalence.test(runs(99.5, 100, 100.5), runs(96, 100, 104), DEFAULT)
                        .reason())
                .matches(".*about \\d+ more repeats? would settle it");
        assertThat(Equivalence.test(runs(99.5, 100, 100.5), runs(94.5, 95, 95.5), DEFAULT)
                        .reason())
                .contains("no practical number");
    }

    @Test
    void requestsWithinARunAreNoRepeats() {
        Quantity oneRun = Quantity.of(
                "rate",
                "",
                Faster.HIGHER,
                IntStream.range(0, 1000)
                        .mapToObj(i -> new Observation("run", "prompt " + i, 100))
                        .toList());
        assertThat(Equivalence.test(oneRun, oneRun, DEFAULT).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    @Test
    void theMarginWidensWithThePublishedNoiseButNotWithoutBound() {
        Quantity sharp = runs(99.9, 100, 100.1).asHeadline(Optional.empty());
        Quantity noisy = runs(97, 100, 103).asHeadline(Optional.empty());
        assertThat(Equivalence.defaultMargin(sharp, List.of(sharp))).isEqualTo(0.05);
        assertThat(Equivalence.defaultMargin(noisy, List.of(noisy))).isEqualTo(0.20);
        assertThat(Equivalence.defaultMargin(noisy, List.of(noisy, sharp))).isEqualTo(0.33);
    }

    @Test
    void oneFailedHeadlineDecidesAndAllMustPass() {
        assertThat(Verdict.ofHeadlines(List.of(Verdict.REPRODUCED, Verdict.INCONCLUSIVE, Verdict.NOT_REPRODUCED)))
                .isEqualTo(Verdict.NOT_REPRODUCED);
        assertThat(Verdict.ofHeadlines(List.of(Verdict.REPRODUCED, Verdict.INCONCLUSIVE)))
                .isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(Verdict.ofHeadlines(List.of())).isEqualTo(Verdict.INCONCLUSIVE);
    }

    private static Quantity runs(double... values) {
        return Quantity.of(
                "rate",
                "",
                Faster.HIGHER,
                IntStream.range(0, values.length)
                        .mapToObj(i -> new Observation("" + i, "", values[i]))
                        .toList());
    }
}
