package repro.client;

import it.unimi.dsi.fastutil.bytes.ByteArrayList;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.client.Completion.Timing;
import repro.result.Request.Status;

/** Turns the stamped bytes of an answer into token times. Each thread has one, whose buffers serve for answer after answer. */
final class CompletionReader {
    private static final int MOST_TOKENS = 4_000_000;
    private static final ThreadLocal<CompletionReader> OF_THREAD = ThreadLocal.withInitial(CompletionReader::new);

    private final Stencils stencils = new Stencils();
    private final Body body = new Body();
    private final DoubleArrayList byChunk = new DoubleArrayList();
    private final DoubleArrayList byStep = new DoubleArrayList();
    private final DoubleArrayList byId = new DoubleArrayList();
    private final DoubleArrayList byCount = new DoubleArrayList();

    /** The chunks' strings one after the other, still escaped. They are decoded once, at the end. */
    private final ByteArrayList escapedText = new ByteArrayList();

    /** Some engines put 0, or nothing, in every chunk but the last. That is no running count. */
    private boolean countRuns;

    private int tokens;
    private int events;
    private int reasoningChunks;
    private int promptTokens;
    private int cachedTokens;
    private @Nullable String error;
    private String responseId = "";
    private String finishReason = "";

    static Completion read(Exchange exchange) {
        return OF_THREAD.get().clear().completion(exchange);
    }

    private CompletionReader clear() {
        byChunk.clear();
        byStep.clear();
        byId.clear();
        byCount.clear();
        escapedText.clear();
        countRuns = true;
        tokens = 0;
        events = 0;
        reasoningChunks = 0;
        promptTokens = Chunk.NOT_STATED;
        cachedTokens = Chunk.NOT_STATED;
        error = null;
        responseId = "";
        finishReason = "";
        return this;
    }

    private Completion completion(Exchange exchange) {
        String text = "";
        try {
            ServerEvents.read(
                    exchange.body(body),
                    (bytes, from, length, offsetS) ->
                            add(stencils.read(bytes, from, from + length, events == 0), offsetS));
            text = Chunk.unescape(escapedText.elements(), 0, escapedText.size());
        } catch (IOException e) {
            error = "the stream holds an event that is not a completion chunk";
        }
        Timing timing = !byId.isEmpty()
                ? Timing.TOKEN_IDS
                : countRuns && !byCount.isEmpty() && !byChunk.isEmpty() ? Timing.RUNNING_COUNT : Timing.CHUNKS;
        DoubleArrayList offsets = switch (timing) {
            case TOKEN_IDS -> byId;
            case RUNNING_COUNT -> byCount;
            case CHUNKS -> byChunk;
        };
        Status status = status(exchange, offsets.isEmpty());
        // As a rule each chunk is one token, and one array serves for all three.
        double[] chunksS = byChunk.toDoubleArray();
        double[] stepsS = timing == Timing.CHUNKS || byStep.size() == chunksS.length ? chunksS : byStep.toDoubleArray();
        double[] tokensS = Arrays.equals(offsets.elements(), 0, offsets.size(), stepsS, 0, stepsS.length)
                ? stepsS
                : offsets.toDoubleArray();
        return new Completion(
                Clock.seconds(exchange.plannedNs),
                exchange.waitedS,
                Clock.seconds(exchange.sentNs),
                Clock.seconds(exchange.endedNs),
                chunksS,
                stepsS,
                tokensS,
                timing,
                tokens > 0 ? tokens : offsets.size(),
                promptTokens < 0 ? null : promptTokens,
                cachedTokens < 0 ? null : cachedTokens,
                text,
                reasoningChunks,
                responseId,
                finishReason,
                exchange.resent,
                status,
                error);
    }

    /** Decides what became of the request, and sets the words for it. */
    private Status status(Exchange exchange, boolean noToken) {
        if (error != null && exchange.status == 200) {
            return Status.SERVER_ERROR;
        }
        if (exchange.outcome() != Status.OK) {
            return failed(exchange.outcome(), exchange.failure().orElseThrow());
        }
        if (finishReason.isEmpty()) {
            return events == 0
                    ? failed(Status.SERVER_ERROR, "the answer is not a stream of events")
                    : failed(Status.CUT_OFF, "the stream ended with no finish reason");
        }
        if (finishReason.equals("error") || finishReason.equals("abort")) {
            return failed(Status.SERVER_ERROR, "the engine ended the stream with '" + finishReason + "'");
        }
        return noToken ? failed(Status.EMPTY, "the answer holds no token") : Status.OK;
    }

    private Status failed(Status status, String cause) {
        error = cause;
        return status;
    }

    private void add(Chunk chunk, double offsetS) throws IOException {
        int count = chunk.runningCount();
        if (count > MOST_TOKENS) {
            throw new IOException("not a chunk");
        }
        if (events++ == 0) {
            responseId = chunk.id.value();
        }
        if (chunk.error != null) {
            error = Fmt.line("the engine reported: "
                    + Secrets.hide(chunk.error.path("message").asText(chunk.error.toString())));
        }
        tokens = Math.max(tokens, chunk.completionTokens);
        promptTokens = chunk.promptTokens < 0 ? promptTokens : chunk.promptTokens;
        cachedTokens = chunk.cachedTokens < 0 ? cachedTokens : chunk.cachedTokens;
        boolean hasText = !chunk.text.isEmpty() || !chunk.reasoning.isEmpty();
        if (hasText) {
            if (!chunk.reasoning.isEmpty()) {
                chunk.reasoning.appendTo(escapedText);
            }
            chunk.text.appendTo(escapedText);
            byChunk.add(offsetS);
            reasoningChunks += chunk.text.isEmpty() ? 1 : 0;
            countRuns &= count > 0;
        }
        if (hasText || chunk.tokenIds > 0 || (chunk.hasChoice && byId.isEmpty() && count > byCount.size())) {
            byStep.add(offsetS);
        }
        for (int i = 0; i < chunk.tokenIds; i++) {
            byId.add(offsetS);
        }
        // A last chunk of usage alone brings no token.
        while (chunk.hasChoice && byCount.size() < count) {
            byCount.add(offsetS);
        }
        if (!chunk.finishReason.isEmpty()) {
            finishReason = chunk.finishReason.value();
        }
    }
}
