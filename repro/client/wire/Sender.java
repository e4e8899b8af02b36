package repro.client.wire;

import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import repro.base.Clock;

/**
 * Makes each planned send at its time, and those of one time in the order given. It has a thread to itself: one that also
 * read would often find a busy core, having had its share already.
 */
public final class Sender implements AutoCloseable {
    /** A sleeper wakes about this late, so it asks to be woken this early, and spins for what is left. */
    private static final long EARLY_NS = 150_000;

    private record Planned(double dueS, long order, Runnable send) implements Delayed {
        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(Clock.nanos(dueS) - EARLY_NS - System.nanoTime(), TimeUnit.NANOSECONDS);
        }

        @Override
        public int compareTo(Delayed delayed) {
            Planned other = (Planned) delayed;
            return dueS == other.dueS ? Long.compare(order, other.order) : Double.compare(dueS, other.dueS);
        }
    }

    private final DelayQueue<Planned> planned = new DelayQueue<>();
    private final AtomicLong count = new AtomicLong();
    private final Thread thread = Thread.ofPlatform().daemon().name("sender").start(this::work);

    public void sendAt(double dueS, Runnable send) {
        planned.add(new Planned(dueS, count.getAndIncrement(), send));
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void work() {
        Scheduling.prompt();
        try {
            while (true) {
                Planned next = planned.take();
                while (Clock.now() < next.dueS) {
                    Thread.onSpinWait();
                }
                next.send.run();
            }
        } catch (InterruptedException | RejectedExecutionException closed) {
            planned.clear();
        }
    }
}
