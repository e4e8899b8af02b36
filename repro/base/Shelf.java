package repro.base;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps JSON values as text, and parses one each time that it is asked for. The requests of a long run would take
 * gigabytes as trees. All but the first few go into a temporary file.
 */
public final class Shelf {
    private static final int HELD_BYTES = 4 << 20;

    private final Supplier<Spool> spool = Suppliers.memoize(Spool::new);
    private long size;

    /** A JSON list, to be read only, whose items are made when they are asked for. */
    public static <T> ArrayNode list(List<T> items, Function<T, JsonNode> json) {
        return new ArrayNode(JsonNodeFactory.instance, Lists.transform(items, json::apply));
    }

    /** Takes the text of a valid value. */
    public Supplier<JsonNode> keep(byte[] json) {
        size += json.length;
        if (size <= HELD_BYTES) {
            return () -> parse(json);
        }
        int piece = spool.get().add(json);
        return () -> parse(spool.get().get(piece));
    }

    private static JsonNode parse(byte[] json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
