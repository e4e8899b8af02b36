package repro.client;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import repro.base.Clock;
import repro.client.wire.Scheduling;

/**
 * Work that must stay out of the stopwatch's way. A thread of low priority looks for it on a timer, so that handing it
 * over wakes nobody at the very moment when the next request goes out.
 */
final class Backlog implements AutoCloseable {
    private static final double POLL_S = 0.011;
    /** Past this, whoever adds work must do it. That bounds the memory, and shows as lateness. */
    private static final long LIMIT_BYTES = 32 << 20;

    /** Answers end in bunches, and each end lets a request go. A server on this machine then needs the other core. */
    private static final long LULL_NS = Clock.nanos(0.002);

    private static final long LONGEST_WAIT_NS = Clock.nanos(0.05);
    private static final long MOST_WAITING_BYTES = LIMIT_BYTES / 4;

    private record Chore(int bytes, long addedNs, Runnable work) {}

    private final Queue<Chore> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean closed;
    private volatile long lastAddedNs = System.nanoTime();

    Backlog() {
        Thread.ofPlatform().daemon().name("parser").start(this::work);
    }

    void add(int size, Runnable work) {
        if (bytes.get() > LIMIT_BYTES) {
            work.run();
        } else {
            bytes.addAndGet(size);
            lastAddedNs = System.nanoTime();
            tasks.add(new Chore(size, lastAddedNs, work));
        }
    }

    /** Whether no answer has ended just now. */
    boolean lull() {
        return System.nanoTime() - lastAddedNs > LULL_NS;
    }

    @Override
    public void close() {
        closed = true;
    }

    private void work() {
        Scheduling.background();
        boolean behind = false;
        while (!closed) {
            Chore task = tasks.peek();
            // Once it has had to start without a lull, it catches up.
            behind = task != null
                    && (behind
                            || bytes.get() > MOST_WAITING_BYTES
                            || System.nanoTime() - task.addedNs() > LONGEST_WAIT_NS);
            if (task == null || !(behind || lull())) {
                Clock.sleep(POLL_S);
            } else {
                tasks.remove();
                task.work().run();
                bytes.addAndGet(-task.bytes());
            }
        }
    }
}
