package repro.client;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.client.Completion.Timing;
import repro.result.Request.Status;

/** Turns the stamped bytes of one answer into token times. */
final class CompletionReader {
    private static final int MOST_TOKENS = 4_000_000;
    private static final ThreadLocal<Stencils> STENCILS = ThreadLocal.withInitial(Stencils::new);

    private final DoubleArrayList byChunk = new DoubleArrayList();
    private final DoubleArrayList byStep = new DoubleArrayList();
    private final DoubleArrayList byId = new DoubleArrayList();
    private final DoubleArrayList byCount = new DoubleArrayList();
    private final StringBuilder text = new StringBuilder();
    /** Some engines put 0, or nothing, in every chunk but the last. That is no running count. */
    private boolean countRuns = true;

    private int tokens;
    private int events;
    private int reasoningChunks;
    private @Nullable Integer promptTokens;
    private @Nullable Integer cachedTokens;
    private @Nullable String error;
    private String responseId = "";
    private String finishReason = "";

    Completion read(Exchange exchange) {
        Stencils stencils = STENCILS.get();
        try {
            ServerEvents.read(
                    exchange,
                    (bytes, from, length, offsetS) ->
                            add(stencils.read(bytes, from, from + length, events == 0), offsetS));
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
        return new Completion(
                Clock.seconds(exchange.plannedNs),
                exchange.waitedS,
                Clock.seconds(exchange.sentNs),
                Clock.seconds(exchange.endedNs),
                byChunk.toDoubleArray(),
                (timing == Timing.CHUNKS ? byChunk : byStep).toDoubleArray(),
                offsets.toDoubleArray(),
                timing,
                tokens > 0 ? tokens : offsets.size(),
                promptTokens,
                cachedTokens,
                text.toString(),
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
            responseId = chunk.id;
        }
        if (chunk.error != null) {
            error = Fmt.line("the engine reported: "
                    + Secrets.hide(chunk.error.path("message").asText(chunk.error.toString())));
        }
        tokens = Math.max(tokens, chunk.completionTokens);
        promptTokens = chunk.promptTokens == null ? promptTokens : chunk.promptTokens;
        cachedTokens = chunk.cachedTokens == null ? cachedTokens : chunk.cachedTokens;
        if (!chunk.text.isEmpty() || !chunk.reasoning.isEmpty()) {
            text.append(chunk.reasoning).append(chunk.text);
            byChunk.add(offsetS);
            reasoningChunks += chunk.text.isEmpty() ? 1 : 0;
            countRuns &= count > 0;
        }
        if (!chunk.text.isEmpty()
                || !chunk.reasoning.isEmpty()
                || chunk.tokenIds > 0
                || (chunk.hasChoice && byId.isEmpty() && count > byCount.size())) {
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
            finishReason = chunk.finishReason;
        }
    }
}
