package repro.study;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Version;
import repro.report.Finding;
import repro.result.Condition;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Samples;
import repro.result.Setup;
import repro.result.Signal;
import repro.result.Workload;
import tech.tablesaw.api.Table;

/** The key {@code repro} of a live record: how the run was made, and what its GPUs did. */
public record LiveNotes(Node repro) {

    /** One window of measurement, with the unit that it is in. */
    private record Window(Node unit, Node window) {
        Samples samples() {
            return Samples.of(window.get("samples"));
        }
    }

    public static Optional<LiveNotes> of(Node record) {
        Node repro = record.get("repro");
        return repro.present() ? Optional.of(new LiveNotes(Version.readable(repro))) : Optional.empty();
    }

    public boolean quick() {
        return repro.get("quick").flag();
    }

    /** Whether something between the engine and us buffered the streams, so that no token time of the run can be judged. */
    public boolean buffered() {
        return new StopwatchNotes(repro.get("units").list()).buffered();
    }

    /** The condition that the run fails if its client was held up at the wrong moment, or its tokens could not be counted. */
    Optional<Condition> heldUp() {
        return new StopwatchNotes(repro.get("units").list()).fault();
    }

    /** The GPUs that the windows used; more than one entry means unlike ones. */
    public List<String> gpus() {
        return windows().stream()
                .map(w -> w.window().get("gpu").text())
                .distinct()
                .toList();
    }

    /** The GPU samples of a unit; none if it had no GPU. */
    public Samples samples(String unit) {
        return windows().stream()
                .filter(w -> w.unit().get("id").text().equals(unit))
                .findFirst()
                .map(Window::samples)
                .orElse(Samples.NONE);
    }

    public boolean freshEngines() {
        return repro.get("fresh_engines").flag();
    }

    /** The set-up that the run observed. */
    public Setup setup() {
        Setup setup = Setup.UNKNOWN;
        for (Map.Entry<String, Node> fact : repro.get("setup").members().entrySet()) {
            setup = setup.with(fact.getKey(), fact.getValue().text(), Fact.Basis.MEASURED);
        }
        return setup;
    }

    /** A point of a suite's record, with its scale and, if the record is a live one, the set-up that was observed. */
    public static Point point(Node record, Point point) {
        Optional<LiveNotes> notes = of(record);
        return new Point(
                point.workload()
                        .stated(Workload.SCALE, notes.filter(LiveNotes::quick).isPresent() ? "quick" : "full"),
                point.setup().with(notes.map(LiveNotes::setup).orElse(Setup.UNKNOWN)),
                point.runs(),
                point.headlines());
    }

    /** What to know about the instrument and the hardware, given what the run measured. */
    List<Finding> findings(ToDoubleFunction<String> ttftMs, double stepMs) {
        List<Finding> findings = new ArrayList<>();
        if (quick()) {
            findings.add(Warning.QUICK.with());
        }
        findings.addAll(new StopwatchNotes(repro.get("units").list()).findings(ttftMs));
        windows().stream()
                .map(w -> w.window().get("gpu_warning").textOr(""))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .ifPresent(text -> findings.add(Warning.GPU_NOT_SAMPLED.with(text)));
        List<String> slowdowns = windows().stream()
                .flatMap(w -> w.samples().throttledBy().stream())
                .distinct()
                .toList();
        if (!slowdowns.isEmpty()) {
            findings.add(Warning.THROTTLED.with(String.join(" and ", slowdowns)));
        }
        int foreign = windows().stream()
                .mapToInt(w -> w.samples().foreignProcesses())
                .max()
                .orElse(0);
        if (foreign > 0) {
            findings.add(Warning.FOREIGN_PROCESS.with(Fmt.count(foreign, "other process")));
        }

        windows().stream()
                .map(Window::window)
                .filter(w -> w.get("bandwidth_gb_s").present()
                        && w.get("weight_bytes").present())
                .findFirst()
                .ifPresent(window -> findings.add(roofline(window, stepMs)));
        return findings;
    }

    Table table() {
        return Columns.of("windows", windows())
                .text("unit", w -> w.unit().get("id").text())
                .text("window", w -> w.window().get("name").text())
                .text("node", w -> w.unit().get("node").text())
                .text("gpu", w -> w.window().get("gpu").text())
                .number("client_ms", w -> w.unit().get("client_overhead_ms").numberOrNaN())
                .number("gpu_busy", w -> w.samples().busyFraction())
                .number("power_w", w -> Stats.mean(w.samples().total(Signal.POWER_W)))
                .number("energy_j", w -> w.samples().energyJ())
                .table();
    }

    private static Finding roofline(Node window, double stepMs) {
        double bandwidth = window.get("bandwidth_gb_s").number();
        double weightsGb = window.get("weight_bytes").number() / 1e9;
        return Finding.of(
                "The roofline",
                "A decode step of a dense model reads all %s GB of weights, and the memory delivered %s GB/s: at most %s steps a second for one stream.%s",
                Fmt.number(weightsGb),
                Fmt.number(bandwidth),
                Fmt.number(bandwidth / weightsGb),
                Double.isNaN(stepMs) ? "" : " This run made " + Fmt.number(1e3 / stepMs) + ".");
    }

    private List<Window> windows() {
        return repro.get("units").list().stream()
                .flatMap(unit -> unit.get("windows").list().stream().map(window -> new Window(unit, window)))
                .toList();
    }
}
