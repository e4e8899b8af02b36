package repro.client;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.result.Request.Status;

/** Turns the stamped bytes of an answer into token times. Each thread has one, whose buffers serve for answer after answer. */
final class CompletionReader implements ServerEvents.Handler {
    private static final ThreadLocal<CompletionReader> OF_THREAD = ThreadLocal.withInitial(CompletionReader::new);

    private final Stencils stencils = new Stencils();
    private final Body body = new Body();
    private final Signals said = new Signals();

    /** What became of a request, and the words for it if it failed. */
    private record Ending(Status status, @Nullable String error) {}

    static Completion read(Exchange exchange, TextCounter counter) {
        return OF_THREAD.get().completion(exchange, counter);
    }

    private Completion completion(Exchange exchange, TextCounter counter) {
        said.clear(exchange.received.size());
        String text = "";
        boolean done = false;
        try {
            done = ServerEvents.read(exchange.body(body), this);
            text = said.text();
        } catch (IOException e) {
            said.clear(0);
            said.error = "the stream holds an event that is not a completion chunk";
        }
        Ending ending = ending(exchange, done);
        TokenJudge judge =
                new TokenJudge(said, text, exchange.limit, ending.status == Status.OK ? counter : TextCounter.ROUGH);
        Timeline timeline = judge.timeline;
        if (ending.status == Status.OK && timeline.size() == 0) {
            ending = new Ending(Status.EMPTY, "the answer holds no token");
        }
        double sentS = Clock.seconds(exchange.sentNs);
        // As a rule each chunk is one token, and one array serves for all three.
        double[] stepsS = timeline.stepsS();
        return new Completion(
                Clock.seconds(exchange.plannedNs),
                exchange.waitedS,
                sentS,
                ending.status == Status.OK ? sentS + said.lastEventS : Clock.seconds(exchange.endedNs),
                said.textChunks == said.steps && said.steps == stepsS.length
                        ? stepsS
                        : Timeline.ofChunks(said, 0).stepsS(),
                // The gaps in a mixture of answers are those of none of them.
                said.severalChoices ? Arrays.copyOf(stepsS, Math.min(1, stepsS.length)) : stepsS,
                timeline.tokensS(),
                timeline.timing() == Completion.Timing.CHUNKS ? 0 : said.unshown,
                timeline.timing(),
                judge.tokens,
                judge.count,
                said.promptTokens < 0 ? null : said.promptTokens,
                said.cachedTokens < 0 ? null : said.cachedTokens,
                text,
                said.reasoningChunks,
                said.responseId,
                said.finishReason,
                exchange.resent,
                ending.status,
                ending.error);
    }

    @Override
    public void event(byte[] bytes, int from, int length, double offsetS) throws IOException {
        said.add(stencils.read(bytes, from, from + length, said.events == 0), offsetS);
    }

    /** Nearly every event is "data: ", a chunk laid out as the one before, and an empty line. Its end need not be looked for. */
    @Override
    public int whole(Body source, int start) throws IOException {
        byte[] bytes = source.bytes;
        int from = start + "data: ".length();
        if (said.events == 0
                || from >= source.size
                || bytes[start] != 'd'
                || bytes[start + 1] != 'a'
                || bytes[start + 2] != 't'
                || bytes[start + 3] != 'a'
                || bytes[start + 4] != ':'
                || bytes[start + 5] != ' ') {
            return -1;
        }
        int end = stencils.readAnother(bytes, from, source.size - 2);
        if (end < 0 || bytes[end] != '\n' || bytes[end + 1] != '\n') {
            return -1;
        }
        said.add(stencils.chunk, source.offsetOf(end - 1));
        return end + 2;
    }

    private Ending ending(Exchange exchange, boolean done) {
        if (said.error != null && exchange.status == 200) {
            return new Ending(Status.SERVER_ERROR, said.error);
        }
        if (exchange.outcome() != Status.OK && !(done && exchange.status == 200)) {
            String unended =
                    said.finishReason.isEmpty() ? "" : "; the answer had its finish reason, but no [DONE] followed";
            return new Ending(exchange.outcome(), exchange.failure().orElseThrow() + unended);
        }
        if (said.finishReason.isEmpty()) {
            return said.events == 0
                    ? new Ending(
                            Status.SERVER_ERROR,
                            "the answer is not a stream of events; it may be compressed, or sent whole")
                    : new Ending(Status.CUT_OFF, "the stream ended with no finish reason");
        }
        return said.finishReason.equals("error") || said.finishReason.equals("abort")
                ? new Ending(Status.SERVER_ERROR, "the engine ended the stream with '" + said.finishReason + "'")
                : new Ending(Status.OK, null);
    }
}
