package repro.runner;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoublePredicate;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.client.Completion;
import repro.client.Exchange;
import repro.client.Headway;
import repro.client.HttpCall;
import repro.client.Traffic;
import repro.engine.Engine;
import repro.workload.Schedule;

/** Sends one run's requests on their schedule. Every suite of text, and bench, loads its engine through this. */
public final class Driver {
    /** Gets each answer, on a thread of its own. */
    public interface Receiver {
        /** {@code startS} is the time that the schedule counts from. */
        void accept(int index, Completion answer, double startS);
    }

    /** The same for an answer as it came, which may be speech, or a later turn of a conversation. */
    public interface RawReceiver {
        void accept(int index, int turn, Exchange answer, double startS);
    }

    private final Schedule schedule;
    private final Traffic traffic;
    private final AtomicInteger answered = new AtomicInteger();
    private int planned;
    private int learntFrom;
    private @Nullable Talks talks;

    /**
     * Gets the first requests ready. A window of measurement opens with a full collection, and what is made before that,
     * later collections need not copy.
     *
     * @param what opens the progress line; empty if these requests are the whole of their unit
     */
    public Driver(
            Runner runner,
            Engine engine,
            String what,
            Schedule schedule,
            IntFunction<HttpCall> calls,
            Receiver receiver) {
        this(
                runner,
                engine,
                what,
                schedule,
                calls,
                (index, _, answer, startS) ->
                        receiver.accept(index, engine.client().completion(answer), startS));
    }

    public Driver(
            Runner runner,
            Engine engine,
            String what,
            Schedule schedule,
            IntFunction<HttpCall> calls,
            RawReceiver receiver) {
        this.schedule = schedule;
        planned = schedule.dueS().map(dueS -> dueS.length).orElse(0);
        traffic = new Traffic(
                        engine.client(),
                        calls,
                        (index, turn, answer) -> {
                            receiver.accept(index, turn, answer, startS());
                            answered.incrementAndGet();
                        },
                        () -> {
                            engine.checkAlive();
                            if (what.isEmpty()) {
                                forecast(runner);
                            }
                            runner.status(
                                    "%s%d%s answered",
                                    what.isEmpty() ? "" : what + ", ",
                                    answered.get(),
                                    planned > 0 ? " of " + planned : "");
                        })
                .limitEach(runner.plan().requestLimitS());
        schedule.dueS().ifPresent(dueS -> traffic.cap(schedule.atOnce()).prepare(dueS));
    }

    /** Makes its requests the first turns of conversations, which have so many turns in all. */
    public void converse(Traffic.Sequel sequel, int turns) {
        talks = new Talks(sequel);
        traffic.followedBy(talks);
        planned = turns;
    }

    /** Returns when every request has ended and the window is over. */
    public void play() {
        playUntil(_ -> false);
    }

    /** The same, but it sends no more once {@code givenUp} holds for the seconds since the start. */
    public void playUntil(DoublePredicate givenUp) {
        double startS = schedule.dueS().map(traffic::prepare).orElseGet(() -> traffic.prepare(schedule.atOnce()));
        double endS = startS + schedule.windowS();
        double deadlineS = endS + schedule.drainS();
        schedule.dueS()
                .ifPresentOrElse(
                        dueS -> traffic.open(
                                startS,
                                Arrays.stream(dueS).takeWhile(_ -> !givenUp.test(Clock.now() - startS)),
                                deadlineS),
                        () -> traffic.closed(
                                startS,
                                schedule.atOnce(),
                                () -> Clock.now() < (traffic.sent() < schedule.fewest() ? deadlineS : endS),
                                deadlineS));
        traffic.waitUntil(endS);
    }

    /** The time that the schedule counts from; NaN before it is played. */
    public double startS() {
        return traffic.startS();
    }

    /** Between two answers the forecast stands, since an answer's bytes may all come at its end. */
    private void forecast(Runner runner) {
        Headway headway = talks == null ? traffic.headway() : talks.headway();
        if (headway.ended() > learntFrom || !(runner.timeLeft.endS() > Clock.now())) {
            learntFrom = headway.ended();
            double byAnswers =
                    schedule.dueS().map(dueS -> headway.lengthS(startS(), dueS)).orElse(Double.NaN);
            double windowS = schedule.windowS();
            runner.timeLeft.endsAt(startS()
                    + (windowS > 0
                            ? Math.clamp(Stats.known(byAnswers, 0), windowS, windowS + schedule.drainS())
                            : byAnswers));
        }
    }
}
