package repro.check;

import java.util.Arrays;
import java.util.stream.IntStream;
import repro.analysis.Stats;

/**
 * Tells a queue that grows from one that only comes and goes. Two signs must agree, because either alone is often
 * chance: the server finishes requests more slowly than they are offered, and the last requests take longer than
 * earlier ones. The thresholds were chosen on simulated servers, as in {@code RateSearchTest}.
 *
 * @param servedRate requests finished a second, from the end of the first quarter of the arrivals to the last arrival
 * @param riseS how much longer the last requests took than the quickest stretch of earlier ones
 * @param spanS the time from the start to the last arrival
 */
public record QueueGrowth(double offeredRate, double servedRate, double riseS, double spanS) {
    /** Fewer requests than this show no trend. */
    public static final int FEWEST_REQUESTS = 16;

    private static final double KEEPING_UP = 0.97;
    private static final double RISE_SHARE = 0.02;
    private static final double WELL_BELOW = 0.95;
    private static final int PARTS = 8;

    /** Each request's arrival and its end, in seconds from the start and in the order of arrival. */
    public static QueueGrowth of(double offeredRate, double[] arrivedS, double[] endedS) {
        int count = arrivedS.length;
        if (count < FEWEST_REQUESTS) {
            return new QueueGrowth(offeredRate, Double.NaN, Double.NaN, Double.NaN);
        }
        double spanS = arrivedS[count - 1];
        // A server fills up during the first quarter, and it drains after the last arrival. Neither is a steady state.
        double fromS = spanS / 4;
        long served = Arrays.stream(endedS).filter(t -> t > fromS && t <= spanS).count();
        double[] takenS = IntStream.range(0, PARTS)
                .mapToDouble(part -> IntStream.range(part * count / PARTS, (part + 1) * count / PARTS)
                        .mapToDouble(i -> endedS[i] - arrivedS[i])
                        .average()
                        .orElseThrow())
                .toArray();
        double riseS = Stats.max(Arrays.copyOfRange(takenS, PARTS - 2, PARTS))
                - Stats.min(Arrays.copyOfRange(takenS, 1, PARTS / 2 + 1));
        return new QueueGrowth(offeredRate, served / (spanS - fromS), riseS, spanS);
    }

    /**
     * Whether the queue grew.
     *
     * @param provenRate the most requests a second that the same server has finished in another run. Well below that, a
     *     queue at the end comes from a burst of arrivals and would drain again
     */
    public boolean growing(double provenRate) {
        return offeredRate > WELL_BELOW * provenRate
                && servedRate < KEEPING_UP * offeredRate
                && riseS > RISE_SHARE * spanS;
    }
}
