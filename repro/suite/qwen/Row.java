package repro.suite.qwen;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import repro.analysis.Stats;
import repro.base.Node;

/**
 * One prompt's answer: its raw times, and all that follows from them.
 *
 * @param tokensS when each token came; in files that time only chunks, when each chunk did
 * @param window how many tokens the headline covers
 */
record Row(Node node, double[] chunksS, double[] tokensS, boolean byChunk, int window) {
    static final String BY_CHUNK = "openai_stream_content_or_reasoning_delta";

    static Row of(Node node, int window) {
        double[] chunksS = node.get("chunk_offsets_s").numbers();
        Node tokens = node.get("token_id_offsets_s");
        boolean byChunk = tokens.listOrEmpty().isEmpty()
                || node.get("token_timing_source").textOr("").equals(BY_CHUNK);
        return new Row(node, chunksS, byChunk ? chunksS : tokens.numbers(), byChunk, window);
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
        return Stats.min(tokensS.length == 0 ? Double.NaN : tokensS[0], ids.length == 0 ? Double.NaN : ids[0]);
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
        return Double.isNaN(windowS())
                ? Double.NaN
                : Arrays.stream(tokensS)
                                .filter(t -> t > tokensS[0] && t <= tokensS[window - 1])
                                .count()
                        / windowS();
    }

    double afterTtftRate() {
        return completionTokens() > 0 && elapsedS() > ttftS()
                ? completionTokens() / (elapsedS() - ttftS())
                : Double.NaN;
    }

    double wallRate() {
        return completionTokens() > 0 ? completionTokens() / elapsedS() : Double.NaN;
    }

    /** The times at which tokens came. Each is one step of the engine. */
    double[] stepsS() {
        return Arrays.stream(tokensS).distinct().toArray();
    }

    /** How many tokens each step brought. */
    int[] stepSizes() {
        Map<Double, Integer> sizes = new LinkedHashMap<>();
        Arrays.stream(tokensS).forEach(t -> sizes.merge(t, 1, Integer::sum));
        return sizes.values().stream().mapToInt(Integer::intValue).toArray();
    }

    /** The steps within the headline's window. */
    double windowSteps() {
        return Double.isNaN(windowS())
                ? Double.NaN
                : Arrays.stream(tokensS, 0, window).distinct().count() - 1;
    }

    double windowS() {
        return tokensS.length >= window && tokensS[window - 1] > tokensS[0]
                ? tokensS[window - 1] - tokensS[0]
                : Double.NaN;
    }

    double tpotS() {
        return tokensS.length > 1 ? (tokensS[tokensS.length - 1] - tokensS[0]) / (completionTokens() - 1) : Double.NaN;
    }
}
