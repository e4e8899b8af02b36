package repro.client;

import org.jspecify.annotations.Nullable;

/**
 * A streamed answer and its timing. Times ending in S are on {@link repro.base.Clock}; offsets count from the send.
 *
 * @param plannedS when it should have been sent: at its arrival, or behind a cap when a place came free
 * @param waitedS how long a cap on concurrency held it back before {@code plannedS}; part of no latency
 * @param resent whether the connection closed unanswered and it was sent again; its times count from the first send
 * @param chunkOffsetsS the arrival of each chunk that held text
 * @param tokenOffsetsS the arrival of each token, shared within a chunk; the chunks' where the engine does not say more
 * @param tokens the engine's count, or failing that the number timed
 * @param error why it failed; its times are then no latency sample
 */
public record Completion(
        double plannedS,
        double waitedS,
        double sentS,
        double doneS,
        double[] chunkOffsetsS,
        double[] tokenOffsetsS,
        Timing timing,
        int tokens,
        @Nullable Integer promptTokens,
        @Nullable Integer cachedTokens,
        String text,
        int reasoningChunks,
        String responseId,
        String finishReason,
        boolean resent,
        @Nullable String error) {

    /** How the tokens in each chunk are known. */
    public enum Timing {
        TOKEN_IDS,
        RUNNING_COUNT,
        /** They are not: a chunk may hold several. */
        CHUNKS
    }

    public static Completion of(Exchange exchange) {
        return new CompletionReader().read(exchange);
    }

    public boolean ok() {
        return error == null;
    }

    public double ttftS() {
        return ok() && tokenOffsetsS.length > 0 ? tokenOffsetsS[0] : Double.NaN;
    }

    public double elapsedS() {
        return doneS - sentS;
    }

    /** Seconds a token after the first. */
    public double tpotS() {
        return ok() && tokens > 1 && tokenOffsetsS.length > 1
                ? (tokenOffsetsS[tokenOffsetsS.length - 1] - ttftS()) / (tokens - 1)
                : Double.NaN;
    }

    /** Seconds from one chunk to the next, on average. */
    public double chunkGapS() {
        int last = chunkOffsetsS.length - 1;
        return ok() && last > 0 ? (chunkOffsetsS[last] - chunkOffsetsS[0]) / last : Double.NaN;
    }
}
