package repro.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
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

    private Source(String name, byte[] bytes, @Nullable Path path) {
        this.name = name;
        this.bytes = bytes;
        this.path = path;
    }

    public static Source of(Path file) {
        return read(file, LIMIT_MIB);
    }

    /** A record that a run wrote. A long load run makes one past the usual limit, and it must still open. */
    public static Source stored(Path file) {
        return read(file, STORED_LIMIT_MIB);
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

    public static Source of(String name, String text) {
        return new Source(name, text.getBytes(UTF_8), null);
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

    /** Every JSON value in the file: one, or one for each line. Several are addressed as if they were a list. */
    public List<Node> documents() {
        if (documents == null) {
            List<JsonNode> values = parse();
            documents = IntStream.range(0, values.size())
                    .mapToObj(i -> new Node(name, values.size() == 1 ? "" : "/" + i, values.get(i)))
                    .toList();
        }
        return documents;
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

    private List<JsonNode> parse() {
        List<JsonNode> values = new ArrayList<>();
        try (JsonParser parser = Json.MAPPER.createParser(bytes)) {
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            while (parser.nextToken() != null) {
                values.add(Json.MAPPER.readTree(parser));
            }
        } catch (JsonProcessingException e) {
            String where =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            String why = e.getOriginalMessage().replaceFirst("(?s)(: was expecting| \\((start marker|for)).*", "");
            throw Failure.input("%s: not valid JSON%s: %s", name, where, Fmt.line(why));
        } catch (IOException e) {
            throw Failure.input("%s: not valid JSON: %s", name, Failure.cause(e));
        }
        if (values.isEmpty()) {
            throw Failure.input("%s: the file is empty", name);
        }
        return values;
    }
}
