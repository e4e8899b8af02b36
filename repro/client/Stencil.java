package repro.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import repro.base.Json;
import repro.client.Chunk.Field;

/**
 * A chunk's JSON with its strings and numbers cut out. An engine's chunks differ in little else, so Jackson parses each
 * layout once, and the chunks that follow are read through its holes, several times as fast.
 */
final class Stencil {
    private static final boolean[] IN_NUMBER = new boolean[256];

    static {
        "0123456789+-.eE".chars().forEach(character -> IN_NUMBER[character] = true);
    }

    /** A value, and the bytes between it and the one before. */
    private record Hole(byte[] before, boolean quoted, Field field) {}

    private final Hole[] holes;
    private final byte[] rest;
    private final boolean hasChoice;
    private final boolean hasError;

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
                    require(field == Field.IGNORED);
                }
            }
        }
        holes = found.toArray(Hole[]::new);
        rest = Arrays.copyOfRange(bytes, at, to);
        hasChoice = pointers.contains("/choices/0");
        hasError = pointers.contains("/error");
    }

    /**
     * The chunk in these bytes; null if they have another layout. Values that timing ignores are skipped unchecked.
     *
     * @param first whether it opens its stream: the others repeat its id, which is not read again
     */
    @Nullable
    Chunk read(byte[] bytes, int from, int to, boolean first) throws IOException {
        Chunk chunk = new Chunk();
        int at = from;
        for (Hole hole : holes) {
            int start = at + hole.before.length;
            if (start >= to || !Arrays.equals(bytes, at, start, hole.before, 0, hole.before.length)) {
                return null;
            }
            at = hole.quoted ? endOfString(bytes, start, to) : endOfNumber(bytes, start, to);
            if (at < 0) {
                return null;
            }
            if (hole.field == Field.TOKEN_ID) {
                chunk.tokenIds++;
            } else if (hole.field != Field.IGNORED && (first || hole.field != Field.ID)) {
                chunk.set(hole.field, value(bytes, start, at));
            }
        }
        if (!Arrays.equals(bytes, at, to, rest, 0, rest.length)) {
            return null;
        }
        chunk.hasChoice = hasChoice;
        if (hasError) {
            chunk.error = Json.MAPPER.readTree(bytes, from, to - from).get("error");
        }
        return chunk;
    }

    /** Where the closing quote is; -1 if there is none. */
    private static int endOfString(byte[] bytes, int start, int to) {
        int at = start;
        while (at < to) {
            byte next = bytes[at];
            if (next == '"') {
                return at;
            }
            at += next == '\\' ? 2 : 1;
        }
        return -1;
    }

    /** Where the number stops; -1 if there is none. */
    private static int endOfNumber(byte[] bytes, int start, int to) {
        int at = start;
        while (at < to && IN_NUMBER[bytes[at] & 0xFF]) {
            at++;
        }
        return at > start ? at : -1;
    }

    /** Plain ASCII stands for itself. Anything else is in a string, and is Jackson's to decode. */
    private static String value(byte[] bytes, int start, int end) throws IOException {
        for (int i = start; i < end; i++) {
            if (bytes[i] < ' ' || bytes[i] == '\\') {
                try (JsonParser parser = Json.MAPPER.createParser(bytes, start - 1, end - start + 2)) {
                    return parser.nextTextValue();
                }
            }
        }
        return new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
    }

    private static void require(boolean sound) throws IOException {
        if (!sound) {
            throw new IOException("not a chunk");
        }
    }
}
