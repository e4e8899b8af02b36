package repro.client.wire;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.time.Instant;
import java.util.Optional;

/**
 * Reads sockets through Linux's recvmsg, which also says when the last of the bytes reached the machine. That time does not
 * depend on when our thread got a core, or on a garbage collection. For one thread.
 */
public final class KernelStamps {
    private static final int SOL_SOCKET = 1;
    private static final int SO_TIMESTAMPNS = 35;
    private static final int EINTR = 4;
    private static final int EAGAIN = 11;

    /** The kernel stamps by the wall clock. Its lead over ours changes only when it is set. */
    private static final long COMPARE_EVERY_NS = 1_000_000;

    // One block holds a msghdr, its iovec, a cmsghdr with its timespec, and an option's value.
    private static final int MESSAGE_VECTOR = 16;
    private static final int MESSAGE_VECTOR_COUNT = 24;
    private static final int MESSAGE_CONTROL = 32;
    private static final int MESSAGE_CONTROL_BYTES = 40;
    private static final int VECTOR = 56;
    private static final int CONTROL = 72;
    private static final int CONTROL_BYTES = 32;
    private static final int CONTROL_LEVEL = CONTROL + 8;
    private static final int CONTROL_TYPE = CONTROL + 12;
    private static final int ARRIVAL = CONTROL + 16;
    private static final int ON = CONTROL + CONTROL_BYTES;

    private static volatile boolean seen;

    private final Libc libc = new Libc();
    private final MemorySegment recvmsg = Libc.function("recvmsg");
    private final MemorySegment setsockopt = Libc.function("setsockopt");
    private final ByteBuffer block = ByteBuffer.allocateDirect(ON + 4).order(ByteOrder.nativeOrder());
    private final long address = MemorySegment.ofBuffer(block).address();
    private final Method descriptor;
    private long askedNs;
    private long wallLeadNs;
    private long comparedNs = System.nanoTime() - COMPARE_EVERY_NS;

    private KernelStamps(ByteBuffer into, Method descriptor) {
        this.descriptor = descriptor;
        block.putLong(MESSAGE_VECTOR, address + VECTOR)
                .putLong(MESSAGE_VECTOR_COUNT, 1)
                .putLong(MESSAGE_CONTROL, address + CONTROL)
                .putLong(VECTOR, MemorySegment.ofBuffer(into).address())
                .putLong(VECTOR + 8, into.capacity())
                .putInt(ON, 1);
    }

    /**
     * Empty on other systems, and in a JVM that was not told to reveal a socket's descriptor.
     *
     * @param into the direct buffer that every read fills, which the caller must keep
     */
    public static Optional<KernelStamps> reading(ByteBuffer into) {
        if (Libc.PROCESSOR.isEmpty()
                || !Object.class.getModule().isExported("sun.nio.ch", KernelStamps.class.getModule())) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    new KernelStamps(into, Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal")));
        } catch (ReflectiveOperationException laterJava) {
            return Optional.empty();
        }
    }

    /**
     * Whether any read has had a stamp from before it was asked for. A sandbox such as gVisor takes the option, and then
     * stamps nothing, or the moment of the read.
     */
    public static boolean seen() {
        return seen;
    }

    /** Asks for a socket's bytes to be stamped, and returns its descriptor. If the kernel declines, they come with no age. */
    public int watch(SocketChannel socket) {
        try {
            int fd = (Integer) descriptor.invoke(socket);
            libc.call(setsockopt, fd, SOL_SOCKET, SO_TIMESTAMPNS, address + ON, Integer.BYTES);
            return fd;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(descriptor.toString(), e);
        }
    }

    /** As a channel's read: the number of bytes, which may be 0, or -1 at their end. */
    public int read(int fd) throws IOException {
        block.putLong(MESSAGE_CONTROL_BYTES, CONTROL_BYTES);
        askedNs = seen ? 0 : System.nanoTime();
        long count = libc.call(recvmsg, fd, address, 0, 0, 0);
        if (count >= 0) {
            return count == 0 ? -1 : (int) count;
        }
        int errno = libc.errno();
        if (errno == EAGAIN || errno == EINTR) {
            return 0;
        }
        throw new IOException(libc.explain(errno));
    }

    /** How long ago the bytes of the last read arrived; 0 if the kernel did not say. */
    public long ageNs(long nowNs) {
        if (block.getLong(MESSAGE_CONTROL_BYTES) != CONTROL_BYTES
                || block.getInt(CONTROL_LEVEL) != SOL_SOCKET
                || block.getInt(CONTROL_TYPE) != SO_TIMESTAMPNS) {
            return 0;
        }
        if (nowNs - comparedNs >= COMPARE_EVERY_NS) {
            // In this order, a hold-up between the two makes a stamp later, and never earlier.
            Instant wall = Instant.now();
            comparedNs = System.nanoTime();
            wallLeadNs = nanos(wall.getEpochSecond(), wall.getNano()) - comparedNs;
        }
        long arrivedNs = nanos(block.getLong(ARRIVAL), block.getLong(ARRIVAL + 8)) - wallLeadNs;
        if (!seen && precedes(arrivedNs, askedNs)) {
            seen = true;
        }
        return nowNs - arrivedNs;
    }

    /** A stamp of hours ago is of another clock. */
    public static boolean precedes(long arrivedNs, long askedNs) {
        return askedNs - arrivedNs > 0 && askedNs - arrivedNs < 10_000_000_000L;
    }

    private static long nanos(long seconds, long more) {
        return seconds * 1_000_000_000 + more;
    }
}
