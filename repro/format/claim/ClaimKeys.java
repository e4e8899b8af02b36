package repro.format.claim;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Spelling;
import repro.format.command.BenchFlags;
import repro.format.llamabench.LlamaBench;
import repro.format.reading.Workloads;
import repro.result.Metric;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.workload.Flag;

/** The keys that a claim file may have. Any other is refused, because a misspelt key would silently drop a figure. */
final class ClaimKeys {
    static final List<String> TOP = List.of("points", "source", "setup", "serve", "command", "workload");

    static final List<String> SETUP = Stream.of(
                    Setup.GPU,
                    Setup.MODEL,
                    Setup.PRECISION,
                    Setup.PRICE,
                    Setup.ENGINE,
                    Setup.ENGINE_FLAGS,
                    Setup.CPU,
                    Setup.CORES,
                    Setup.MEMORY,
                    Setup.SYSTEM)
            .map(name -> name.replace(' ', '_'))
            .toList();

    static final List<String> COUNTS =
            List.of(Run.COMPLETED, Run.FAILED, Run.CUT_SHORT, Run.DURATION, Run.INPUT_TOKENS, Run.OUTPUT_TOKENS);

    static final List<String> POINT = Stream.of(
                    Metric.KEYS,
                    List.of("request_rate", "max_concurrency", "input_len", "output_len", "num_prompts", "repeats"),
                    COUNTS,
                    List.of(Workload.TEST, "setup", "serve", "command", "workload"))
            .flatMap(List::stream)
            .toList();

    /** The flags of the benchmark, and the settings that readers add for other tools. */
    static final List<String> WORKLOAD = Stream.of(
                    Arrays.stream(Flag.values())
                            .filter(flag -> flag != Flag.HEADER)
                            .map(Flag::key),
                    BenchFlags.NOT_REPLAYED.stream().sorted(),
                    Stream.of(
                            Workload.TOOL,
                            Workloads.DURATION,
                            Workload.CONVERSATIONS,
                            BenchFlags.SGLANG_RATIO,
                            "sglang-backend",
                            "input-stdev",
                            "output-stdev",
                            LlamaBench.VARIANT))
            .flatMap(keys -> keys)
            .toList();

    private ClaimKeys() {}

    static void check(Node object, List<String> known) {
        check(object, known, _ -> false);
    }

    static void check(Node object, List<String> known, Predicate<String> alsoKnown) {
        for (String key : object.members().keySet()) {
            if (!known.contains(key) && !alsoKnown.test(key)) {
                throw Failure.input(
                        "%s: unknown key '%s'%s; %s",
                        object.file(),
                        Fmt.line(key),
                        object.pointer().isEmpty() ? "" : " in " + object.pointer(),
                        key.matches("[\\d.]+")
                                ? "write numbers without a comma, as in 1234.5"
                                : "did you mean '"
                                        + Spelling.nearest(key, known, 1).getFirst() + "'?");
            }
        }
    }
}
