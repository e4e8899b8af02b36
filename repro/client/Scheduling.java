package repro.client;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import repro.base.Failure;
import repro.base.Progress;

/** Tells the system's scheduler what the calling thread is for. Linux ignores Java's priorities, so there we ask it directly. */
@SuppressWarnings({"restricted", "ThreadPriorityCheck"}) // only precision depends on it, never correctness
final class Scheduling {
    private static final Map<String, Long> SCHED_SETATTR = Map.of("Linux amd64", 314L, "Linux aarch64", 274L);
    private static final int ATTRIBUTES_BYTES = 48;
    private static final int NICE_AT = 16;
    private static final int SLICE_AT = 24;

    private Scheduling() {}

    /** Since Linux 6.12, a thread that asks for a short time slice gets a core as soon as it wakes. That needs no privilege. */
    static void prompt() {
        Thread.currentThread().setPriority(Thread.MAX_PRIORITY);
        request(0, 100_000);
    }

    static void background() {
        Thread.currentThread().setPriority(Thread.MIN_PRIORITY);
        request(15, 0);
    }

    /** A refusal costs only precision, which every run measures for itself. */
    private static void request(int nicer, long sliceNs) {
        Long number = SCHED_SETATTR.get(System.getProperty("os.name") + " " + System.getProperty("os.arch"));
        if (number == null) {
            return;
        }
        Linker linker = Linker.nativeLinker();
        try (Arena arena = Arena.ofConfined()) {
            // Counted from the thread's own niceness, which the user may have set for the whole process.
            int nice = nicer
                    + (int) linker.downcallHandle(
                                    linker.defaultLookup().findOrThrow("getpriority"),
                                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT))
                            .invokeExact(0, 0);
            MemorySegment attributes = arena.allocate(ATTRIBUTES_BYTES, 8);
            attributes.set(JAVA_INT, 0, ATTRIBUTES_BYTES);
            attributes.set(JAVA_INT, NICE_AT, nice);
            attributes.set(JAVA_LONG, SLICE_AT, sliceNs);
            FunctionDescriptor syscall = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG);
            long _ = (long) linker.downcallHandle(linker.defaultLookup().findOrThrow("syscall"), syscall)
                    .invokeExact((long) number, 0L, attributes, 0L);
        } catch (Throwable e) {
            Progress.say("A timing thread keeps its usual priority: %s", Failure.cause(e));
        }
    }
}
