package repro.workload;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The flags that shape a workload. Their names, meanings and defaults are those of vllm bench serve 0.32, where it has them. */
public enum Flag {
    DATASET_NAME(
            "NAME",
            "random",
            "random, sharegpt, custom, timed_trace or conversation_trace; for speech, sentences or custom"),
    DATASET_PATH("FILE", "", "The dataset's file"),
    NUM_PROMPTS("N", "1000", "Requests at each point, or conversations"),
    TURNS(
            "N,...",
            "",
            "Hold conversations of N turns, or of a file's first N. The rate and the cap then count conversations"),
    THINK_TIME("S,...", "", "Seconds from an answer's end to the next turn (default: a trace's own, or else 0)"),
    SEED("N", "0", "Decides the prompts and the schedule"),
    TOKENIZER("NAME", "", "A hub name, or a folder with tokenizer.json (default: the model's)"),
    INPUT_LEN("N,...", "", "Replaces --random-input-len"),
    OUTPUT_LEN("N,...", "", "Replaces the output length of random, sharegpt and custom"),
    RANDOM_INPUT_LEN("N,...", "1024", "Tokens in a random prompt"),
    RANDOM_OUTPUT_LEN("N,...", "128", "Tokens in its answer"),
    RANDOM_RANGE_RATIO("R", "0", "Lengths vary by this fraction either way; or {\"input\": R, \"output\": R}"),
    RANDOM_PREFIX_LEN(
            "N,...", "0", "Further tokens that every random prompt starts with; with --turns, a shared system prompt"),
    EACH_INPUT_LEN("N...", "", "Tokens in each random prompt, in turn. This flag is repro's own"),
    EACH_OUTPUT_LEN("N...", "", "Tokens in each answer, in the same way"),
    SHAREGPT_OUTPUT_LEN("N,...", "", "Tokens in an answer (default: as many as the file's answer has)"),
    CUSTOM_OUTPUT_LEN("N,...", "256", "Tokens in an answer; -1 takes each line's output_tokens"),
    SKIP_CHAT_TEMPLATE("", "", "Send custom prompts without the tokenizer's chat template"),
    CHAT_TEMPLATE_KWARGS("JSON", "{}", "Variables for that template"),
    DISABLE_SHUFFLE("", "", "Keep the file's order"),
    NO_OVERSAMPLE("", "", "Do not repeat prompts when the file has too few"),
    TIMED_TRACE_CHUNK_HASH_SIZE("N", "16", "Tokens that one hash of a trace stands for; Mooncake has 512"),
    TIMED_TRACE_SEC_MULTIPLIER("X", "1", "Seconds in a unit of its timestamps; Mooncake has 0.001"),
    TIMED_TRACE_LABEL_TIMESTAMP("KEY", "timestamp", "The trace's key for the time"),
    TIMED_TRACE_LABEL_INPUT_LENGTH("KEY", "input_length", "Its key for the prompt's length"),
    TIMED_TRACE_LABEL_OUTPUT_LENGTH("KEY", "output_length", "Its key for the answer's length"),
    TIMED_TRACE_LABEL_HASH_IDS("KEY", "hash_ids", "Its key for the hashes"),
    SELF_TIMED("", "", "Follow the trace's timestamps, which is the default for timed_trace"),
    NO_SELF_TIMED("", "", "Follow --request-rate instead"),
    REQUEST_RATE("R,...", "inf", "Requests a second; inf sends all at once"),
    BURSTINESS("B", "1", "1 is a Poisson process, less is burstier, and inf is evenly spaced"),
    RAMP_UP_STRATEGY("HOW", "", "Raise the rate during the run: linear or exponential"),
    RAMP_UP_START_RPS("R", "", "The ramp's first rate"),
    RAMP_UP_END_RPS("R", "", "The ramp's last rate"),
    MAX_CONCURRENCY("N,...", "", "The most requests in flight (default: no cap)"),
    NUM_WARMUPS("N", "0", "Requests sent first and not measured"),
    BACKEND("NAME", "openai", "openai or vllm for completions, openai-chat for chat, openai-audio-speech for speech"),
    ENDPOINT("PATH", "", "Where requests go (default: the backend's usual path)"),
    SERVED_MODEL_NAME("NAME", "", "The model's name in requests, if it is not --model"),
    IGNORE_EOS("", "", "Generate to the full length; always on for random and for traces"),
    LOGPROBS("N", "", "Ask for this many log probabilities with each token"),
    TOP_P("P", "", "Sampling: top_p"),
    TOP_K("K", "", "Sampling: top_k"),
    MIN_P("P", "", "Sampling: min_p"),
    TEMPERATURE("T", "", "Sampling: temperature (default: the server's)"),
    FREQUENCY_PENALTY("X", "", "Sampling: frequency_penalty"),
    PRESENCE_PENALTY("X", "", "Sampling: presence_penalty"),
    REPETITION_PENALTY("X", "", "Sampling: repetition_penalty"),
    EXTRA_BODY("JSON", "{}", "Fields to add to each request, or to replace in it"),
    SAMPLE_RATE("HZ", "", "The rate of raw PCM from a speech server that does not state it (default: 24000)"),
    HEADER("KEY=VALUE...", "", "Headers for each request. They are never saved"),
    REQUEST_ID_PREFIX("TEXT", "", "What each X-Request-Id starts with"),
    GOODPUT(
            "KEY:MS...",
            "",
            "Limits that a good request meets: ttft, tpot and e2el; for speech audio_ttfp, first_sound, stall and e2el"),
    NO_SERVER_METRICS("", "", "Do not read the server's /metrics"),
    METRIC_PERCENTILES("P,...", "99", "Further percentiles to report"),
    VLLM_RELEASE("VERSION", "0.32", "Make the requests as this release of vLLM did");

    private final String label;
    private final String byDefault;
    private final String help;

    Flag(String label, String byDefault, String help) {
        this.label = label;
        this.byDefault = byDefault;
        this.help = help;
    }

    /** The flag with this name, such as {@code num-prompts}. */
    public static Optional<Flag> named(String key) {
        return Arrays.stream(values()).filter(flag -> flag.key().equals(key)).findFirst();
    }

    /** Its name without the leading dashes. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The value that holds when the flag is not given, or empty if there is none. */
    public String byDefault() {
        return byDefault;
    }

    String label() {
        return label;
    }

    String help() {
        return help + (byDefault.isEmpty() || byDefault.equals("{}") ? "." : " (default: " + byDefault + ").");
    }

    /** The general flag that takes this one's place when it is given; this one if there is none. */
    Flag replacedBy() {
        return switch (this) {
            case RANDOM_INPUT_LEN -> INPUT_LEN;
            case RANDOM_OUTPUT_LEN, SHAREGPT_OUTPUT_LEN, CUSTOM_OUTPUT_LEN -> OUTPUT_LEN;
            default -> this;
        };
    }

    /** Whether a list of values makes one point for each. */
    public boolean sweeps() {
        return label.endsWith(",...") && this != METRIC_PERCENTILES;
    }

    @Override
    public String toString() {
        return "--" + key();
    }
}
