package repro.suite.bench.search;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.check.QueueGrowth;
import repro.result.Goodput;
import repro.result.Request;
import repro.result.Turns;

/** Follows the answers of one probe, says when it has become hopeless, and judges it at the end. */
public final class ProbeJudge {
    /**
     * A probe lasts many times a request's latency, so at a sustained rate only a small part of its requests is ever
     * open at once. With this share open, the queue is growing.
     */
    private static final double MOST_OPEN_SHARE = 0.3;

    private final double rate;
    private final double[] arrivalsS;
    private final Goodput goodput;
    private final int mostMisses;
    private final double[] endedS;
    private final double[] latenciesS;
    private int answered;
    private int misses;
    private boolean swamped;

    /** A rate of 0 stands for the requests that go one at a time, of which one must meet the limits. */
    public ProbeJudge(double rate, double[] arrivalsS, Goodput goodput, double attainment) {
        this.rate = rate;
        this.arrivalsS = arrivalsS;
        this.goodput = goodput;
        int count = arrivalsS.length;
        mostMisses = rate == 0 ? count - 1 : (int) (count * (100 - attainment) / 100 + 1e-9);
        endedS = new double[count];
        latenciesS = new double[count];
        Arrays.fill(latenciesS, Double.NaN);
    }

    /** Takes an answer, or all of a conversation, which is good if each of its turns is. Times count from the start of the probe. */
    public synchronized void add(int index, List<Request> turns) {
        answered++;
        misses += turns.stream().allMatch(rate == 0 ? goodput::met : goodput::metWithWait) ? 0 : 1;
        endedS[index] = turns.getLast().endS();
        latenciesS[index] = Turns.seconds(turns);
    }

    /** Whether the probe has failed already, whatever becomes of its other requests. */
    public synchronized boolean hopeless(double nowS) {
        int found = Arrays.binarySearch(arrivalsS, nowS);
        int arrived = found < 0 ? -found - 1 : found;
        swamped |= rate > 0
                && arrived - answered > Math.max(QueueGrowth.FEWEST_REQUESTS, MOST_OPEN_SHARE * arrivalsS.length);
        return swamped || misses > mostMisses;
    }

    /**
     * The verdict, once every request that was sent has ended. Requests are sent in order, so these are the first.
     *
     * @param provenRate the most requests a second that the server has finished in an earlier probe
     */
    public synchronized Probe verdict(double provenRate) {
        boolean growing = swamped
                || (rate > 0
                        && QueueGrowth.of(rate, Arrays.copyOf(arrivalsS, answered), Arrays.copyOf(endedS, answered))
                                .growing(provenRate));
        long completed =
                IntStream.range(0, answered).filter(i -> latenciesS[i] > 0).count();
        return new Probe(
                rate,
                growing
                        ? Probe.Ending.QUEUE_GREW
                        : misses > mostMisses ? Probe.Ending.LIMITS_MISSED : Probe.Ending.SUSTAINED,
                answered,
                answered - misses,
                completed == 0 ? 0 : Stats.median(latenciesS),
                completed == 0 ? 0 : completed / Stats.max(endedS));
    }
}
