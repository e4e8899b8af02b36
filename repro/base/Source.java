package repro.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file to be read: a user's, or one that travels with the program. */
public final class Source {
    private static final int LIMIT_MIB = 256;
    /** The most that an array holds. */
    private static final int STORED_LIMIT_MIB = 2047;

    private final String name;
    private final byte[] bytes;
    private final @Nullable Path path;
    private @Nullable List<Node> documents;
    private String jsonFault = "";

    private Source(String name, byte[] bytes, @Nullable Path path) {
        this.name = name;
        this.bytes = bytes;
        this.path = path;
    }

    public static Source of(Path file) {
        return read(file, LIMIT_MIB);
    }

    /**
     * A record that a run wrote. A long run makes one past the usual limit, and it must still open. So neither its text
     * nor its runs' requests stay in memory.
     */
    public static Source stored(Path file) {
        if (Files.isRegularFile(file)) {
            try (JsonParser parser = Json.MAPPER.createParser(file.toFile())) {
                parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
                if (parser.nextToken() == JsonToken.START_OBJECT) {
                    Source source = new Source(file.toString(), new byte[0], file);
                    source.documents = List.of(new Node(source.name, "", shelved(parser, "", new Shelf())));
                    if (parser.nextToken() == null) {
                        return source;
                    }
                }
            } catch (IOException damaged) {
                // The usual reading says what is wrong with it.
            }
        }
        return read(file, STORED_LIMIT_MIB);
    }

    /** Reads the value at the parser. In its place, * stands for an index. */
    private static JsonNode shelved(JsonParser parser, String place, Shelf shelf) throws IOException {
        if (parser.isExpectedStartObjectToken() && (place.isEmpty() || place.equals("/runs/*"))) {
            ObjectNode object = Json.object();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                object.set(key, shelved(parser, place + "/" + key, shelf));
            }
            return object;
        }
        if (parser.isExpectedStartArrayToken() && (place.equals("/runs") || place.equals("/runs/*/requests"))) {
            List<Supplier<JsonNode>> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                JsonNode item = shelved(parser, place + "/*", shelf);
                items.add(place.equals("/runs") ? () -> item : shelf.keep(Json.MAPPER.writeValueAsBytes(item)));
            }
            return Shelf.list(items, Supplier::get);
        }
        return Json.MAPPER.readTree(parser);
    }

    private static Source read(Path file, int limitMib) {
        if (!Files.isRegularFile(file)) {
            throw Failure.input("%s: %s", file, Files.exists(file) ? "not a regular file" : "no such file");
        }
        try {
            if (Files.size(file) > (long) limitMib << 20) {
                throw Failure.input("%s: larger than the limit of %d MiB", file, limitMib);
            }
            return new Source(file.toString(), Files.readAllBytes(file), file);
        } catch (IOException e) {
            throw Failure.input("%s: cannot be read: %s", file, Failure.cause(e));
        }
    }

    /** All that is piped or pasted in. */
    public static Source standardInput() {
        String name = "standard input";
        try {
            byte[] bytes = System.in.readNBytes((LIMIT_MIB << 20) + 1);
            if (bytes.length > LIMIT_MIB << 20) {
                throw Failure.input("%s: larger than the limit of %d MiB", name, LIMIT_MIB);
            }
            return new Source(name, bytes, null);
        } catch (IOException e) {
            throw Failure.input("%s: cannot be read: %s", name, Failure.cause(e));
        }
    }

    public static Source of(String name, String text) {
        return new Source(name, text.getBytes(UTF_8), null);
    }

    public static Source of(String name, byte[] bytes) {
        return new Source(name, bytes, null);
    }

    /** A file whose JSON is already at hand. */
    public static Source of(String name, JsonNode json) {
        Source source = new Source(name, new byte[0], null);
        source.documents = List.of(new Node(name, "", json));
        return source;
    }

    /** A file of the project, by its path from the project's root. */
    public static Source bundled(String name) {
        try (InputStream in = requireNonNull(Source.class.getResourceAsStream("/" + name), name)) {
            return new Source(name, in.readAllBytes(), null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String name() {
        return name;
    }

    public byte[] bytes() {
        return bytes;
    }

    public Optional<Path> path() {
        return Optional.ofNullable(path);
    }

    public String text() {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw Failure.input("%s: not UTF-8 text; save it as UTF-8", name);
        }
    }

    public boolean isJson() {
        return jsonFault().isEmpty();
    }

    /** Why it is not JSON, in words such as "is cut off at line 3"; empty if it is. */
    public String jsonFault() {
        if (documents == null && jsonFault.isEmpty()) {
            parse();
        }
        return jsonFault;
    }

    /** Every JSON value in the file: one, or one for each line. Several are addressed as if they were a list. */
    public List<Node> documents() {
        if (!isJson()) {
            throw Failure.input("%s: not valid JSON: it %s", name, jsonFault);
        }
        return requireNonNull(documents);
    }

    /** The file's only JSON value. */
    public Node json() {
        if (documents().size() > 1) {
            throw Failure.input(
                    "%s: holds %d JSON values where one is expected",
                    name, documents().size());
        }
        return documents().getFirst();
    }

    private void parse() {
        List<JsonNode> values = new ArrayList<>();
        try (JsonParser parser = Json.MAPPER.createParser(bytes)) {
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            while (parser.nextToken() != null) {
                values.add(Json.MAPPER.readTree(parser));
            }
            jsonFault = values.isEmpty() ? "is empty" : "";
            documents = IntStream.range(0, values.size())
                    .mapToObj(i -> new Node(name, values.size() == 1 ? "" : "/" + i, values.get(i)))
                    .toList();
        } catch (StreamConstraintsException e) {
            jsonFault = "has nesting too deep, or a value too long, to be read";
        } catch (JsonProcessingException e) {
            String why = e.getOriginalMessage();
            String fault = why.startsWith("Duplicate field ")
                    ? "has the key " + Fmt.line(why.substring("Duplicate field ".length())) + " twice"
                    : why.startsWith("Unexpected end-of-input") ? "is cut off" : "is damaged";
            jsonFault = fault
                    + (e.getLocation() == null
                            ? ""
                            : " at line " + e.getLocation().getLineNr());
        } catch (IOException e) {
            jsonFault = "is not in a Unicode encoding";
        }
    }
}
