package repro.client.wire;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** Tells the system's scheduler what the calling thread is for. Linux ignores Java's priorities, so there we ask it directly. */
@SuppressWarnings("ThreadPriorityCheck") // only precision depends on it, never correctness
public final class Scheduling {
    private static final Map<String, Long> SCHED_SETATTR = Map.of("amd64", 314L, "aarch64", 274L);
    private static final int ATTRIBUTES_BYTES = 48;
    private static final int NICE_AT = 16;
    private static final int SLICE_AT = 24;

    private Scheduling() {}

    /** Since Linux 6.12, a thread that asks for a short time slice gets a core as soon as it wakes. That needs no privilege. */
    public static void prompt() {
        Thread.currentThread().setPriority(Thread.MAX_PRIORITY);
        request(0, 100_000);
    }

    public static void background() {
        Thread.currentThread().setPriority(Thread.MIN_PRIORITY);
        request(15, 0);
    }

    /** A refusal costs only precision, which every run measures for itself. */
    private static void request(int nicer, long sliceNs) {
        Long number = SCHED_SETATTR.get(Libc.PROCESSOR);
        if (number == null) {
            return;
        }
        Libc libc = new Libc();
        try (Arena arena = Arena.ofConfined()) {
            // Counted from the thread's own niceness, which the user may have set for the whole process.
            int nice = nicer + (int) libc.call(Libc.function("getpriority"), 0, 0, 0, 0, 0);
            MemorySegment attributes = arena.allocate(ATTRIBUTES_BYTES, 8);
            attributes.set(JAVA_INT, 0, ATTRIBUTES_BYTES);
            attributes.set(JAVA_INT, NICE_AT, nice);
            attributes.set(JAVA_LONG, SLICE_AT, sliceNs);
            libc.call(Libc.function("syscall"), number, 0, attributes.address(), 0, 0);
        }
    }
}
