package repro.client;

import java.util.Collection;
import repro.base.Clock;

/**
 * How far some traffic had got at one moment.
 *
 * @param ended how many requests were over
 * @param worth those, and each open one by the share of a usual answer's bytes that it had
 * @param quickestS the shortest time that one of them took
 */
public record Headway(double atS, int ended, double worth, double quickestS) {
    static final Headway NONE = new Headway(Double.NaN, 0, 0, Double.POSITIVE_INFINITY);

    /**
     * When the last of the requests will have ended, counted like their times from {@code startS}; NaN until one has.
     * The work is some way behind its schedule. Up to the time of one request that stays as it is, and the rest is a
     * queue, which grows in step with the work.
     */
    public double lengthS(double startS, double[] dueS) {
        if (ended == 0) {
            return Double.NaN;
        }
        double share = Math.min(1, worth / dueS.length);
        double reachedS = dueS[Math.min((int) (share * dueS.length), dueS.length - 1)];
        double behindS = Math.max(0, atS - startS - reachedS);
        double steadyS = Math.min(quickestS, reachedS - dueS[0]);
        return dueS[dueS.length - 1] + steadyS + Math.max(0, behindS - steadyS) / share;
    }

    /** Counts the requests that have ended. Only the client's thread may use it. */
    static final class Tally {
        private int ended;
        private long bytes;
        private double quickestS = Double.POSITIVE_INFINITY;

        void add(Exchange over) {
            ended++;
            bytes += over.received.size();
            quickestS = Math.min(quickestS, over.elapsedS());
        }

        Headway with(Collection<Call> open) {
            double usual = Math.max(1, (double) bytes / Math.max(1, ended));
            double parts = 0;
            for (Call call : open) {
                parts += Math.min(1, call.exchange().received.size() / usual);
            }
            return new Headway(Clock.now(), ended, ended + parts, quickestS);
        }
    }
}
