package repro.client.wire;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicStampedReference;
import org.jspecify.annotations.Nullable;

/**
 * Bytes kept outside Java's heap, in a chain of pages that are used again. A garbage collection lasts as long as it takes to
 * copy the new objects that are alive, and the prompts and answers under way would be nearly all of that.
 */
public final class Pages {
    private static final int PAGE_BYTES = 16 << 10;

    /** Each buffer that the system gives comes with several objects, so one is cut into many pages. */
    private static final int PAGES_AT_ONCE = 16;

    private static final int MOST_SPARE_PAGES = (64 << 20) / PAGE_BYTES;

    /** A stack with no lock, since the thread that fills it may wait long for a core. The stamp counts its changes. */
    private static final AtomicStampedReference<@Nullable Slab> SPARE = new AtomicStampedReference<>(null, 0);

    private static final AtomicInteger SPARE_PAGES = new AtomicInteger();

    private static final class Slab {
        final ByteBuffer bytes;

        @Nullable
        Slab next;

        Slab(ByteBuffer bytes) {
            this.bytes = bytes;
        }
    }

    private @Nullable Slab first;
    private @Nullable Slab last;
    private int size;

    public int size() {
        return size;
    }

    public void add(byte[] bytes, int from, int length) {
        for (int done = 0; done < length; ) {
            int used = size % PAGE_BYTES;
            Slab page = used == 0 ? append(freePage()) : requireNonNull(last);
            int count = Math.min(length - done, PAGE_BYTES - used);
            page.bytes.put(used, bytes, from + done, count);
            done += count;
            size += count;
        }
    }

    public void copyTo(byte[] bytes) {
        int at = 0;
        for (Slab page = first; page != null; page = page.next, at += PAGE_BYTES) {
            page.bytes.get(0, bytes, at, Math.min(PAGE_BYTES, size - at));
        }
    }

    /** For a socket to write from. */
    public ByteBuffer[] buffers() {
        ByteBuffer[] buffers = new ByteBuffer[count()];
        int i = 0;
        for (Slab page = first; page != null; page = page.next, i++) {
            buffers[i] = page.bytes.slice(0, Math.min(PAGE_BYTES, size - i * PAGE_BYTES));
        }
        return buffers;
    }

    /** Gives the pages up, once nothing will read them again. Without this they are freed as garbage. */
    public void recycle() {
        if (first != null && last != null && SPARE_PAGES.get() < MOST_SPARE_PAGES) {
            spare(first, last, count());
        }
        first = null;
        last = null;
        size = 0;
    }

    private int count() {
        return Math.ceilDiv(size, PAGE_BYTES);
    }

    private Slab append(Slab page) {
        page.next = null;
        if (last == null) {
            first = page;
        } else {
            last.next = page;
        }
        last = page;
        return page;
    }

    private static void spare(Slab from, Slab to, int count) {
        SPARE_PAGES.addAndGet(count);
        while (true) {
            int stamp = SPARE.getStamp();
            Slab top = SPARE.getReference();
            to.next = top;
            if (SPARE.compareAndSet(top, from, stamp, stamp + 1)) {
                return;
            }
        }
    }

    private static Slab freePage() {
        while (true) {
            int stamp = SPARE.getStamp();
            Slab top = SPARE.getReference();
            if (top == null) {
                ByteBuffer fresh = ByteBuffer.allocateDirect(PAGES_AT_ONCE * PAGE_BYTES);
                for (int at = 0; at < fresh.capacity(); at += PAGE_BYTES) {
                    Slab page = new Slab(fresh.slice(at, PAGE_BYTES));
                    spare(page, page, 1);
                }
            } else if (SPARE.compareAndSet(top, top.next, stamp, stamp + 1)) {
                SPARE_PAGES.decrementAndGet();
                return top;
            }
        }
    }
}
