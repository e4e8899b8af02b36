package repro.workload;

import java.util.Optional;

/**
 * When the requests of one run go out.
 *
 * @param dueS when each is due, in seconds from the start; none where users send back to back until the window ends
 * @param atOnce the cap on requests in flight, or the number of those users
 * @param windowS the run lasts at least this long; 0 if it ends with its last answer
 * @param drainS requests that are still open this long after the window fail
 * @param fewest the users go on past the window until they have sent this many
 */
public record Schedule(Optional<double[]> dueS, int atOnce, double windowS, double drainS, int fewest) {
    /** Each request goes at its own time, or behind the cap as soon as a place is free. */
    public static Schedule at(double[] dueS, int cap) {
        return new Schedule(Optional.of(dueS), cap, 0, Double.POSITIVE_INFINITY, 0);
    }

    /** Each user sends again as soon as it has its answer. It needs a window. */
    public static Schedule backToBack(int users, int fewest) {
        return new Schedule(Optional.empty(), users, 0, 0, fewest);
    }

    public Schedule within(double seconds, double drain) {
        return new Schedule(dueS, atOnce, seconds, drain, fewest);
    }
}
