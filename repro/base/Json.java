package repro.base;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The one JSON mapper. */
public final class Json {
    /** Accepts NaN and Infinity, because Python writes them. */
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** Any value as a tree. A number that is not finite is absent: null. */
    public static JsonNode tree(@Nullable Object value) {
        return switch (value) {
            case null -> NullNode.instance;
            case JsonNode node -> node.isMissingNode() ? NullNode.instance : node;
            case Double number -> Double.isFinite(number) ? DoubleNode.valueOf(number) : NullNode.instance;
            case Integer number -> IntNode.valueOf(number);
            case Long number -> LongNode.valueOf(number);
            case Boolean flag -> BooleanNode.valueOf(flag);
            case String text -> TextNode.valueOf(text);
            case double[] numbers -> tree(Arrays.stream(numbers).boxed().toList());
            case Collection<?> items ->
                JsonNodeFactory.instance
                        .arrayNode()
                        .addAll(items.stream().map(Json::tree).toList());
            case Map<?, ?> map -> {
                ObjectNode object = object();
                // Map.of has another order in each run, and the same input must give the same files.
                (map instanceof SequencedMap ? map : new TreeMap<>(map))
                        .forEach((key, item) -> object.set(String.valueOf(key), tree(item)));
                yield object;
            }
            default -> MAPPER.valueToTree(value);
        };
    }

    /** For standard output, whose encoding may be anything. */
    public static String ascii(JsonNode value) {
        try {
            return MAPPER.writerWithDefaultPrettyPrinter()
                            .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                            .writeValueAsString(value)
                    + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void write(Path file, JsonNode value) {
        Disk.replace(file, temporary -> MAPPER.writerWithDefaultPrettyPrinter().writeValue(temporary.toFile(), value));
    }
}
