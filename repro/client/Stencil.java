package repro.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import repro.base.Json;
import repro.client.Chunk.Field;

/**
 * A chunk's JSON with its strings and numbers cut out. An engine's chunks differ in little else, so Jackson parses each
 * layout once, and the chunks that follow are read through its holes, many times as fast and with no garbage. StencilTest
 * holds it to what Jackson makes of the same bytes, damaged ones included.
 */
final class Stencil {
    /** A value, and the bytes between it and the one before. */
    private record Hole(byte[] before, boolean quoted, Field field) {}

    private final Hole[] holes;
    private final byte[] rest;
    private final boolean hasChoice;
    private final boolean emptyDelta;
    private final boolean hasError;

    /** How many holes come before the first that a stream's later chunks are read for: its id, time and model, as a rule. */
    private final int openingHoles;

    /** The last chunk's bytes up to the end of those holes. The next one of its stream starts the same. */
    private byte[] opening = new byte[0];

    /** Throws unless the bytes are a JSON object. */
    Stencil(byte[] bytes, int from, int to) throws IOException {
        List<Hole> found = new ArrayList<>();
        Set<String> pointers = new HashSet<>();
        int at = from;
        try (JsonParser parser = Json.MAPPER.createParser(bytes, from, to - from)) {
            require(parser.nextToken() == JsonToken.START_OBJECT);
            for (JsonToken token = parser.nextToken();
                    !parser.getParsingContext().inRoot();
                    token = parser.nextToken()) {
                if (token == JsonToken.FIELD_NAME || token == JsonToken.VALUE_NULL || token.isStructEnd()) {
                    continue;
                }
                String pointer = parser.getParsingContext().pathAsPointer().toString();
                Field field = Field.at(pointer);
                pointers.add(pointer);
                boolean quoted = token == JsonToken.VALUE_STRING;
                if (quoted || (token.isNumeric() && !parser.isNaN())) {
                    int start = from + (int) parser.currentTokenLocation().getByteOffset() + (quoted ? 1 : 0);
                    require(start > at);
                    found.add(new Hole(Arrays.copyOfRange(bytes, at, start), quoted, field));
                    at = quoted ? endOfString(bytes, start, to) : endOfNumber(bytes, start, to);
                    require(at > 0);
                } else {
                    require(field == Field.IGNORED || (token == JsonToken.START_ARRAY && pointer.endsWith("/content")));
                }
            }
        }
        holes = found.toArray(Hole[]::new);
        rest = Arrays.copyOfRange(bytes, at, to);
        hasChoice = pointers.contains("/choices/0");
        emptyDelta = pointers.contains("/choices/0/delta")
                && (pointers.contains("/choices/0/delta/role") || !pointers.contains("/choices/0/delta/content"));
        hasError = pointers.contains("/error");
        int unread = (int) found.stream()
                .takeWhile(hole ->
                        hole.field == Field.IGNORED || hole.field == Field.ID || hole.field == Field.CHOICE_INDEX)
                .count();
        openingHoles = unread < holes.length ? unread : 0;
    }

    /**
     * Fills the chunk from the start of these bytes, and returns where it ends; -1 if they have another layout.
     *
     * @param first whether it opens its stream: the others repeat its id, which is not read again
     */
    int read(byte[] bytes, int from, int to, boolean first, Chunk chunk) throws IOException {
        chunk.clear(bytes);
        boolean known = !first && opening.length > 0 && matches(bytes, from, to, opening);
        int at = known ? from + opening.length : from;
        for (int i = known ? openingHoles : 0; i < holes.length; i++) {
            Hole hole = holes[i];
            if (!known || i > openingHoles) {
                if (!matches(bytes, at, to, hole.before)) {
                    return -1;
                }
                at += hole.before.length;
                if (i == openingHoles) {
                    opening = Arrays.copyOfRange(bytes, from, at);
                }
            }
            int start = at;
            at = hole.quoted ? endOfString(bytes, start, to) : endOfNumber(bytes, start, to);
            if (at < 0) {
                return -1;
            }
            chunk.set(hole.field, start, at);
        }
        if (!matches(bytes, at, to, rest)) {
            return -1;
        }
        chunk.hasChoice = hasChoice;
        chunk.emptyDelta = emptyDelta;
        if (hasError) {
            chunk.error =
                    Json.MAPPER.readTree(bytes, from, at + rest.length - from).get("error");
        }
        return at + rest.length;
    }

    private static boolean matches(byte[] bytes, int at, int to, byte[] expected) {
        return at + expected.length <= to
                && Arrays.equals(bytes, at, at + expected.length, expected, 0, expected.length);
    }

    /** Where the closing quote is; -1 if there is none, or the string holds what JSON forbids. */
    private static int endOfString(byte[] bytes, int start, int to) {
        for (int at = start; at >= 0 && at < to; ) {
            byte next = bytes[at];
            if (next == '"') {
                return at;
            }
            at = next == '\\' ? endOfEscape(bytes, at, to) : next >= 0 && next < ' ' ? -1 : at + 1;
        }
        return -1;
    }

    private static int endOfEscape(byte[] bytes, int start, int to) {
        if (start + 1 < to && bytes[start + 1] != 'u') {
            return "\"\\/bfnrt".indexOf(bytes[start + 1]) < 0 ? -1 : start + 2;
        }
        for (int at = start + 2; at < start + 6; at++) {
            if (at >= to || Character.digit(bytes[at], 16) < 0) {
                return -1;
            }
        }
        return start + 6;
    }

    /** Where the number stops; -1 if JSON would not take it for one. */
    private static int endOfNumber(byte[] bytes, int start, int to) {
        int at = start < to && bytes[start] == '-' ? start + 1 : start;
        at = at < to && bytes[at] == '0' ? at + 1 : endOfDigits(bytes, at, to);
        if (at > 0 && at < to && bytes[at] == '.') {
            at = endOfDigits(bytes, at + 1, to);
        }
        if (at > 0 && at + 1 < to && (bytes[at] == 'e' || bytes[at] == 'E')) {
            at = endOfDigits(bytes, bytes[at + 1] == '+' || bytes[at + 1] == '-' ? at + 2 : at + 1, to);
        }
        return at;
    }

    private static int endOfDigits(byte[] bytes, int start, int to) {
        int at = start;
        while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at > start ? at : -1;
    }

    private static void require(boolean sound) throws IOException {
        if (!sound) {
            throw new IOException("not a chunk");
        }
    }
}
