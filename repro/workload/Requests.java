package repro.workload;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import repro.base.Sha256;
import repro.base.Spool;
import repro.workload.random.LegacyRandom;

/**
 * The requests of one run of a point. {@link RequestFormat#body} makes the body of each.
 *
 * @param conversations a request that stands alone is a conversation of one turn
 * @param dueS when each is due, in seconds from the start, in rising order
 */
public record Requests(List<Conversation> conversations, double[] dueS) {
    /**
     * Variant 0 is what vllm bench serve sends. Any other has the same schedule and the same lengths, and starts each
     * prompt differently, so that a server's prefix cache holds nothing of it from another variant. The prompts of a
     * sharegpt or custom file get there by a number in front, which adds two to four tokens.
     */
    public static Requests of(PointSettings point, Tokenizer tokenizer, int variant) {
        return of(point, () -> tokenizer, variant);
    }

    /** Variant 0, with the point's or the model's tokenizer, which is started only if the dataset needs one. */
    public static Requests of(PointSettings point, String model) {
        if (Dataset.of(point.values()) instanceof SpokenTexts) {
            return of(
                    point,
                    () -> {
                        throw new IllegalStateException("texts to be spoken are not counted");
                    },
                    0);
        }
        try (Tokenizer tokenizer = Tokenizer.open(point, model)) {
            return of(point, tokenizer, 0);
        }
    }

    private static Requests of(PointSettings point, Supplier<Tokenizer> tokenizers, int variant) {
        Dataset dataset = Dataset.of(point.values());
        Release release = Release.of(point.values());
        Supplier<Tokenizer> tokenizer = () -> {
            tokenizers.get().follow(release);
            return tokenizers.get();
        };
        // vLLM's reader of traces seeds NumPy again, with 0 whatever --seed says.
        LegacyRandom legacy = new LegacyRandom(dataset instanceof TraceDataset ? 0 : point.seed());
        Dataset.Sample sample = dataset.sample(new Dataset.Draw(
                point.numPrompts(), point.seed(), variant, tokenizer, legacy, new Spool(), Pacing.of(point.values())));
        Load load = point.load();
        Requests requests = new Requests(
                sample.conversations(),
                load.selfTimed()
                        ? sample.timesS()
                        : load.arrivals(sample.conversations().size(), legacy, release));
        Limits.checkTokens(requests.inputTokens());
        return requests;
    }

    /** All that the client itself says, in order. */
    public List<Prompt> prompts() {
        return conversations.stream().flatMap(Conversation::prompts).toList();
    }

    /** What vLLM reports as total_input_tokens when the server does not count them for it. */
    public long inputTokens() {
        return prompts().stream().mapToLong(Prompt::tokens).sum();
    }

    /** A SHA-256 of the prompts and the answers' lengths, which shows whether two runs sent the same. */
    public String digest() {
        return Sha256.of(prompts().stream()
                .map(prompt -> Sha256.of(prompt.json().toString()) + prompt.maxTokens())
                .collect(Collectors.joining("\n")));
    }
}
