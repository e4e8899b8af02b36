package repro.client;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import repro.base.Clock;

/**
 * Work that must stay out of the stopwatch's way. A thread of low priority looks for it on a timer, so that handing it
 * over wakes nobody at the very moment when the next request goes out.
 */
final class Backlog implements AutoCloseable {
    private static final double POLL_S = 0.011;
    /** Past this, whoever adds work must do it. That bounds the memory, and shows as lateness. */
    private static final long LIMIT_BYTES = 32 << 20;

    private record Task(int bytes, Runnable work) {}

    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean closed;

    Backlog() {
        Thread.ofPlatform().daemon().name("parser").start(this::work);
    }

    void add(int size, Runnable work) {
        if (bytes.get() > LIMIT_BYTES) {
            work.run();
        } else {
            bytes.addAndGet(size);
            tasks.add(new Task(size, work));
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    private void work() {
        Scheduling.background();
        while (!closed) {
            Task task = tasks.poll();
            if (task == null) {
                Clock.sleep(POLL_S);
            } else {
                task.work().run();
                bytes.addAndGet(-task.bytes());
            }
        }
    }
}
