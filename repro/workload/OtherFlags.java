package repro.workload;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import repro.base.Failure;

/** The flags of vllm bench serve that are not a {@link Flag}: those that change no request, and those that we lack. */
final class OtherFlags {
    /** They concern its output, or a dataset that is itself refused by name. */
    private static final List<String> HARMLESS = words("""
            label disable-tqdm save-result save-detailed append-result metadata result-dir result-filename
            percentile-metrics plot-timeline timeline-itl-thresholds plot-dataset-stats ready-check-timeout-sec
            trust-remote-code no-stream lora-assignment custom-ensure-client-side-data no-reranker
            spec-bench-output-len spec-bench-category blazedit-min-distance blazedit-max-distance
            asr-max-audio-len-sec asr-min-audio-len-sec hf-subset hf-split hf-name hf-output-len bfcl-categories
            prefix-repetition-prefix-len prefix-repetition-suffix-len prefix-repetition-num-prefixes
            prefix-repetition-output-len speed-bench-dataset-subset speed-bench-output-len speed-bench-category
            random-batch-size random-mm-base-items-per-request random-mm-num-mm-items-range-ratio
            random-mm-limit-mm-per-prompt random-mm-bucket-config sonnet-input-len sonnet-output-len sonnet-prefix-len
            """);

    /** What repro lacks, each with a pattern for the values that ask for nothing and so are accepted. */
    private static final Map<String, String> LACKING = Map.of(
            "lora-modules", "",
            "use-beam-search", "",
            "enable-multimodal-chat", "",
            "skip-tokenizer-init", "",
            "profile", "",
            "insecure", "",
            "best-of", "1",
            "probe-request-rate", "0(\\.0*)?",
            "tokenizer-mode", "auto|hf");

    private static final Set<String> SWITCHES = Set.copyOf(words("""
            disable-tqdm save-result save-detailed append-result plot-timeline plot-dataset-stats trust-remote-code
            no-stream custom-ensure-client-side-data no-reranker use-beam-search enable-multimodal-chat
            skip-tokenizer-init profile insecure
            """));

    private OtherFlags() {}

    static Stream<String> keys() {
        return Stream.concat(HARMLESS.stream(), LACKING.keySet().stream().sorted());
    }

    /** Whether the flag, of either kind, takes no value. */
    static boolean isSwitch(String key) {
        return Flag.named(key).map(flag -> flag.label().isEmpty()).orElse(SWITCHES.contains(key));
    }

    /** Whether the flag, of either kind, takes every word up to the next flag. */
    static boolean takesMany(String key) {
        return List.of("header", "goodput", "metadata", "lora-modules", "each-input-len", "each-output-len")
                .contains(key);
    }

    static void refuseIfLacking(String key, String value) {
        String accepted = LACKING.get(key);
        if (accepted != null && !value.matches(accepted)) {
            throw Failure.input(
                    "--%s%s is a flag of vllm bench serve that repro lacks; to run without it, leave it out",
                    key, accepted.isEmpty() ? "" : " with this value");
        }
    }

    private static List<String> words(String text) {
        return List.of(text.strip().split("\\s+"));
    }
}
