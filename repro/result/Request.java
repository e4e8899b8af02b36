package repro.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;

/**
 * One timed request, whichever tool timed it. NaN means that the source does not say.
 *
 * @param error the server's or the client's own words, if it failed
 * @param turn its place in its conversation, from 1. A run lists the turns of each conversation together
 */
public record Request(Status status, String error, Send send, Times times, Tokens tokens, int turn, Playback playback) {
    /** What became of a request. Only one that is {@code OK} is a latency sample. */
    public enum Status {
        OK,
        /** The server reported success and sent no token. */
        EMPTY,
        /** No connection could be made. */
        UNREACHABLE,
        /** The server answered 429. */
        RATE_LIMITED,
        /** The server answered with an error, in its status or inside the stream. */
        SERVER_ERROR,
        /** The stream ended before the answer did. */
        CUT_OFF,
        TIMED_OUT,
        /** The client stopped the run while it was under way. */
        CANCELLED,
        /** It failed, and the source does not say how. */
        FAILED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /**
     * When it went, in seconds on a clock that all requests of its run share.
     *
     * @param queuedS how long it waited behind the cap on concurrency, which is neither latency nor lateness
     */
    public record Send(double plannedS, double sentS, double queuedS) {
        public static final Send UNKNOWN = new Send(Double.NaN, Double.NaN, Double.NaN);

        /** The same on a clock that starts at this time. */
        public Send since(double startS) {
            return new Send(plannedS - startS, sentS - startS, queuedS);
        }
    }

    /**
     * When its answer came, in seconds after the send.
     *
     * @param chunksS the arrival of each chunk that held tokens; none if the source does not keep them
     */
    public record Times(double firstTokenS, double lastTokenS, double doneS, double[] chunksS) {
        public static final Times UNKNOWN = of(Double.NaN, Double.NaN, Double.NaN);

        public static Times of(double firstTokenS, double lastTokenS, double doneS) {
            return new Times(firstTokenS, lastTokenS, doneS, new double[0]);
        }

        public static Times ofChunks(double[] chunksS, double doneS) {
            return chunksS.length == 0
                    ? of(Double.NaN, Double.NaN, doneS)
                    : new Times(chunksS[0], chunksS[chunksS.length - 1], doneS, chunksS);
        }
    }

    /**
     * How many tokens went in and came out.
     *
     * @param input the prompt's length, by the server's count if it gave one
     * @param required how many the answer had to have; NaN where the model was free to stop sooner
     * @param paced how many came after the first arrival, up to the last; 0 where that is not known
     * @param sent the prompt's length by the client's own tokenizer
     * @param cached how much of the prompt came from the prefix cache
     * @param timed how many of the answer's have a time of their own; the number of chunks where only those were timed
     */
    public record Tokens(
            double input, double output, double required, double paced, double sent, double cached, double timed) {
        public Tokens(double input, double output, double required, double paced) {
            this(input, output, required, paced, Double.NaN, Double.NaN, Double.NaN);
        }

        /** For an answer whose first token came alone, and whose others were all streamed. */
        public Tokens(double input, double output, double required) {
            this(input, output, required, output - 1);
        }

        public static Tokens of(double input, double output) {
            return new Tokens(input, output, Double.NaN);
        }
    }

    /** An answer with no token is no success, whatever its source calls it. */
    public Request {
        status = status == Status.OK && tokens.output() == 0 ? Status.EMPTY : status;
    }

    /** A request for text that stands alone. */
    public Request(Status status, String error, Send send, Times times, Tokens tokens) {
        this(status, error, send, times, tokens, 1, Playback.NONE);
    }

    public static Request ok(Send send, Times times, Tokens tokens) {
        return new Request(Status.OK, "", send, times, tokens);
    }

    /** A request of which nothing is known but that it failed. */
    public static Request failed(String error) {
        return new Request(Status.FAILED, error, Send.UNKNOWN, Times.UNKNOWN, Tokens.of(Double.NaN, Double.NaN));
    }

    public Request with(Times other) {
        return new Request(status, error, send, other, tokens, turn, playback);
    }

    /** When its answer ended, on the clock of its run. */
    public double endS() {
        return send.sentS() + times.doneS();
    }

    public boolean ok() {
        return status == Status.OK;
    }

    /** Whether it succeeded with fewer tokens than it had to have. */
    public boolean cutShort() {
        return ok() && tokens.output() < tokens.required();
    }

    /** The time to first token. */
    public double ttftMs() {
        return ok() ? 1e3 * times.firstTokenS() : Double.NaN;
    }

    /** The time per output token: from the first token to the last, over the tokens that came in that time. */
    public double tpotMs() {
        return ok() && tokens.paced() > 0 && times.lastTokenS() > times.firstTokenS()
                ? 1e3 * (times.lastTokenS() - times.firstTokenS()) / tokens.paced()
                : Double.NaN;
    }

    /** The end-to-end latency. */
    public double latencyMs() {
        return ok() ? 1e3 * times.doneS() : Double.NaN;
    }

    /** The gaps between its chunks. */
    public double[] gapsMs() {
        double[] chunksS = times.chunksS();
        double[] gapsMs = new double[gaps()];
        Arrays.setAll(gapsMs, i -> 1e3 * (chunksS[i + 1] - chunksS[i]));
        return gapsMs;
    }

    int gaps() {
        return ok() ? Math.max(0, times.chunksS().length - 1) : 0;
    }

    /** How long after its planned time the client sent it, apart from any wait behind the cap. */
    public double lateMs() {
        return 1e3 * (send.sentS() - send.plannedS() - (Double.isNaN(send.queuedS()) ? 0 : send.queuedS()));
    }
}
