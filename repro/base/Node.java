package repro.base;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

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

    public <T> T as(Class<T> type) {
        try {
            require(present(), "an object");
            return Json.MAPPER.treeToValue(json, type);
        } catch (JsonProcessingException e) {
            throw Failure.input("%s: %s is not as expected: %s", file, pointer, Fmt.line(e.getOriginalMessage()));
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
