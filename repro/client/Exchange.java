package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Secrets;
import repro.client.wire.Pages;
import repro.result.Request;
import repro.result.Request.Status;

/** A response as it came off the wire: its bytes and when each was read. Nothing is parsed while the clock runs. */
public final class Exchange {
    static final int LIMIT_BYTES = 256 << 20;

    /** A beat, and then the 50 ms by which a send may be late. */
    private static final long HELD_UP_NS = Clock.nanos((Intake.BEAT_MS + 50) / 1e3);

    /** How long a cap on concurrency held the request back, before the time that is given as planned. */
    double waitedS;

    int requestBytes;
    HttpCall.Limit limit = HttpCall.Limit.NONE;
    boolean resent;

    /** It was cancelled before it was sent. */
    boolean withdrawn;

    /** How it ended, as far as the wire shows. */
    Status fault = Status.OK;

    /** The path that was asked for. */
    String path = "";

    long plannedNs;
    long sentNs;
    long endedNs;
    int status;
    HttpHeaders headers = EmptyHttpHeaders.INSTANCE;

    @Nullable
    String error;

    /** The reads so far, in the layout that {@link Body} describes. */
    final Pages received = new Pages();

    /** The reads whose first bytes may have lain unread for long, since the client was not running. */
    List<LateRead> lateReads = List.of();

    /** Its offset is the one that its tokens get. They may have come up to {@code unwatchedS} sooner. */
    record LateRead(double offsetS, double unwatchedS) {}

    Exchange() {}

    /** A request that is sent again keeps the time of its first send. */
    void sentAt(long timeNs) {
        sentNs = sentNs == 0 ? timeNs : sentNs;
    }

    void fail(Status how, String cause) {
        fault = how;
        error = cause;
    }

    /** Whether a whole answer with the status 200 came. */
    boolean answered() {
        return error == null && status == 200;
    }

    /** Only a refusal's headers matter to a text request. Those of hundreds of streams would double a garbage collection. */
    void forgetHeadersIfAccepted() {
        if (status == 200 && path.endsWith("completions")) {
            headers = EmptyHttpHeaders.INSTANCE;
        }
    }

    /** Adds a read, whose bytes follow the room for their label. */
    void append(byte[] read, int length, long readNs) {
        Body.label(read, readNs, length);
        received.add(read, 0, Body.LABEL_BYTES + length);
    }

    /** Notes a read that came long after both the send and the last sign that the client was running. */
    void noteIfHeldUp(long readNs, long watchedNs) {
        long unwatchedNs = readNs - Math.max(watchedNs, sentNs);
        if (unwatchedNs > HELD_UP_NS) {
            lateReads = lateReads.isEmpty() ? new ArrayList<>() : lateReads;
            lateReads.add(new LateRead(Clock.seconds(readNs) - Clock.seconds(sentNs), Clock.seconds(unwatchedNs)));
        }
    }

    /** Fills a body with what has arrived so far. */
    Body body(Body into) {
        return into.fill(received, sentNs);
    }

    /** When it was due and when it went, on {@link Clock}. */
    public Request.Send send() {
        return new Request.Send(Clock.seconds(plannedNs) - waitedS, Clock.seconds(sentNs), waitedS);
    }

    /** The most tokens that its request asked for. */
    public HttpCall.Limit limit() {
        return limit;
    }

    /** Seconds from its send to its end. */
    public double elapsedS() {
        return Clock.seconds(endedNs) - Clock.seconds(sentNs);
    }

    /** Frees its bytes, which nothing may read afterwards. */
    public void release() {
        received.recycle();
    }

    /** The HTTP status; 0 if there was no response. */
    public int status() {
        return status;
    }

    /** How long the server asked us to stay away; 0 if it did not. */
    public double retryAfterS() {
        // The header holds either a number of seconds or a date.
        String value = headers.get(HttpHeaderNames.RETRY_AFTER, "").strip();
        return value.matches("\\d+(\\.\\d+)?")
                ? Double.parseDouble(value)
                : Math.max(0, headers.getTimeMillis(HttpHeaderNames.RETRY_AFTER, 0) - System.currentTimeMillis()) / 1e3;
    }

    /** What became of it, before its body is looked at. */
    public Status outcome() {
        return status == 429 ? Status.RATE_LIMITED : status != 0 && status != 200 ? Status.SERVER_ERROR : fault;
    }

    /** Why the exchange failed, if it did. */
    public Optional<String> failure() {
        if (status != 0 && status != 200) {
            Body body = body(new Body());
            String said = Secrets.hide(new String(body.bytes, 0, body.size, UTF_8));
            return Optional.of(
                    status == 404
                            ? Fmt.line("HTTP 404 for " + path + " " + said)
                                    + " (if the routes are in another folder, end the URL with it, as in /v3)"
                            : Fmt.line("HTTP " + status + " " + said));
        }
        return Optional.ofNullable(error);
    }

    /** The body as JSON; a missing node if the exchange failed or the body is something else. */
    public JsonNode json() {
        Body body = body(new Body());
        try {
            return failure().isPresent() ? MissingNode.getInstance() : Json.MAPPER.readTree(body.bytes, 0, body.size);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }
}
