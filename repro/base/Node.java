package repro.base;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A place in a JSON file. It knows its pointer, so that a claim or an error can name it. */
public record Node(String file, String pointer, JsonNode json) {
    public Node get(String key) {
        return new Node(file, pointer + "/" + key.replace("~", "~0").replace("/", "~1"), json.path(key));
    }

    public Node get(int index) {
        return new Node(file, pointer + "/" + index, json.path(index));
    }

    public Node at(String relativePointer) {
        return new Node(file, pointer + relativePointer, json.at(relativePointer));
    }

    /** The places that a relative pointer names, where * stands for any one key or index. */
    public List<Node> matching(String pattern) {
        int star = pattern.indexOf("/*");
        if (star < 0) {
            return at(pattern).exists() ? List.of(at(pattern)) : List.of();
        }
        Node outer = at(pattern.substring(0, star));
        Collection<Node> inner =
                outer.json.isObject() ? outer.members().values() : outer.json.isArray() ? outer.list() : List.of();
        return inner.stream()
                .flatMap(node -> node.matching(pattern.substring(star + 2)).stream())
                .toList();
    }

    /** Whether the file has this place, even if it holds null. */
    public boolean exists() {
        return !json.isMissingNode();
    }

    public boolean present() {
        return exists() && !json.isNull();
    }

    public List<Node> list() {
        require(json.isArray(), "a list");
        return IntStream.range(0, json.size()).mapToObj(this::get).toList();
    }

    public List<Node> listOrEmpty() {
        return present() ? list() : List.of();
    }

    /** The object's members in the file's order; none if it is absent. */
    public Map<String, Node> members() {
        require(!present() || json.isObject(), "an object");
        Map<String, Node> members = new LinkedHashMap<>();
        json.properties().forEach(member -> members.put(member.getKey(), get(member.getKey())));
        return members;
    }

    public double number() {
        require(json.isNumber() && Double.isFinite(json.doubleValue()), "a number");
        return json.doubleValue();
    }

    /** The number, or NaN if it is absent. */
    public double numberOrNaN() {
        return present() ? number() : Double.NaN;
    }

    public int integer() {
        require(json.canConvertToExactIntegral() && json.canConvertToInt(), "a whole number");
        return json.intValue();
    }

    public double[] numbers() {
        return list().stream().mapToDouble(Node::number).toArray();
    }

    /** A list of numbers in which null stands for an absent one, read as NaN. */
    public double[] numbersOrNaN() {
        return listOrEmpty().stream().mapToDouble(Node::numberOrNaN).toArray();
    }

    public String text() {
        require(json.isTextual(), "text");
        return json.textValue();
    }

    public String textOr(String otherwise) {
        return present() && json.isValueNode() ? json.asText() : otherwise;
    }

    public List<String> texts() {
        return listOrEmpty().stream().map(Node::text).toList();
    }

    /** The flag; false if it is absent. */
    public boolean flag() {
        require(!present() || json.isBoolean(), "true or false");
        return json.booleanValue();
    }

    /** This place as a record. A component that is not marked nullable must be there. */
    public <T> T as(Class<T> type) {
        try {
            require(present(), "an object");
            T value = Json.MAPPER.treeToValue(json, type);
            requireWhole(value);
            return value;
        } catch (JsonProcessingException e) {
            Node place = this;
            if (e instanceof JsonMappingException mapping) {
                for (JsonMappingException.Reference step : mapping.getPath()) {
                    place = step.getIndex() >= 0 ? place.get(step.getIndex()) : place.get(step.getFieldName());
                }
            }
            throw e.getCause() instanceof Failure refusal
                    ? Failure.input("%s: %s: %s", file, Fmt.line(place.pointer), refusal.getMessage())
                    : Failure.input(
                            "%s: %s cannot be %s", file, Fmt.line(place.pointer), Fmt.line(place.json.toString()));
        }
    }

    private void requireWhole(@Nullable Object value) {
        switch (value) {
            case null -> require(false, "given");
            case List<?> items -> IntStream.range(0, items.size()).forEach(i -> get(i).requireWhole(items.get(i)));
            case Map<?, ?> map ->
                map.forEach((key, item) -> get(String.valueOf(key)).requireWhole(item));
            case Record record -> {
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                        get(component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT))
                                .requireWhole(valueOf(component, record));
                    }
                }
            }
            default -> {}
        }
    }

    private static @Nullable Object valueOf(RecordComponent component, Record record) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(component.toString(), e);
        }
    }

    public void require(boolean holds, String expectation) {
        if (!holds) {
            throw Failure.input(
                    "%s: %s should be %s%s",
                    file,
                    pointer.isEmpty() ? "its top level" : Fmt.line(pointer),
                    expectation,
                    exists() ? "" : ", but is missing");
        }
    }
}
