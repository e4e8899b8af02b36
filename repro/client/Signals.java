package repro.client;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import repro.base.Fmt;
import repro.base.Secrets;

/**
 * All that a streamed answer says, before any of it is believed. A step is a chunk that holds text or token ids, or that
 * raises the running count. One instance is filled again for each answer.
 */
final class Signals {
    private static final int MOST_TOKENS = 4_000_000;

    // For each step: its arrival, and the token ids, the running count and the bytes of text up to its end.
    double[] stepS = new double[256];
    int[] idsSoFar = new int[256];
    int[] countSoFar = new int[256];
    int[] textSoFar = new int[256];
    int steps;

    /** How many steps came before the first that vLLM's client would time. */
    int unshown;

    int events;
    int textChunks;
    int reasoningChunks;
    int reasoningBytes;
    int ids;

    /** The highest count of output tokens that any chunk stated; 0 if none did. */
    int usage;

    int reasoningTokens;
    int totalTokens;
    int promptTokens;
    int cachedTokens;
    boolean severalChoices;
    boolean callsTools;
    String responseId = "";
    String finishReason = "";
    double finishS;
    double lastEventS;

    @Nullable
    String error;

    /** The chunks' strings one after the other, still escaped. They are decoded once, at the end. */
    private byte[] escapedText = new byte[0];

    private int textBytes;

    /** Makes it ready for an answer of at most so many bytes. */
    void clear(int mostBytes) {
        escapedText = escapedText.length < mostBytes ? new byte[mostBytes + mostBytes / 4] : escapedText;
        textBytes = 0;
        steps = 0;
        unshown = 0;
        events = 0;
        textChunks = 0;
        reasoningChunks = 0;
        ids = 0;
        usage = 0;
        reasoningTokens = 0;
        totalTokens = 0;
        promptTokens = Chunk.NOT_STATED;
        cachedTokens = Chunk.NOT_STATED;
        severalChoices = false;
        callsTools = false;
        reasoningBytes = 0;
        responseId = "";
        finishReason = "";
        error = null;
    }

    void add(Chunk chunk, double offsetS) throws IOException {
        int count = chunk.runningCount();
        if (count > MOST_TOKENS || chunk.reasoningTokens > MOST_TOKENS) {
            throw new IOException("not a chunk");
        }
        if (events++ == 0) {
            responseId = chunk.id.value();
        }
        if (chunk.error != null) {
            error = Fmt.line("the engine reported: "
                    + Secrets.hide(chunk.error.path("message").asText(chunk.error.toString())));
        }
        boolean hasText = !chunk.text.isEmpty() || !chunk.reasoning.isEmpty();
        if (hasText) {
            textBytes = chunk.text.copyTo(escapedText, chunk.reasoning.copyTo(escapedText, textBytes));
            textChunks++;
            reasoningBytes += chunk.reasoning.to - chunk.reasoning.from;
            callsTools |= chunk.callsTool;
            reasoningChunks += chunk.text.isEmpty() ? 1 : 0;
        }
        ids += chunk.tokenIds;
        // A last chunk of usage alone brings no token.
        if (hasText || chunk.tokenIds > 0 || (chunk.hasChoice && count > usage)) {
            unshown += unshown == steps && !hasText && chunk.emptyDelta ? 1 : 0;
            step(offsetS, count);
        }
        counts(chunk);
        severalChoices |= chunk.choiceIndex > 0;
        // Once an answer has its finish reason, only its usage is still to come.
        if (finishReason.isEmpty() || hasText || chunk.tokenIds > 0 || count > 0) {
            lastEventS = offsetS;
        }
        if (!chunk.finishReason.isEmpty()) {
            finishReason = chunk.finishReason.value();
            finishS = offsetS;
        }
    }

    /** Some engines put 0 in every chunk but one. */
    private void counts(Chunk chunk) {
        usage = Math.max(usage, chunk.runningCount());
        reasoningTokens = Math.max(reasoningTokens, chunk.reasoningTokens);
        totalTokens = Math.max(totalTokens, chunk.totalTokens);
        promptTokens = chunk.promptTokens > 0 ? chunk.promptTokens : promptTokens;
        cachedTokens = Math.max(cachedTokens, chunk.cachedTokens);
    }

    boolean hasText(int step) {
        return textSoFar[step] > (step == 0 ? 0 : textSoFar[step - 1]);
    }

    String text() throws IOException {
        return Chunk.unescape(escapedText, 0, textBytes);
    }

    /** The text up to the end of a step. */
    String textThrough(int step) {
        try {
            return Chunk.unescape(escapedText, 0, textSoFar[step]);
        } catch (IOException e) {
            // A character whose bytes lie in two chunks. The whole text was decoded already.
            return "\uFFFD";
        }
    }

    private void step(double offsetS, int count) {
        if (steps == stepS.length) {
            stepS = Arrays.copyOf(stepS, 2 * steps);
            idsSoFar = Arrays.copyOf(idsSoFar, 2 * steps);
            countSoFar = Arrays.copyOf(countSoFar, 2 * steps);
            textSoFar = Arrays.copyOf(textSoFar, 2 * steps);
        }
        stepS[steps] = offsetS;
        idsSoFar[steps] = ids;
        countSoFar[steps] = count;
        textSoFar[steps++] = textBytes;
    }
}
