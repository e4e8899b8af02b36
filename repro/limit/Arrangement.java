package repro.limit;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.result.Fact;
import repro.result.Setup;

/** How the engine ran the model, as far as its flags and a file's labels tell. */
public final class Arrangement {
    /** Whether a step could give several tokens. */
    public enum Speculation {
        ON,
        OFF,
        UNKNOWN
    }

    private static final String GPU_LAYERS = "ngl|(n-)?gpu-layers";
    private static final String NO = "(none|no|off|false|0)( |$)";
    private static final String METHODS = "draft|mtp|eagle|ngram|medusa|lookahead|dflash|dllm|diffusion";
    private static final Pattern DRAFTING = Pattern.compile(
            " (([a-z]+[.-])*(spec|speculat[a-z]+|" + METHODS + ")(\\d|[.,-][\\w.,-]*)?|md|hfd) (?!" + NO + ")");
    private static final Pattern NOT_DRAFTING = Pattern.compile(" spec(ulation|-decoding|ulative)? " + NO);
    private static final Pattern OFFLOAD = Pattern.compile(
            " ((ncmoe|n-cpu-moe|cpu-offload-gb|offload|ot|override-tensor) (?!" + NO + ")|(cmoe|cpu-moe) )");

    /** Flags and labels alike, as words such as " tensor-parallel-size 2 ". */
    private final String words;

    private final Setup setup;

    Arrangement(Setup setup) {
        this.setup = setup;
        words = Stream.concat(
                        Stream.of(
                                setup.engine().build().value(),
                                setup.engine().flags().value()),
                        setup.labels().entrySet().stream()
                                .filter(label -> !label.getKey().startsWith("model "))
                                .map(label ->
                                        label.getKey() + " " + label.getValue().value()))
                .collect(Collectors.joining(" ", " ", " "))
                .toLowerCase(Locale.ROOT)
                .replace('_', '-')
                .replaceAll("[='\"\\s]+-{0,2}", " ");
    }

    /** How many devices worked together; 1 if nothing says. */
    int devices() {
        // With attention in parallel over data, SGLang counts the same cards twice.
        double copies = words.contains(" enable-dp-attention ") ? 1 : number("dp(-size)?|data-parallel(-size)?", 1);
        double split = number("tp(-size)?|tensor-parallel(-size)?", 1)
                * number("pp(-size)?|pipeline-parallel(-size)?", 1)
                * number("pcp-size", 1);
        double listed = number("(num|n)-gpus?|gpus|gpu-count|ep(-size)?", 0);
        return (int) Math.min(
                1e5,
                Math.max(
                        Math.max(1, split * copies),
                        Math.max(listed, number("num-prefill-gpu", 0) + number("num-decode-gpu", 0))));
    }

    /** Whether the engine gives each device some layers, so that they take turns. */
    boolean byLayers() {
        return engineIs("llama[.-]?(cpp|server|bench)|ollama|lm ?studio")
                && value("sm|split-mode").matches("|layer|none");
    }

    /** Whether machines that the set-up does not name took part. */
    boolean remote() {
        return words.matches(".*[ ,]rpc[ ,].*");
    }

    /** Whether llama.cpp left all the layers to the processor. */
    boolean onProcessor() {
        return number(GPU_LAYERS, 1) == 0 || value("backend").equals("cpu");
    }

    /** Whether some of the weights were kept in the computer's own memory. */
    boolean offload(int layers) {
        return OFFLOAD.matcher(words).find() || (!onProcessor() && number(GPU_LAYERS, layers) < layers);
    }

    /** A command without a word of it leaves it off, unless it names a file of further settings. */
    Speculation speculation() {
        if (DRAFTING.matcher(words).find()) {
            return Speculation.ON;
        }
        Fact flags = setup.engine().flags();
        boolean wholeCommand = flags.known()
                && flags.certain()
                && engineIs("vllm|sglang|llama.cpp")
                && !words.matches(".*( config |preset|\\$|\\.\\.\\.|…|hidden|spec(?!ial)|" + METHODS + ").*")
                && !setup.model().name().value().matches("(?is).*(" + METHODS + ").*");
        return wholeCommand || NOT_DRAFTING.matcher(words).find() ? Speculation.OFF : Speculation.UNKNOWN;
    }

    /** What the engine was told to turn the weights into; empty if nothing. */
    String quantisation() {
        return value("quantization|quant|torchao-config").replaceFirst("^(none|null)$", "");
    }

    /** Engines keep the cache at 16 bits unless they are told otherwise. */
    double cacheBits() {
        String types = value("kv-cache-dtype") + value("ctk|cache-type-k") + value("ctv|cache-type-v");
        return types.matches("(f16|bf16|f32|auto|bfloat16|float16)*")
                ? 16
                : types.matches("(fp8\\S*|int8|q8-0|f16)+") ? 8 : 4;
    }

    private boolean engineIs(String names) {
        return setup.engine().name().value().matches("(?is)(" + names + ").*");
    }

    private double number(String names, double otherwise) {
        String value = value(names);
        return value.matches("\\d{1,5}") ? Double.parseDouble(value) : otherwise;
    }

    /** The last value of a flag or label with one of these names; empty if there is none. */
    private String value(String names) {
        return Pattern.compile("(?<= (" + names + ") )\\S+")
                .matcher(words)
                .results()
                .map(MatchResult::group)
                .reduce((_, last) -> last)
                .orElse("");
    }
}
