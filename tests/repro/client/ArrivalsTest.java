package repro.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.base.Failure;
import repro.base.Programs;
import repro.base.Source;

class ArrivalsTest {
    @ParameterizedTest
    @CsvSource({"1.0,300,304,290,296", "0.2,300,64,46,53", "0.05,600,38,26,29"})
    void theRecordsCountsFollowFromItsSeeds(double rate, double windowS, long first, long second, long third) {
        assertThat(LongStream.of(1, 2, 3)
                        .map(seed -> Arrivals.poisson(seed, rate, windowS).count()))
                .containsExactly(first, second, third);
    }

    @ParameterizedTest
    @ValueSource(doubles = {-1, Double.NaN, Double.POSITIVE_INFINITY})
    void aRateThatNeverReachesTheWindowsEndIsRefused(double rate) {
        assertThatThrownBy(() -> Arrivals.poisson(1, rate, 300)).isInstanceOf(Failure.class);
    }

    @Test
    void anInterruptEndsAHugeSchedule() {
        assertThatThrownBy(() -> Arrivals.poisson(1, 1e9, 300)
                        .limit(1000)
                        .forEach(_ -> Thread.currentThread().interrupt()))
                .hasMessage("interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, -5, 2_147_483_648L, 4_294_967_296L, Long.MAX_VALUE, Long.MIN_VALUE})
    void anySeedEqualsCPython(long seed) {
        assumeTrue(Programs.find("python3").isPresent(), "needs python3");
        String script = "import random,itertools as i; r=random.Random(" + seed
                + "); print(list(i.accumulate(r.expovariate(3.7) for _ in range(700))))";
        double[] expected = Source.of(
                        "python", Programs.run(30, "python3", "-c", script).out())
                .json()
                .numbers();
        assertThat(Arrivals.poisson(seed, 3.7, 1e9).limit(700).toArray()).containsExactly(expected, within(1e-10));
    }
}
