package repro.gpu;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Source;
import repro.engine.Sidecar;
import tech.tablesaw.api.Table;

/** Experiments on an NVIDIA card. They run in a process of their own, which gives all its memory back when it exits. */
public final class Cuda {
    private static final Sidecar PROBE = new Sidecar("CudaProbeMain");
    /** Busy and idle milliseconds. 284 is one answer in the H100 record. */
    private static final List<String> CYCLES =
            List.of("10", "990", "50", "450", "284", "716", "284", "216", "2000", "1000");

    private Cuda() {}

    /** Fetches and builds the probe. */
    public static void prepare() {
        PROBE.command();
    }

    /** Each visible card's measured memory bandwidth in GB/s, by UUID. */
    public static Map<String, Double> bandwidths() {
        return probe(List.of()).stream()
                .collect(Collectors.toMap(
                        card -> card.get("uuid").text(),
                        card -> card.get("bandwidth_gb_s").number()));
    }

    /** Runs known duty cycles, and sets NVML's "busy" beside the truth. */
    public static Table calibrate(Telemetry telemetry) {
        if (!telemetry.device().equals("cuda")) {
            throw Failure.run("--calibrate needs an NVIDIA GPU, and NVML finds none");
        }
        prepare();
        Progress.say("Running %d duty cycles, for about a minute", CYCLES.size() / 2);
        double clockAtEpochS = Clock.now() - System.currentTimeMillis() / 1e3;
        Map<String, Sampler> samplers = new HashMap<>();
        Map<String, Node> samples = new HashMap<>();
        telemetry
                .cards()
                .forEach(card ->
                        samplers.put(card.uuid(), new Sampler(telemetry, new Tenancy(List.of(card), Set.of()))));
        List<Node> cycles;
        try {
            cycles = probe(CYCLES);
        } finally {
            samplers.forEach((uuid, sampler) -> samples.put(uuid, new Node("samples", "", sampler.stop())));
        }
        Node card = samples.get(cycles.getFirst().get("uuid").text());
        if (card == null) {
            throw Failure.run("NVML does not list the card that CUDA ran on; a MIG slice cannot be calibrated");
        }
        return calibration(cycles, Samples.of(card), clockAtEpochS);
    }

    static Table calibration(List<Node> cycles, Samples samples, double clockAtEpochS) {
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

    private static List<Node> probe(List<String> arguments) {
        Programs.Output output = Programs.run(
                300,
                new ProcessBuilder(Stream.concat(PROBE.command().stream(), arguments.stream())
                        .toList()));
        if (!output.ok()) {
            throw Failure.run(
                    "the CUDA probe failed: %s",
                    Fmt.line(output.err().lines().findFirst().orElse("")));
        }
        return Source.of("the CUDA probe", output.out()).documents();
    }
}
