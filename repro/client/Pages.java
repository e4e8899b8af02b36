package repro.client;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/**
 * Bytes kept outside Java's heap, in pages that are used again. A garbage collection lasts as long as it takes to copy
 * what is alive, and the prompts and answers under way would be nearly all of that.
 */
final class Pages {
    private static final int PAGE_BYTES = 8 << 10;
    private static final int MOST_SPARE_BYTES = 64 << 20;

    /** It takes no lock, since the thread that fills it may wait long for a core. */
    private static final Deque<ByteBuffer> SPARE = new ConcurrentLinkedDeque<>();

    private static final Semaphore SPARE_ROOM = new Semaphore(MOST_SPARE_BYTES / PAGE_BYTES);

    private final List<ByteBuffer> pages = new ArrayList<>();
    private int size;

    int size() {
        return size;
    }

    void add(byte[] bytes, int from, int length) {
        for (int done = 0; done < length; ) {
            int used = size % PAGE_BYTES;
            if (used == 0) {
                pages.add(freePage());
            }
            int count = Math.min(length - done, PAGE_BYTES - used);
            pages.getLast().put(used, bytes, from + done, count);
            done += count;
            size += count;
        }
    }

    void copyTo(byte[] bytes) {
        for (int at = 0; at < size; at += PAGE_BYTES) {
            pages.get(at / PAGE_BYTES).get(0, bytes, at, Math.min(PAGE_BYTES, size - at));
        }
    }

    /** For a socket to write from. */
    ByteBuffer[] buffers() {
        ByteBuffer[] buffers = new ByteBuffer[pages.size()];
        for (int i = 0; i < buffers.length; i++) {
            buffers[i] = pages.get(i).slice(0, Math.min(PAGE_BYTES, size - i * PAGE_BYTES));
        }
        return buffers;
    }

    /** Gives the pages up, once nothing will read them again. Without this they are freed as garbage. */
    void recycle() {
        if (SPARE_ROOM.tryAcquire(pages.size())) {
            pages.forEach(SPARE::push);
        }
        pages.clear();
        size = 0;
    }

    private static ByteBuffer freePage() {
        ByteBuffer spare = SPARE.poll();
        if (spare == null) {
            return ByteBuffer.allocateDirect(PAGE_BYTES);
        }
        SPARE_ROOM.release();
        return spare;
    }
}
