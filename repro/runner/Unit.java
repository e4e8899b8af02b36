package repro.runner;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * A part of a run that depends on no other: it is in the journal whole, or is run again.
 *
 * @param session neighbouring units of one session share an engine
 * @param seconds about how long it takes
 * @param concurrency the most requests that it sends at once
 */
public record Unit(String id, String session, double seconds, int concurrency, Consumer<Runner> work) {
    /** The plan's repeats of some work, numbered from 1, each on a fresh engine. */
    public static List<Unit> repeats(
            Plan plan, String name, double seconds, int concurrency, ObjIntConsumer<Runner> work) {
        return IntStream.rangeClosed(1, plan.work().get("repeats").integer())
                .mapToObj(n -> new Unit(
                        name + " " + n, name + " " + n, seconds, concurrency, runner -> work.accept(runner, n)))
                .toList();
    }

    public static double seconds(List<Unit> units) {
        return units.stream().mapToDouble(Unit::seconds).sum();
    }
}
