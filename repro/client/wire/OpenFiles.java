package repro.client.wire;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import repro.base.Failure;

/** The system's limit on open files, of which every connection is one. */
public final class OpenFiles {
    /** Left for the journal, the logs, the selectors and the jars that are yet to be opened. */
    private static final int RESERVE = 48;

    private OpenFiles() {}

    /** Refuses a run that would have to open more connections than the limit allows. */
    public static void require(int connections) {
        require(connections, 0);
    }

    public static void require(int connections, int alreadyOpen) {
        if (connections > alreadyOpen && connections > alreadyOpen + room()) {
            throw Failure.input(
                    "%d requests at once need as many connections, and the limit on open files leaves room for %d; raise it with 'ulimit -n %d' (past the hard limit, that takes an administrator)",
                    connections, Math.max(0, alreadyOpen + room()), 2L * connections + 1024);
        }
    }

    /** How many more connections this process can open. Windows sets no such limit. */
    public static long room() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                        && system.getMaxFileDescriptorCount() > 0
                ? system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount() - RESERVE
                : Integer.MAX_VALUE;
    }
}
