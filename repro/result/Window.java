package repro.result;

import java.util.List;
import repro.analysis.Stats;
import repro.base.Node;

/**
 * A span of measurement in a live run. docs/run-folder.md describes its keys.
 *
 * @param unit what was noted of the unit that it is in
 */
public record Window(Node unit, Node noted) {
    public String unitId() {
        return unit.get("id").text();
    }

    public String name() {
        return noted.get("name").text();
    }

    /** A unit's only window is named after it, or just "requests". */
    public String title() {
        return unitId().contains(name()) || name().equals("requests") ? unitId() : unitId() + ", " + name();
    }

    /** The gpu, the model or the engine. */
    public String fact(String name) {
        return noted.get(name).textOr("unknown");
    }

    public Samples samples() {
        return Samples.of(noted.get("samples"));
    }

    /** The client's notes on itself and on the server's manners. Records of the first release have none. */
    public Node client() {
        return noted.get("client");
    }

    /** One of the client's counts, over these windows. */
    public static long total(List<Window> windows, String key) {
        return Math.round(
                Stats.sum(Stats.of(windows, window -> window.client().get(key).numberOrNaN())));
    }
}
