package repro.suite.qwen;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.base.Node;
import repro.result.Request;

/**
 * One prompt's answer: its raw times, and all that follows from them.
 *
 * @param tokensS when each token came; in files that time only chunks, when each chunk did
 * @param window how many tokens the headline covers
 */
record QwenRow(Node node, double[] chunksS, double[] tokensS, boolean byChunk, int window) {
    static final String BY_CHUNK = "openai_stream_content_or_reasoning_delta";

    /** Our own runs set this key where the stream was buffered: its raw times are kept, and no token time follows from them. */
    static final String BUFFERED = "buffered";

    /** Our own runs set this key where only chunks were timed. The publisher's files then count each chunk as a token. */
    static final String BY_FINAL_COUNT = "rate_from_final_count";

    /** Our own runs set this key where the chunks do not stand for all counted tokens: for how many they do, or 0 if that is not known. */
    static final String STREAMED = "streamed_tokens";

    static QwenRow of(Node node, int window) {
        double[] chunksS = node.get("chunk_offsets_s").numbers();
        Node tokens = node.get("token_id_offsets_s");
        boolean byChunk = tokens.listOrEmpty().isEmpty()
                || node.get("token_timing_source").textOr("").equals(BY_CHUNK);
        return new QwenRow(node, chunksS, byChunk ? chunksS : tokens.numbers(), byChunk, window);
    }

    String id() {
        return node.get("prompt_id").text();
    }

    /** The engine's count, from its usage where the file kept that. NaN if it gave none. */
    double completionTokens() {
        Node usage = node.at("/usage/completion_tokens");
        return (usage.present() ? usage : node.get("completion_tokens")).numberOrNaN();
    }

    double cachedTokens() {
        return (node.get("usage").exists()
                        ? node.at("/usage/prompt_tokens_details/cached_tokens")
                        : node.get("cached_tokens"))
                .numberOrNaN();
    }

    int timedIds() {
        return node.get("token_id_offsets_s").json().size();
    }

    double elapsedS() {
        return node.get("elapsed_s").number();
    }

    double ttftS() {
        double[] ids = node.get("token_id_offsets_s").numbersOrNaN();
        return buffered()
                ? Double.NaN
                : Stats.min(tokensS.length == 0 ? Double.NaN : tokensS[0], ids.length == 0 ? Double.NaN : ids[0]);
    }

    /** The publisher's headline: 100 tokens over the 99 intervals between them. */
    double publishedRate() {
        return window / windowS();
    }

    /** The same with as many tokens as intervals. */
    double intervalRate() {
        return (window - 1) / windowS();
    }

    /** Every token after the first chunk, up to the end of the chunk that holds token 100. */
    double wholeChunkRate() {
        return Double.isNaN(windowS()) || tokensPerTime() > 1
                ? intervalRate()
                : Arrays.stream(tokensS)
                                .filter(t -> t > tokensS[0] && t <= tokensS[window - 1])
                                .count()
                        / windowS();
    }

    double afterTtftRate() {
        return streamedTokens() > 0 && elapsedS() > ttftS() ? streamedTokens() / (elapsedS() - ttftS()) : Double.NaN;
    }

    double wallRate() {
        return streamedTokens() > 0 ? completionTokens() / elapsedS() : Double.NaN;
    }

    /** When each step of the engine came. Two chunks that arrived in one read share a time, and are still two steps. */
    double[] stepsS() {
        int[] sizes = stepSizes();
        double[] stepsS = new double[sizes.length];
        for (int step = 0, token = 0; step < sizes.length; token += sizes[step++]) {
            stepsS[step] = tokensS[token];
        }
        return stepsS;
    }

    /** How many tokens each step brought. Chunks that share a time are taken to share its tokens evenly. */
    int[] stepSizes() {
        Map<Double, Integer> chunks = counts(chunksS);
        return counts(tokensS).entrySet().stream()
                .flatMapToInt(tokens -> {
                    int steps = Math.clamp(chunks.getOrDefault(tokens.getKey(), 1), 1, tokens.getValue());
                    return IntStream.range(0, steps).map(step -> (tokens.getValue() + step) / steps);
                })
                .toArray();
    }

    /** The steps within the headline's window, after the first. */
    double windowSteps() {
        if (Double.isNaN(windowS()) || tokensPerTime() > 1) {
            return Double.isNaN(windowS()) ? Double.NaN : (window - 1) / tokensPerTime();
        }
        int[] sizes = stepSizes();
        int steps = 0;
        for (int tokens = sizes[0]; tokens < window; tokens += sizes[steps]) {
            steps++;
        }
        return steps;
    }

    /** From the first token to the last of the headline's. Where a timed chunk holds several, that is at the chunks' mean pace. */
    double windowS() {
        double each = tokensPerTime();
        if (untimed() || Math.round(tokensS.length * each) < window) {
            return Double.NaN;
        }
        int last = Math.min(tokensS.length - 1, (int) Math.ceil((window - 1) / each));
        return tokensS[last] > tokensS[0] ? (tokensS[last] - tokensS[0]) * ((window - 1) / (last * each)) : Double.NaN;
    }

    /** Whether no rate follows from its times. */
    boolean untimed() {
        return buffered() || streamedTokens() == 0;
    }

    private double streamedTokens() {
        return node.get(STREAMED).present() ? node.get(STREAMED).number() : completionTokens();
    }

    private boolean buffered() {
        return node.get(BUFFERED).flag();
    }

    /** The row in the common model. */
    Request request() {
        return Request.ok(
                Request.Send.UNKNOWN,
                new Request.Times(ttftS(), Stats.max(tokensS), elapsedS(), chunksS),
                new Request.Tokens(
                        node.get("prompt_tokens").numberOrNaN(),
                        streamedTokens() == 0 && node.get(STREAMED).present() ? Double.NaN : completionTokens(),
                        Double.NaN,
                        streamedTokens() - 1));
    }

    /** How many tokens each of {@code tokensS} stands for. One more token than chunks is the end of the text, which no chunk holds. */
    private double tokensPerTime() {
        return node.get(BY_FINAL_COUNT).flag() && tokensS.length > 0 && streamedTokens() > tokensS.length + 1
                ? streamedTokens() / tokensS.length
                : 1;
    }

    private static Map<Double, Integer> counts(double[] timesS) {
        Map<Double, Integer> counts = new LinkedHashMap<>();
        Arrays.stream(timesS).forEach(timeS -> counts.merge(timeS, 1, Integer::sum));
        return counts;
    }
}
