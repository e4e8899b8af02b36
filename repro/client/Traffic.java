package repro.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Failure;

/** Drives many requests at once. Answers are parsed and handed on by a thread of their own, and none is kept. */
@SuppressWarnings("FutureReturnValueIgnored") // answers arrive through the sink
public final class Traffic {
    /** How long before its send a request takes its connection. */
    private static final double LEAD_S = 0.1;

    /** Receives each answer with its request's number. */
    public interface Sink {
        void accept(int index, Completion completion);
    }

    private final Client client;
    private final IntFunction<HttpCall> requests;
    private final Sink sink;
    private final Runnable tick;
    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicInteger pending = new AtomicInteger();
    private final AtomicReference<@Nullable RuntimeException> trouble = new AtomicReference<>();
    private final Semaphore drained = new Semaphore(0);

    private double nextTickS = Double.NEGATIVE_INFINITY;
    private double limitS = Double.POSITIVE_INFINITY;

    /** {@code tick} is called about once a second on the caller's thread, and may throw to give up. */
    public Traffic(Client client, IntFunction<HttpCall> requests, Sink sink, Runnable tick) {
        this.client = client;
        this.requests = requests;
        this.sink = sink;
        this.tick = tick;
    }

    /** Gives each request a time limit of its own, besides the deadline of all. */
    public Traffic limitEach(double seconds) {
        limitS = seconds;
        return this;
    }

    /** Opens the connections for this many requests at once, and returns the earliest time to start. */
    public double prepare(int concurrency) {
        client.openAhead(concurrency);
        return Clock.now() + 0.02 + concurrency * 1e-4;
    }

    /** An open loop: each request goes at its own time, whatever became of the others. Returns when all have ended. */
    public void open(double startS, DoubleStream offsetsS, double deadlineS) {
        try (Backlog parser = new Backlog()) {
            offsetsS.forEachOrdered(offsetS -> {
                waitUntil(startS + offsetS - LEAD_S);
                send(startS + offsetS, deadlineS, parser, () -> {});
            });
            drain();
        }
    }

    /** A closed loop: each of the users sends again as soon as it has its answer, for as long as {@code more} holds. */
    public void closed(double startS, int users, BooleanSupplier more, double deadlineS) {
        try (Backlog parser = new Backlog()) {
            tickIfDue();
            Clock.sleepUntil(startS);
            for (int i = 0; i < users; i++) {
                loop(more, deadlineS, parser);
            }
            drain();
        }
    }

    public int sent() {
        return sent.get();
    }

    public void waitUntil(double timeS) {
        while (Clock.now() < timeS) {
            tickIfDue();
            Clock.sleepUntil(Math.min(timeS, nextTickS));
        }
    }

    private void loop(BooleanSupplier more, double deadlineS, Backlog parser) {
        send(Client.NOW, deadlineS, parser, () -> {
            if (more.getAsBoolean() && trouble.get() == null) {
                loop(more, deadlineS, parser);
            }
        });
    }

    private void send(double dueS, double deadlineS, Backlog parser, Runnable next) {
        int index = sent.getAndIncrement();
        pending.incrementAndGet();
        client.send(
                        requests.apply(index),
                        dueS,
                        Math.min(deadlineS, Math.max(Clock.now(), Double.isNaN(dueS) ? 0 : dueS) + limitS),
                        _ -> {})
                .thenAccept(exchange -> {
                    Runnable carryOn = () -> {
                        next.run();
                        parser.add(exchange.body.length, () -> deliver(index, exchange));
                    };
                    if (exchange.error == null && exchange.status == 200) {
                        carryOn.run();
                    } else {
                        // A server that refuses at once would otherwise be asked again as fast as the machine allows.
                        CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS)
                                .execute(carryOn);
                    }
                });
    }

    private void deliver(int index, Exchange exchange) {
        try {
            Completion completion = Completion.of(exchange);
            exchange.recycle();
            sink.accept(index, completion);
        } catch (RuntimeException e) {
            trouble.compareAndSet(null, e);
        }
        if (pending.decrementAndGet() == 0) {
            drained.release();
        }
    }

    private void drain() {
        try {
            while (pending.get() > 0) {
                tickIfDue();
                if (drained.tryAcquire(1, TimeUnit.SECONDS)) {
                    drained.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            trouble.compareAndSet(null, Failure.run("interrupted"));
        }
        throwIfTroubled();
    }

    private void tickIfDue() {
        if (Clock.now() >= nextTickS) {
            nextTickS = Clock.now() + 1;
            try {
                tick.run();
            } catch (RuntimeException e) {
                trouble.compareAndSet(null, e);
            }
        }
        throwIfTroubled();
    }

    private void throwIfTroubled() {
        RuntimeException first = trouble.get();
        if (first != null) {
            throw first;
        }
    }
}
