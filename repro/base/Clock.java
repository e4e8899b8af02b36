package repro.base;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The monotonic clock that every timing uses. */
public final class Clock {
    private Clock() {}

    public static double now() {
        return seconds(System.nanoTime());
    }

    public static double seconds(long nanos) {
        return nanos / 1e9;
    }

    public static long nanos(double seconds) {
        return Math.round(seconds * 1e9);
    }

    /** Sleeps to an absolute deadline, so that errors do not add up. */
    public static void sleepUntil(double deadlineS) {
        for (long left = nanos(deadlineS - now()); left > 0; left = nanos(deadlineS - now())) {
            LockSupport.parkNanos(left);
            if (Thread.interrupted()) {
                throw Failure.interrupted();
            }
        }
    }

    public static void sleep(double seconds) {
        sleepUntil(now() + seconds);
    }

    /** Waits for a result. Unlike {@link CompletableFuture#join}, it gives way to a notebook's stop button. */
    public static <T> T join(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw Failure.interrupted();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new CompletionException(e.getCause());
        }
    }

    /** Polls until the condition holds. Returns false if the time ran out first. */
    public static boolean await(double limitS, BooleanSupplier condition) {
        double deadlineS = now() + limitS;
        while (!condition.getAsBoolean()) {
            if (now() > deadlineS) {
                return false;
            }
            sleep(0.05);
        }
        return true;
    }
}
