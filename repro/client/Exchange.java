package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Secrets;
import repro.result.Request.Status;

/** A response as it came off the wire: its bytes and when each was read. Nothing is parsed while the clock runs. */
public final class Exchange {
    static final int LIMIT_BYTES = 256 << 20;

    private static final int LARGEST_SPARE = 1 << 16;
    private static final int MOST_SPARES = 1024;
    /**
     * Bodies that were parsed, for the next answers. Under load they would otherwise outlive the young generation and pile
     * up. It takes no lock, since the thread that fills it may wait long for a core.
     */
    private static final Deque<byte[]> SPARE = new ConcurrentLinkedDeque<>();

    private static final Semaphore SPARE_ROOM = new Semaphore(MOST_SPARES);

    /** How long a cap on concurrency held the request back, before the time that is given as planned. */
    double waitedS;

    int requestBytes;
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

    byte[] body = new byte[0];
    int size;

    private int[] ends = new int[16];
    private long[] stampsNs = new long[16];
    private int reads;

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

    void append(ByteBuf bytes, long readNs) {
        int length = bytes.readableBytes();
        byte[] spare = body.length == 0 ? SPARE.poll() : null;
        if (spare != null) {
            SPARE_ROOM.release();
            body = spare;
        }
        if (size + length > body.length) {
            body = Arrays.copyOf(body, Math.max(size + length, Math.max(1024, 2 * body.length)));
        }
        bytes.getBytes(bytes.readerIndex(), body, size, length);
        size += length;
        if (reads == 0 || stampsNs[reads - 1] != readNs) {
            if (reads == ends.length) {
                ends = Arrays.copyOf(ends, 2 * reads);
                stampsNs = Arrays.copyOf(stampsNs, 2 * reads);
            }
            stampsNs[reads++] = readNs;
        }
        ends[reads - 1] = size;
    }

    /** Gives the body up, once nothing will read it again. */
    void recycle() {
        if (body.length > 0 && body.length <= LARGEST_SPARE && SPARE_ROOM.tryAcquire()) {
            SPARE.push(body);
        }
        body = new byte[0];
        size = 0;
    }

    /** Seconds from the send to the read that brought this byte. */
    double offsetOf(int index) {
        int found = Arrays.binarySearch(ends, 0, reads, index + 1);
        // In seconds, as the answer's length is, so that a byte of the last read comes exactly at the end.
        return Clock.seconds(stampsNs[found >= 0 ? found : -found - 1]) - Clock.seconds(sentNs);
    }

    /** The body's length after each read. */
    int[] readEnds() {
        return Arrays.copyOf(ends, reads);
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
    Status outcome() {
        return status == 429 ? Status.RATE_LIMITED : status != 0 && status != 200 ? Status.SERVER_ERROR : fault;
    }

    /** Why the exchange failed, if it did. */
    public Optional<String> failure() {
        if (status != 0 && status != 200) {
            String said = Secrets.hide(new String(body, 0, size, UTF_8));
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
        try {
            return failure().isPresent() ? MissingNode.getInstance() : Json.MAPPER.readTree(body, 0, size);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }
}
