package repro.client;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.client.Encoder.Message;
import repro.client.wire.Scheduling;

/** Drives many requests at once. Answers are parsed and handed on by a thread of their own, and none is kept. */
public final class Traffic {
    /** The cap of an open loop that has none. */
    public static final int NO_CAP = Integer.MAX_VALUE;

    /** The caller's thread looks for work on a timer, so that the end of an answer has nobody to wake. */
    private static final double POLL_S = 0.007;

    /** How many encoded requests may wait behind a small cap. It bounds the memory of a long queue. */
    private static final int FEWEST_READY = 128;

    /** A server that refuses at once would otherwise be asked again as fast as the machine allows. */
    private static final double PAUSE_S = 0.05;

    /** Receives each answer with its request's number. */
    public interface Sink {
        void accept(int index, Completion completion);
    }

    /** Receives each answer as it came, with the number of its conversation and its turn in that, from 1. */
    public interface RawSink {
        void accept(int index, int turn, Exchange answer);
    }

    /** Gives the turn that follows an answer, if one does. */
    public interface Sequel {
        Optional<NextTurn> after(int index, int turn, Completion answer);
    }

    /** A request, and its time on {@link Clock}. */
    public record NextTurn(HttpCall call, double dueS) {}

    private final Client client;
    private final IntFunction<HttpCall> requests;
    private final RawSink sink;
    /** Makes each next turn at once, which the parser is too slow and the timing thread too busy to do. */
    private final ExecutorService talker = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("turns").factory());

    private final Runnable tick;
    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicInteger pending = new AtomicInteger();
    private final AtomicInteger queued = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> trouble = new AtomicReference<>();
    private final Queue<Message> encodedAhead = new ArrayDeque<>();

    /** Used on the client's thread alone. */
    private final Set<Call> underWay = new HashSet<>();

    private final Headway.Tally tally = new Headway.Tally();
    private final Runnable takeStock = this::takeStock;

    private volatile Headway headway = Headway.NONE;
    private volatile boolean stopped;
    private volatile double startS = Double.NaN;
    private double nextTickS = Double.NEGATIVE_INFINITY;
    private double limitS = Double.POSITIVE_INFINITY;
    private int cap = NO_CAP;
    private @Nullable Sequel sequel;

    /**
     * @param requests asked once for each number, in order. An open loop asks on the caller's thread, ahead of the send;
     *     a closed loop asks on the timing thread, so there it must be quick
     * @param tick called about once a second on the caller's thread, and may throw to give up
     */
    public Traffic(Client client, IntFunction<HttpCall> requests, Sink sink, Runnable tick) {
        this(client, requests, (index, _, answer) -> sink.accept(index, client.completion(answer)), tick);
    }

    public Traffic(Client client, IntFunction<HttpCall> requests, RawSink sink, Runnable tick) {
        this.client = client;
        this.requests = requests;
        this.sink = sink;
        this.tick = tick;
    }

    /** Gives each request a time limit of its own, counted from its send, besides the deadline of all. */
    public Traffic limitEach(double seconds) {
        limitS = seconds;
        return this;
    }

    /** Lets an open loop have at most this many requests at the server. The others wait their turn, first come first. */
    public Traffic cap(int atOnce) {
        cap = atOnce;
        return this;
    }

    /** Makes each request of an open loop the start of a conversation, which keeps its place under the cap until it ends. */
    public Traffic followedBy(Sequel turns) {
        sequel = turns;
        talker.execute(Scheduling::prompt);
        return this;
    }

    /** Opens the connections for this many requests at once, and returns the earliest time to start. */
    public double prepare(int concurrency) {
        client.openAhead(concurrency);
        return Clock.now() + 0.02 + concurrency * 1e-4;
    }

    /** A whole open loop: gets its first requests and connections ready, and starts as soon as they are. */
    public void play(double[] offsetsS) {
        open(prepare(offsetsS), Arrays.stream(offsetsS), Double.POSITIVE_INFINITY);
    }

    /** Gets the first requests and connections of an open loop ready, unless they are, and returns the earliest time to start. */
    public double prepare(double[] offsetsS) {
        int opening = (int) Arrays.stream(offsetsS)
                .filter(offsetS -> offsetS <= offsetsS[0] + 2 * client.leadS())
                .count();
        int first = sent.get();
        for (int i = encodedAhead.size(); i < Math.min(opening, (long) cap + mostQueued()); i++) {
            encodedAhead.add(client.encode(requests.apply(first + i)));
        }
        return prepare(Math.min(opening, cap));
    }

    /** An open loop: each request goes at its own time, whatever became of the others. Returns when all have ended. */
    public void open(double startS, DoubleStream offsetsS, double deadlineS) {
        Turnstile gate = new Turnstile(cap);
        run(
                startS,
                parser -> offsetsS.takeWhile(_ -> !stopped).forEachOrdered(offsetS -> {
                    waitUntil(startS + offsetS - client.leadS());
                    await(() -> queued.get() < (parser.lull() ? mostQueued() : mostQueued() / 2));
                    if (!stopped) {
                        arrive(startS + offsetS, deadlineS, gate, parser);
                    }
                }));
    }

    /** A closed loop: each of the users sends again as soon as it has its answer, for as long as {@code more} holds. */
    public void closed(double startS, int users, BooleanSupplier more, double deadlineS) {
        run(startS, parser -> {
            waitUntil(startS);
            for (int i = 0; i < users; i++) {
                pending.incrementAndGet();
                client.execute(guarded(() -> new User(more, deadlineS, parser).send()));
            }
        });
    }

    /**
     * Ends the run early, from any thread. Requests at the server are cut off and reach the sink as cancelled; those not
     * yet sent never reach it.
     */
    public void stop() {
        stopped = true;
        client.execute(() -> List.copyOf(underWay).forEach(Call::cancel));
    }

    /** The time that the offsets count from; NaN before the run. */
    public double startS() {
        return startS;
    }

    /** How many requests were taken from the supplier for sending. */
    public int sent() {
        return sent.get();
    }

    /** How far it had got at the tick before. */
    public Headway headway() {
        return headway;
    }

    /** Waits, with the ticks going on, unless the run is stopped. */
    public void waitUntil(double timeS) {
        while (Clock.now() < timeS && !stopped) {
            tickIfDue();
            Clock.sleepUntil(Math.min(timeS, Clock.now() + client.leadS()));
        }
        throwIfTroubled();
    }

    private void run(double fromS, Consumer<Backlog> sending) {
        startS = fromS;
        try (Backlog parser = new Backlog()) {
            tickIfDue();
            sending.accept(parser);
            await(() -> pending.get() == 0);
        } catch (RuntimeException e) {
            // Whatever ended the run, an interrupt too, the server must not go on working for it.
            stop();
            throw e;
        } finally {
            talker.shutdown();
        }
    }

    private int mostQueued() {
        return Math.max(cap, FEWEST_READY);
    }

    private void arrive(double dueS, double deadlineS, Turnstile gate, Backlog parser) {
        int index = sent.getAndIncrement();
        Message message = encodedAhead.isEmpty() ? client.encode(requests.apply(index)) : encodedAhead.remove();
        pending.incrementAndGet();
        queued.incrementAndGet();
        client.execute(guarded(() -> gate.enter(freeS -> {
            queued.decrementAndGet();
            double allowedS = Math.max(dueS, freeS);
            new Visit(index, deadlineS, gate, parser).send(1, message, allowedS, allowedS - dueS);
        })));
    }

    private void send(Message message, double dueS, double deadlineS, Consumer<Exchange> then) {
        Call call = new Call(client, message, dueS, Exchange::forgetHeadersIfAccepted, ended -> {
            underWay.remove(ended);
            tally.add(ended.exchange());
            guarded(() -> then.accept(ended.exchange())).run();
        });
        underWay.add(call);
        if (stopped) {
            call.cancel();
        } else {
            call.start(Math.min(deadlineS, Math.max(Clock.now(), Double.isNaN(dueS) ? 0 : dueS) + limitS));
        }
    }

    /** When the place of a failed request may be used again. A server that says when to come back is obeyed. */
    private double resumeS(Exchange failed) {
        return Clock.seconds(failed.endedNs) + Math.max(PAUSE_S, Math.min(failed.retryAfterS(), limitS));
    }

    private void hand(int index, int turn, Exchange exchange, Backlog parser) {
        if (exchange.withdrawn) {
            pending.decrementAndGet();
            return;
        }
        parser.add(exchange.received.size(), guarded(() -> {
            sink.accept(index, turn, exchange);
            pending.decrementAndGet();
        }));
    }

    /** One arrival of an open loop, from taking its place under the cap to leaving it. */
    private final class Visit {
        private final int index;
        private final double deadlineS;
        private final Turnstile gate;
        private final Backlog parser;

        Visit(int index, double deadlineS, Turnstile gate, Backlog parser) {
            this.index = index;
            this.deadlineS = deadlineS;
            this.gate = gate;
            this.parser = parser;
        }

        void send(int turn, Message message, double dueS, double waitedS) {
            Traffic.this.send(message, dueS, deadlineS, exchange -> {
                exchange.waitedS = waitedS;
                Sequel turns = sequel;
                if (turns == null || stopped) {
                    leave(exchange);
                    hand(index, turn, exchange, parser);
                } else {
                    talker.execute(
                            guarded(() -> goOn(turn, exchange, turns.after(index, turn, Completion.of(exchange)))));
                }
            });
        }

        private void goOn(int turn, Exchange ended, Optional<NextTurn> next) {
            Runnable then = next.<Runnable>map(its -> {
                        pending.incrementAndGet();
                        Message message = client.encode(its.call());
                        return () -> send(turn + 1, message, its.dueS(), 0);
                    })
                    .orElse(() -> leave(ended));
            hand(index, turn, ended, parser);
            client.execute(guarded(then));
        }

        private void leave(Exchange last) {
            if (cap != NO_CAP && last.answered()) {
                gate.leave(Clock.seconds(last.endedNs));
            } else if (cap != NO_CAP) {
                // As a task of its own, so that a long queue of failures is no deep recursion.
                client.execute(guarded(() -> gate.leave(resumeS(last))));
            }
        }
    }

    /** One user of a closed loop. It counts as pending itself until it has sent its last request. */
    private final class User {
        private final BooleanSupplier more;
        private final double deadlineS;
        private final Backlog parser;

        User(BooleanSupplier more, double deadlineS, Backlog parser) {
            this.more = more;
            this.deadlineS = deadlineS;
            this.parser = parser;
        }

        void send() {
            int index = sent.getAndIncrement();
            pending.incrementAndGet();
            Traffic.this.send(client.encode(requests.apply(index)), Client.NOW, deadlineS, exchange -> {
                goOnAt(exchange.answered() ? Double.NEGATIVE_INFINITY : resumeS(exchange));
                hand(index, 1, exchange, parser);
            });
        }

        private void goOnAt(double timeS) {
            if (stopped || !more.getAsBoolean()) {
                pending.decrementAndGet();
            } else if (Clock.now() >= timeS) {
                send();
            } else {
                var _ = client.at(Math.min(timeS, Clock.now() + PAUSE_S), guarded(() -> goOnAt(timeS)));
            }
        }
    }

    /** What goes wrong on another thread is thrown on the caller's. */
    private Runnable guarded(Runnable work) {
        return () -> {
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                trouble.compareAndSet(null, e);
                stopped = true;
            }
        };
    }

    private void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            tickIfDue();
            Clock.sleep(POLL_S);
        }
        throwIfTroubled();
    }

    private void tickIfDue() {
        if (Clock.now() >= nextTickS) {
            nextTickS = Clock.now() + 1;
            tick.run();
            client.execute(takeStock);
        }
        throwIfTroubled();
    }

    private void throwIfTroubled() {
        Throwable first = trouble.get();
        if (first instanceof Error error) {
            throw error;
        }
        if (first instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private void takeStock() {
        headway = tally.with(underWay);
    }
}
