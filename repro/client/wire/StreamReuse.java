package repro.client.wire;

import repro.base.Clock;

/**
 * Learns whether a server takes another request on a connection that has carried a stream. llama-server offers to and
 * then closes it, so a request that follows at once would be lost and have to be sent again. The warm-up shows this.
 */
public final class StreamReuse {
    /** A close that comes later than this is more likely a time-out or a failure. */
    private static final long AT_ONCE_NS = Clock.nanos(0.25);

    private boolean worked;
    private boolean closedAtOnce;

    public void worked() {
        worked = true;
    }

    public void closedAfter(long idleNs) {
        closedAtOnce |= idleNs < AT_ONCE_NS;
    }

    public boolean worthTrying() {
        return worked || !closedAtOnce;
    }
}
