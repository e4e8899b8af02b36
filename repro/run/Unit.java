package repro.run;

import java.util.List;
import java.util.function.Consumer;

/**
 * A part of a run that depends on no other: it is in the journal whole, or is run again.
 *
 * @param session neighbouring units of one session share an engine
 * @param seconds about how long it takes
 * @param concurrency the most requests that it sends at once
 */
public record Unit(String id, String session, double seconds, int concurrency, Consumer<Bench> work) {
    public static double seconds(List<Unit> units) {
        return units.stream().mapToDouble(Unit::seconds).sum();
    }
}
