package repro.suite.bench.search;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import repro.base.Fmt;

/**
 * What one step of a search for the highest rate found. It is the conclusion of its unit, so it is in the journal.
 * In a search with conversations, each of those counts as one request.
 *
 * @param rate requests offered a second; 0 for the first step, which sends a few requests one at a time
 * @param sent how many were sent, which is fewer than planned if it was stopped early
 * @param good how many met the limits
 * @param latencyS the median time that the server took for a request; 0 if none succeeded
 * @param throughput requests completed a second, over the whole probe
 */
public record Probe(double rate, Ending outcome, int sent, int good, double latencyS, double throughput) {
    /** Whether the rate was sustained, and if not then why. */
    public enum Ending {
        SUSTAINED,
        LIMITS_MISSED,
        QUEUE_GREW;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public boolean sustained() {
        return outcome == Ending.SUSTAINED;
    }

    /** One line for the progress output. */
    public String words(String unit) {
        return Fmt.of(
                "%s: %s; %d of %d %ss met the limits",
                rate == 0 ? "One at a time" : Fmt.number(rate) + " a second", outcome, good, sent, unit);
    }
}
