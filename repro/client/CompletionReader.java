package repro.client;

import static java.util.Objects.requireNonNullElse;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.client.Completion.Timing;

/** Turns the stamped bytes of one answer into token times. */
final class CompletionReader {
    private static final int MOST_TOKENS = 4_000_000;

    private final DoubleArrayList byChunk = new DoubleArrayList();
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
        try {
            ServerEvents.read(
                    exchange,
                    (bytes, from, length, offsetS) -> add(Chunk.READER.readValue(bytes, from, length), offsetS));
        } catch (IOException e) {
            error = "the stream holds an event that is not a completion chunk";
        }
        Timing timing = !byId.isEmpty()
                ? Timing.TOKEN_IDS
                : countRuns && !byCount.isEmpty() ? Timing.RUNNING_COUNT : Timing.CHUNKS;
        DoubleArrayList offsets = switch (timing) {
            case TOKEN_IDS -> byId;
            case RUNNING_COUNT -> byCount;
            case CHUNKS -> byChunk;
        };
        return new Completion(
                Clock.seconds(exchange.plannedNs),
                Clock.seconds(exchange.sentNs),
                Clock.seconds(exchange.endedNs),
                byChunk.toDoubleArray(),
                offsets.toDoubleArray(),
                timing,
                tokens > 0 ? tokens : offsets.size(),
                promptTokens,
                cachedTokens,
                text.toString(),
                reasoningChunks,
                responseId,
                finishReason,
                error != null ? error : exchange.failure().orElse(unfinished()));
    }

    private @Nullable String unfinished() {
        if (finishReason.isEmpty()) {
            return events == 0 ? "the answer is not a stream of events" : "the stream ended with no finish reason";
        }
        return finishReason.matches("error|abort") ? "the engine ended the stream with '" + finishReason + "'" : null;
    }

    private void add(@Nullable Chunk chunk, double offsetS) throws IOException {
        if (chunk == null || chunk.runningCount() > MOST_TOKENS) {
            throw new IOException("not a chunk");
        }
        if (events++ == 0) {
            responseId = requireNonNullElse(chunk.id, "");
        }
        if (chunk.error != null && !chunk.error.isNull()) {
            error = Fmt.line("the engine reported: "
                    + Secrets.hide(chunk.error.path("message").asText(chunk.error.toString())));
        }
        if (chunk.timings != null && chunk.timings.cacheN != null) {
            cachedTokens = chunk.timings.cacheN;
        }
        if (chunk.usage != null) {
            tokens = Math.max(tokens, chunk.usage.completionTokens);
            promptTokens = chunk.usage.promptTokens;
            if (chunk.usage.promptTokensDetails != null && chunk.usage.promptTokensDetails.cachedTokens != null) {
                cachedTokens = chunk.usage.promptTokensDetails.cachedTokens;
            }
        }
        if (chunk.choices != null && chunk.choices.length > 0 && chunk.choices[0] != null) {
            add(chunk.choices[0], chunk.runningCount(), offsetS);
        }
    }

    private void add(Chunk.Choice choice, int count, double offsetS) {
        String reasoning = choice.reasoning();
        String content = choice.content();
        if (!content.isEmpty() || !reasoning.isEmpty()) {
            text.append(reasoning).append(content);
            byChunk.add(offsetS);
            reasoningChunks += content.isEmpty() ? 1 : 0;
            countRuns &= count > 0;
        }
        for (int i = 0; choice.tokenIds != null && i < choice.tokenIds.length; i++) {
            byId.add(offsetS);
        }
        while (byCount.size() < count) {
            byCount.add(offsetS);
        }
        if (choice.finishReason != null) {
            finishReason = choice.finishReason;
        }
    }
}
