package repro.client.wire;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Calls Linux's C library, for one thread. On both supported processors the first arguments and the result travel in whole
 * registers, so one signature serves for every function, and Java has to build only that one.
 */
@SuppressWarnings("restricted")
final class Libc {
    /** The processor, if this is Linux on one whose structures and numbers we know; else empty. */
    static final String PROCESSOR = System.getProperty("os.name").equals("Linux")
                    && System.getProperty("os.arch").matches("amd64|aarch64")
            ? System.getProperty("os.arch")
            : "";

    private final MemorySegment state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());

    /** Built on first use, which other systems never reach. */
    private static final class Handle {
        static final MethodHandle CALL = Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                        Linker.Option.captureCallState("errno"));
    }

    static MemorySegment function(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /** A function with fewer arguments ignores the last ones. The result of one that returns an int must be cast to that. */
    long call(MemorySegment function, long a, long b, long c, long d, long e) {
        try {
            return (long) Handle.CALL.invokeExact(function, state, a, b, c, d, e);
        } catch (Throwable impossible) {
            throw new LinkageError("calling the C library", impossible);
        }
    }

    /** Why the last call failed. */
    int errno() {
        return state.get(JAVA_INT, Linker.Option.captureStateLayout().byteOffset(PathElement.groupElement("errno")));
    }

    String explain(int errno) {
        return MemorySegment.ofAddress(call(function("strerror"), errno, 0, 0, 0, 0))
                .reinterpret(Long.MAX_VALUE)
                .getString(0);
    }
}
