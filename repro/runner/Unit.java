package repro.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import repro.base.Node;

/**
 * A part of a run. It is in the journal whole, or is run again. A unit of a plan depends on no other, but it may lead to
 * a further one, as a search does.
 *
 * @param session neighbouring units of one session share an engine
 * @param concurrency the most requests that it sends at once
 * @param next the unit that follows from this one's conclusion, which is what it gave to {@link Runner#conclude}
 */
public record Unit(
        String id,
        String session,
        Length length,
        int concurrency,
        Consumer<Runner> work,
        Function<Node, Optional<Unit>> next) {
    public static final int MOST_REPEATS = 100;

    /**
     * How long a unit takes, together with those that it leads to.
     *
     * @param guessS good enough for a cluster's time limit, but not to show to a user
     * @param scheduledS what its schedule needs; NaN if it has none
     * @param like the same for units that repeat each other's work
     */
    public record Length(double guessS, double scheduledS, String like) {
        /** That of a unit that leads to others, of which nobody knows how many. */
        public static Length open(double guessS) {
            return new Length(guessS, Double.NaN, "");
        }

        public boolean isOpen() {
            return like.isEmpty();
        }
    }

    /** A unit that leads to no other. */
    public Unit(String id, String session, Length length, int concurrency, Consumer<Runner> work) {
        this(id, session, length, concurrency, work, _ -> Optional.empty());
    }

    /** The plan's repeats of some work, numbered from 1, each on a fresh engine. */
    public static List<Unit> repeats(
            Plan plan, String name, double seconds, int concurrency, ObjIntConsumer<Runner> work) {
        Node repeats = plan.work().get("repeats");
        repeats.require(repeats.integer() >= 1 && repeats.integer() <= MOST_REPEATS, "from 1 to " + MOST_REPEATS);
        return IntStream.rangeClosed(1, repeats.integer())
                .mapToObj(n -> new Unit(
                        name + " " + n,
                        name + " " + n,
                        new Length(seconds, Double.NaN, name),
                        concurrency,
                        runner -> work.accept(runner, n)))
                .toList();
    }

    public static double seconds(List<Unit> units) {
        return units.stream().mapToDouble(unit -> unit.length().guessS()).sum();
    }

    /** The logs of this unit and of all that it leads to; empty unless every one of them is finished. */
    Optional<List<UnitLog>> logs(Map<String, UnitLog> finished) {
        List<UnitLog> logs = new ArrayList<>();
        Optional<Unit> unit = Optional.of(this);
        while (unit.isPresent()) {
            UnitLog log = finished.get(unit.get().id());
            if (log == null) {
                return Optional.empty();
            }
            logs.add(log);
            unit = unit.get().next().apply(log.row("done"));
        }
        return Optional.of(logs);
    }
}
