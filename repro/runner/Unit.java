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
 * @param seconds about how long it takes, together with the units that it leads to
 * @param concurrency the most requests that it sends at once
 * @param next the unit that follows from this one's conclusion, which is what it gave to {@link Runner#conclude}
 */
public record Unit(
        String id,
        String session,
        double seconds,
        int concurrency,
        Consumer<Runner> work,
        Function<Node, Optional<Unit>> next) {
    public static final int MOST_REPEATS = 100;

    /** A unit that leads to no other. */
    public Unit(String id, String session, double seconds, int concurrency, Consumer<Runner> work) {
        this(id, session, seconds, concurrency, work, _ -> Optional.empty());
    }

    /** The plan's repeats of some work, numbered from 1, each on a fresh engine. */
    public static List<Unit> repeats(
            Plan plan, String name, double seconds, int concurrency, ObjIntConsumer<Runner> work) {
        Node repeats = plan.work().get("repeats");
        repeats.require(repeats.integer() >= 1 && repeats.integer() <= MOST_REPEATS, "from 1 to " + MOST_REPEATS);
        return IntStream.rangeClosed(1, repeats.integer())
                .mapToObj(n -> new Unit(
                        name + " " + n, name + " " + n, seconds, concurrency, runner -> work.accept(runner, n)))
                .toList();
    }

    public static double seconds(List<Unit> units) {
        return units.stream().mapToDouble(Unit::seconds).sum();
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
