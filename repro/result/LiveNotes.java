package repro.result;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import repro.base.Node;
import repro.base.Version;

/**
 * The key {@code repro} of a live record: how the run was made, and what its client and its GPUs did.
 *
 * @param twoEngines whether it sets two engines against each other, so that a fact rightly has two values
 */
public record LiveNotes(Node repro, boolean twoEngines) {
    /** With more than this share of the streams buffered, the token times of the rest are no fair sample. */
    private static final double MOST_BUFFERED = 0.1;

    public static Optional<LiveNotes> of(Node record) {
        Node repro = record.get("repro");
        return repro.present() ? Optional.of(new LiveNotes(Version.readable(repro), false)) : Optional.empty();
    }

    /** A suite's points as a result, each with its scale and, if the record is a live one, the set-up that was observed. */
    public static Result result(String suite, Optional<LiveNotes> notes, List<Point> points) {
        String scale = notes.filter(LiveNotes::quick).isPresent() ? "quick" : "full";
        return new Result(suite, points, notes.stream().toList())
                .with(notes.map(LiveNotes::setup).orElse(Setup.UNKNOWN))
                .withEachPoint(point -> point.with(point.workload().stated(Workload.SCALE, scale)));
    }

    public LiveNotes ofTwoEngines() {
        return new LiveNotes(repro, true);
    }

    public boolean quick() {
        return repro.get("quick").flag();
    }

    public boolean freshEngines() {
        return repro.get("fresh_engines").flag();
    }

    /** Whether something between the engine and us buffered the streams, so that no token time of the run can be judged. */
    public boolean buffered() {
        return Window.total(windows(), "buffered") > MOST_BUFFERED * Window.total(windows(), "requests");
    }

    /** The GPU samples of a unit; none if it had no GPU. */
    public Samples samples(String unit) {
        return windows().stream()
                .filter(window -> window.unitId().equals(unit))
                .findFirst()
                .map(Window::samples)
                .orElse(Samples.NONE);
    }

    /** The set-up that the run observed. */
    public Setup setup() {
        Setup setup = Setup.UNKNOWN;
        for (Map.Entry<String, Node> fact : repro.get("setup").members().entrySet()) {
            setup = setup.with(fact.getKey(), fact.getValue().text(), Fact.Basis.MEASURED);
        }
        return setup;
    }

    public List<Window> windows() {
        return repro.get("units").list().stream()
                .flatMap(unit -> unit.get("windows").list().stream().map(window -> new Window(unit, window)))
                .toList();
    }
}
