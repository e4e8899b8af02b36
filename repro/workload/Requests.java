package repro.workload;

import java.util.List;
import java.util.stream.Collectors;
import repro.base.Sha256;
import repro.base.Spool;
import repro.workload.random.LegacyRandom;

/**
 * The requests of one run of a point. {@link RequestFormat#body} makes the body of each.
 *
 * @param dueS when each is due, in seconds from the start, in rising order
 */
public record Requests(List<Prompt> prompts, double[] dueS) {
    /**
     * Variant 0 is what vllm bench serve sends. Any other has the same schedule and the same lengths, and starts each
     * prompt differently, so that a server's prefix cache holds nothing of it from another variant. The prompts of a
     * sharegpt or custom file get there by a number in front, which adds two to four tokens.
     */
    public static Requests of(PointSettings point, Tokenizer tokenizer, int variant) {
        Dataset dataset = Dataset.of(point.values());
        Release release = Release.of(point.values());
        tokenizer.follow(release);
        // vLLM's reader of traces seeds NumPy again, with 0 whatever --seed says.
        LegacyRandom legacy = new LegacyRandom(dataset instanceof TraceDataset ? 0 : point.seed());
        Dataset.Sample sample = dataset.sample(
                new Dataset.Draw(point.numPrompts(), point.seed(), variant, tokenizer, legacy, new Spool()));
        Load load = point.load();
        Requests requests = new Requests(
                sample.prompts(),
                load.selfTimed()
                        ? sample.timesS()
                        : load.arrivals(sample.prompts().size(), legacy, release));
        Limits.checkTokens(requests.inputTokens());
        return requests;
    }

    /** What vLLM reports as total_input_tokens when the server does not count them for it. */
    public long inputTokens() {
        return prompts.stream().mapToLong(Prompt::tokens).sum();
    }

    /** A SHA-256 of the prompts and the answers' lengths, which shows whether two runs sent the same. */
    public String digest() {
        return Sha256.of(prompts.stream()
                .map(prompt -> Sha256.of(prompt.json().toString()) + prompt.maxTokens())
                .collect(Collectors.joining("\n")));
    }
}
