package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Cuts a body into server-sent events. It works on bytes, so it cannot matter where the reads fell. */
final class ServerEvents {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final byte[] DATA = "data:".getBytes(UTF_8);
    private static final byte[] BOM = "\uFEFF".getBytes(UTF_8);
    private static final byte[] DONE = "[DONE]".getBytes(UTF_8);

    /** Receives an event's data, and the seconds from the send to the arrival of its last byte. */
    interface Handler {
        void event(byte[] bytes, int from, int length, double offsetS) throws IOException;

        /** A listener that knows the event at this place by sight may take it, and return where the next one starts; else -1. */
        default int whole(Body body, int start) throws IOException {
            return -1;
        }
    }

    private ServerEvents() {}

    /** A last line with no end is still on its way, or was cut off, and is left out. So is all that follows [DONE]. Returns whether that came. */
    static boolean read(Body source, Handler listener) throws IOException {
        byte[] body = source.bytes;
        Pending event = new Pending(source, listener);
        int start =
                source.size >= BOM.length && Arrays.equals(body, 0, BOM.length, BOM, 0, BOM.length) ? BOM.length : 0;
        while (!event.done) {
            int next = event.length == 0 ? listener.whole(source, start) : -1;
            if (next > 0) {
                start = next;
                continue;
            }
            int end = endOfLine(body, start, source.size);
            if (end >= source.size) {
                event.dispatch();
                return event.done;
            }
            if (end == start) {
                event.dispatch();
            } else if (end - start >= DATA.length
                    && Arrays.equals(body, start, start + DATA.length, DATA, 0, DATA.length)) {
                int from = start + DATA.length;
                event.add(body[from] == ' ' ? from + 1 : from, end);
            }
            start = body[end] == '\r' && end + 1 < source.size && body[end + 1] == '\n' ? end + 2 : end + 1;
        }
        return true;
    }

    private static int endOfLine(byte[] body, int start, int size) {
        int at = start;
        // Eight bytes at a time, for as long as none of them is below 14, as CR and LF are.
        for (; at + Long.BYTES <= size; at += Long.BYTES) {
            long word = (long) WORDS.get(body, at);
            if (((word - 0x0E0E0E0E0E0E0E0EL) & ~word & 0x8080808080808080L) != 0) {
                break;
            }
        }
        while (at < size && body[at] != '\n' && body[at] != '\r') {
            at++;
        }
        return at;
    }

    /** The data lines of the event being read. The usual single line is never copied. */
    private static final class Pending {
        private final Body source;
        private final Handler listener;
        private byte[] bytes;
        private int from;
        private int length;
        private int last;
        boolean done;

        Pending(Body source, Handler listener) {
            this.source = source;
            this.listener = listener;
            bytes = source.bytes;
        }

        void add(int start, int end) {
            if (length == 0) {
                bytes = source.bytes;
                from = start;
                length = end - start;
            } else {
                bytes = ByteBuffer.allocate(length + 1 + end - start)
                        .put(bytes, from, length)
                        .put((byte) '\n')
                        .put(source.bytes, start, end - start)
                        .array();
                from = 0;
                length = bytes.length;
            }
            last = end - 1;
        }

        void dispatch() throws IOException {
            done = length >= DONE.length
                    && bytes[from] == '['
                    && Arrays.equals(bytes, from, from + DONE.length, DONE, 0, DONE.length);
            if (length > 0 && !done) {
                listener.event(bytes, from, length, source.offsetOf(last));
            }
            length = 0;
        }
    }
}
