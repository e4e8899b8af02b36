package repro.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.analysis.Stats;

/** The estimate of a run's length, against a steady server that is worked out on paper. */
class HeadwayTest {
    private static final int REQUESTS = 400;

    /** Answers take from 0.5 to 1.5 s, so a server with 8 slots can take 8 a second. */
    @ParameterizedTest
    @CsvSource({"1, Infinity", "8, Infinity", "32, Infinity", "8, 0.5", "8, 6", "8, 12", "8, 40", "1000, 20"})
    void afterATenthOfARunTheTimeLeftIsKnownWithinAHalf(int slots, double rate) {
        Random random = new Random(1);
        double[] dueS = new double[REQUESTS];
        double[] beganS = new double[REQUESTS];
        double[] endedS = new double[REQUESTS];
        PriorityQueue<Double> freeS = new PriorityQueue<>(Collections.nCopies(slots, 0.0));
        for (int i = 0; i < REQUESTS; i++) {
            dueS[i] = i == 0 ? 0 : dueS[i - 1] + random.nextExponential() / rate;
            beganS[i] = Math.max(dueS[i], freeS.remove());
            endedS[i] = beganS[i] + 0.5 + random.nextDouble();
            freeS.add(endedS[i]);
        }
        double lengthS = Stats.max(endedS);
        // Near the end, the time left is that of a few answers, which nobody knows beforehand.
        for (int tenths = 1; tenths <= 7; tenths++) {
            double nowS = lengthS * tenths / 10;
            int[] ended =
                    IntStream.range(0, REQUESTS).filter(i -> endedS[i] <= nowS).toArray();
            double usualS = IntStream.of(ended)
                    .mapToDouble(i -> endedS[i] - beganS[i])
                    .average()
                    .orElseThrow();
            double open = IntStream.range(0, REQUESTS)
                    .filter(i -> beganS[i] < nowS && endedS[i] > nowS)
                    .mapToDouble(i -> Math.min(1, (nowS - beganS[i]) / usualS))
                    .sum();
            double quickestS = IntStream.of(ended)
                    .mapToDouble(i -> endedS[i] - dueS[i])
                    .min()
                    .orElseThrow();
            double leftS = new Headway(nowS, ended.length, ended.length + open, quickestS).lengthS(0, dueS) - nowS;
            assertThat(leftS / (lengthS - nowS)).as("after %d tenths", tenths).isBetween(1 / 1.5, 1.5);
        }
    }

    @Test
    void nothingIsEstimatedBeforeARequestHasEnded() {
        assertThat(Headway.NONE.lengthS(0, new double[] {0})).isNaN();
    }
}
