package repro.gpu;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import repro.analysis.Columns;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.base.Progress;
import repro.result.Samples;
import tech.tablesaw.api.Table;

/**
 * All that was read from an NVIDIA card while it ran known duty cycles. The table is computed from this recording
 * alone, so a recording from real hardware can serve as a test.
 */
public record Calibration(Node recording) {
    /** Busy and idle milliseconds. 284 is one answer in the H100 record. */
    private static final List<String> CYCLES =
            List.of("10", "990", "50", "450", "284", "716", "284", "216", "2000", "1000");

    /** Runs the cycles on the first visible card. If the probe fails, what was read until then is kept, with the error. */
    public static Calibration record(Telemetry telemetry) {
        if (!telemetry.device().equals("cuda") || telemetry.obstacle().isPresent()) {
            throw Failure.run(
                    "--calibrate needs an NVIDIA GPU that NVML can read. %s",
                    telemetry.obstacle().orElse("None was found."));
        }
        ObjectNode recording = Json.object().put("format", 1).put("driver", telemetry.driver());
        recording.set("cards", Json.tree(telemetry.cards()));
        recording.set(
                "processes",
                Json.tree(telemetry.cards().stream()
                        .map(card -> telemetry.processes(card).orElse(null))
                        .toList()));
        Progress.say("Running %d duty cycles, for about a minute", CYCLES.size() / 2);
        recording.put("clock_at_epoch_s", Clock.now() - System.currentTimeMillis() / 1e3);
        Sampler sampler = new Sampler(telemetry, Tenancy.of(telemetry.cards(), Set.of()));
        try {
            recording.set("bandwidth_gb_s", Json.tree(Cuda.bandwidths()));
            recording.set(
                    "cycles",
                    Json.tree(Cuda.probe(CYCLES).stream().map(Node::json).toList()));
        } catch (Failure e) {
            recording.put("error", e.getMessage());
        } finally {
            recording.set("samples", sampler.stop());
        }
        return new Calibration(new Node("the calibration", "", recording));
    }

    /** Each card's memory bandwidth in GB/s, by UUID. */
    public Map<String, Node> bandwidths() {
        return recording.get("bandwidth_gb_s").members();
    }

    /** NVML's "busy" beside the truth, for each duty cycle. */
    public Table table() {
        if (recording.get("error").present()) {
            throw Failure.run("%s", recording.get("error").text());
        }
        List<Node> cycles = recording.get("cycles").list();
        Samples samples = samplesOf(cycles.getFirst().get("uuid").text());
        double clockAtEpochS = recording.get("clock_at_epoch_s").number();
        ToDoubleFunction<Node> lengthS = cycle ->
                cycle.get("end_epoch_s").number() - cycle.get("start_epoch_s").number();
        ToDoubleFunction<Node> truth = cycle -> cycle.get("busy_s").number() / lengthS.applyAsDouble(cycle);
        ToDoubleFunction<Node> seen = cycle -> samples.between(
                        clockAtEpochS + cycle.get("start_epoch_s").number(),
                        clockAtEpochS + cycle.get("end_epoch_s").number())
                .busyFraction();
        return Columns.of("calibration", cycles)
                .integer("busy_ms", cycle -> cycle.get("busy_ms").integer())
                .integer("idle_ms", cycle -> cycle.get("idle_ms").integer())
                .number("true_busy", truth)
                .number("nvml_busy", seen)
                .number("excess_pct", cycle -> 100 * (seen.applyAsDouble(cycle) / truth.applyAsDouble(cycle) - 1))
                .number(
                        "gained_ms_a_stretch",
                        cycle -> 1e3
                                * (seen.applyAsDouble(cycle) - truth.applyAsDouble(cycle))
                                * lengthS.applyAsDouble(cycle)
                                / cycle.get("stretches").number())
                .table();
    }

    private Samples samplesOf(String uuid) {
        Node all = recording.get("samples");
        for (Node card : all.get("cards").list()) {
            if (card.get("uuid").text().equals(uuid)) {
                ObjectNode one = Json.object().set("t", all.get("t").json());
                one.putArray("cards").add(card.json());
                return Samples.of(new Node(all.file(), all.pointer(), one));
            }
        }
        throw Failure.run("NVML does not list the card that CUDA ran on; a MIG slice cannot be calibrated");
    }
}
