package repro.gpu;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.base.Child;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Source;
import repro.engine.Sidecar;

/** Experiments on an NVIDIA card. They run in a process of their own, which gives all its memory back when it exits. */
public final class Cuda {
    private static final Sidecar PROBE = new Sidecar("CudaProbeMain");

    private Cuda() {}

    /** Fetches and builds the probe, for a compute node with no network. A run can do without it, so this never fails. */
    public static void prepare() {
        optional(Cuda::command);
    }

    /** Each visible card's measured memory bandwidth in GB/s, by UUID; none if it cannot be measured. */
    public static Map<String, Double> bandwidthsIfPossible(Telemetry telemetry) {
        return telemetry.device().equals("cuda") && telemetry.obstacle().isEmpty()
                ? optional(Cuda::bandwidths).orElse(Map.of())
                : Map.of();
    }

    /** The bandwidth of these cards together; NaN if any of them was not measured. */
    public static double total(Map<String, Double> bandwidths, List<Card> cards) {
        return cards.stream()
                .mapToDouble(card -> bandwidths.getOrDefault(card.uuid(), Double.NaN))
                .sum();
    }

    static Map<String, Double> bandwidths() {
        // CUDA gives every MIG slice its GPU's UUID, so one can come twice.
        return probe(List.of()).stream()
                .collect(Collectors.toMap(
                        card -> card.get("uuid").text(),
                        card -> card.get("bandwidth_gb_s").number(),
                        Math::min));
    }

    static List<Node> probe(List<String> arguments) {
        Programs.Finished output = Programs.run(
                300,
                new ProcessBuilder(
                        Stream.concat(command().stream(), arguments.stream()).toList()));
        // The JVM and the driver may print warnings among the results.
        String results =
                output.out().lines().filter(line -> line.startsWith("{")).collect(Collectors.joining("\n"));
        if (!output.ok() || results.isEmpty()) {
            throw Failure.run(
                    "the CUDA probe failed: %s",
                    Fmt.line(output.err().lines().findFirst().orElse("it saw no card")));
        }
        return Source.of("the CUDA probe", results).documents();
    }

    private static List<String> command() {
        String processor = System.getProperty("os.arch");
        if (!List.of("amd64", "x86_64").contains(processor)) {
            throw Failure.run("JCuda, which the CUDA probe uses, has no library for %s", processor);
        }
        return PROBE.command();
    }

    static <T> Optional<T> optional(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (Failure | UncheckedIOException e) {
            Child.stayIfExiting();
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            Progress.say("The bandwidth was not measured: %s", e.getMessage());
            return Optional.empty();
        }
    }
}
