package repro.format.claim;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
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

    /** Longer keys are cut to this before they are compared. */
    private static final int LONGEST = 60;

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
                                : "did you mean '" + nearest(key, known) + "'?");
            }
        }
    }

    /** The known key with the fewest edits, where one that holds the typed key whole counts as one edit away. */
    private static String nearest(String key, List<String> known) {
        String typed = key.substring(0, Math.min(LONGEST, key.length())).toLowerCase(Locale.ROOT);
        return known.stream()
                .min(Comparator.comparing(other ->
                        Math.min(edits(typed, other), typed.length() > 3 && other.contains(typed) ? 1.5 : LONGEST)))
                .orElseThrow();
    }

    /** Levenshtein's distance. */
    private static int edits(String from, String to) {
        int[] previous = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int[] current = new int[to.length() + 1];
            current[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = previous[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                current[j] = Math.min(replace, 1 + Math.min(previous[j], current[j - 1]));
            }
            previous = current;
        }
        return previous[to.length()];
    }
}
