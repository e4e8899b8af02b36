package repro.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** Watches a stream, read by read, for the line "data: [DONE]". It runs on the reading thread, so it looks at few bytes. */
final class DoneWatch {
    private static final byte[] LINE = "data:[DONE]".getBytes(US_ASCII);

    /** Little follows that line, so it is near the end of its read. */
    private static final int LAST_BYTES = 1024;

    /** How much of the line has been seen since a line began; -1 within another line. */
    private int matched;

    void reset() {
        matched = 0;
    }

    boolean seenIn(byte[] bytes, int from, int to) {
        // The usual read ends with a chunk of JSON. If the line did come before that, it is found when the answer is
        // parsed.
        if (to - from > 2 && bytes[to - 3] == '}' && bytes[to - 1] == '\n') {
            matched = 0;
            return false;
        }
        matched = to - from > LAST_BYTES ? -1 : matched;
        for (int at = Math.max(from, to - LAST_BYTES); at < to; at++) {
            byte next = bytes[at];
            if (next == '\n' || next == '\r') {
                if (matched == LINE.length) {
                    return true;
                }
                matched = 0;
            } else if (matched >= 0 && next != ' ') {
                matched = matched < LINE.length && next == LINE[matched] ? matched + 1 : -1;
            }
        }
        return false;
    }
}
