package repro.client;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import repro.analysis.Stats;
import repro.result.Request;
import repro.result.Request.Status;

/**
 * A streamed answer and its timing. Times ending in S are on {@link repro.base.Clock}; offsets count from the send.
 *
 * @param plannedS when it should have been sent: at its arrival, or behind a cap when a place came free
 * @param waitedS how long a cap on concurrency held it back before {@code plannedS}; part of no latency
 * @param chunkOffsetsS the arrival of each chunk that held text
 * @param stepOffsetsS the arrival of each chunk that held a token, which may be half a character and so no text
 * @param tokenOffsetsS the arrival of each token, shared within a chunk; the chunks' where the engine does not say more
 * @param unshownSteps how many of the first steps were empty deltas, which vLLM's client does not time
 * @param tokens the engine's count, or failing that ours. No figure rests on one that is in doubt
 * @param resent whether the connection closed unanswered and it was sent again; its times count from the first send
 * @param error why it failed; its times are then no latency sample
 */
public record Completion(
        double plannedS,
        double waitedS,
        double sentS,
        double doneS,
        double[] chunkOffsetsS,
        double[] stepOffsetsS,
        double[] tokenOffsetsS,
        int unshownSteps,
        Timing timing,
        int tokens,
        Count count,
        @Nullable Integer promptTokens,
        @Nullable Integer cachedTokens,
        String text,
        int reasoningChunks,
        String responseId,
        String finishReason,
        boolean resent,
        Status status,
        @Nullable String error) {

    /** A proxy's smallest usual buffer, 4 KiB, holds more chunks than this; a step of speculative decoding holds fewer. */
    private static final int BUFFERED_BUNCH = 8;

    /** An answer that is over sooner than this was not held back for long enough to matter. */
    private static final double SHORTEST_BUFFERED_S = 0.02;

    /** At over 2,000 chunks a second, bunches form in the sockets alone. */
    static final double QUICKEST_BUFFERED_PACE_S = 0.5e-3;

    /** How the tokens in each chunk are known. */
    public enum Timing {
        TOKEN_IDS,
        RUNNING_COUNT,
        /** They are not: a chunk may hold several. */
        CHUNKS
    }

    /**
     * What the signals of an answer bear out.
     *
     * @param streamed how many of its tokens its chunks stand for; 0 if that is not known
     * @param paced how many of those came after the first arrival, up to the last; 0 if that is not known
     * @param remarks each with the words for this answer
     */
    public record Count(int streamed, int paced, Map<Remark, String> remarks) {}

    public static Completion of(Exchange exchange) {
        return CompletionReader.read(exchange, TextCounter.ROUGH);
    }

    /** As the model of results has it, for an answer that was free to stop when it liked. */
    public Request request() {
        return request(Double.NaN);
    }

    /** The same for an answer that had to have this many tokens. A buffered stream has no token times. */
    public Request request(double requiredTokens) {
        boolean buffered = buffered();
        return new Request(
                status,
                error == null ? "" : error,
                new Request.Send(plannedS - waitedS, sentS, waitedS),
                Request.Times.ofChunks(buffered ? new double[0] : stepOffsetsS, elapsedS()),
                new Request.Tokens(
                        promptTokens == null ? Double.NaN : promptTokens,
                        outputTokens(),
                        requiredTokens,
                        buffered ? 0 : count.paced(),
                        Double.NaN,
                        cachedTokens == null ? Double.NaN : cachedTokens,
                        tokenOffsetsS.length));
    }

    /** {@link #tokens}, or NaN if they are in doubt. */
    public double outputTokens() {
        return ok() && count.remarks().containsKey(Remark.TOKENS_IN_DOUBT) ? Double.NaN : tokens;
    }

    /** Whether the server counted the tokens, in its chunks or at the end. */
    public boolean counted() {
        return !count.remarks().containsKey(Remark.TOKENS_COUNTED_HERE);
    }

    public boolean ok() {
        return status == Status.OK;
    }

    /** Whether its chunks came in large bunches, so that their times are a buffer's and not the engine's. */
    public boolean buffered() {
        int bunches = 1;
        for (int i = 1; i < stepOffsetsS.length; i++) {
            bunches += stepOffsetsS[i] - stepOffsetsS[i - 1] > Timeline.TOGETHER_S ? 1 : 0;
        }
        return stepOffsetsS.length >= BUFFERED_BUNCH * bunches
                && stepOffsetsS[stepOffsetsS.length - 1]
                        >= Math.max(SHORTEST_BUFFERED_S, stepOffsetsS.length * QUICKEST_BUFFERED_PACE_S);
    }

    public double ttftS() {
        return ok() ? request().times().firstTokenS() : Double.NaN;
    }

    public double elapsedS() {
        return doneS - sentS;
    }

    /** Seconds a token after the first. */
    public double tpotS() {
        return request().tpotMs() / 1e3;
    }

    /** Seconds from one chunk to the next, on average. */
    public double chunkGapS() {
        return Stats.mean(request().gapsMs()) / 1e3;
    }
}
