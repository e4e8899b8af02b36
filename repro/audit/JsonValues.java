package repro.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.base.Node;
import repro.base.Source;

/** Reads JSON as tools, and the scripts around them, really write it. */
public final class JsonValues {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,20}(\\.\\d{1,30})?([eE][-+]?\\d{1,3})?");

    private JsonValues() {}

    /** The objects of a file, whether it holds one, one to a line, or lists of them; none if it is not JSON. */
    public static List<Node> objects(Source source) {
        return source.isJson()
                ? source.documents().stream().flatMap(JsonValues::objects).toList()
                : List.of();
    }

    private static Stream<Node> objects(Node node) {
        if (node.json().isArray()) {
            return node.list().stream().flatMap(JsonValues::objects);
        }
        return node.json().isObject() ? Stream.of(node) : Stream.empty();
    }

    /** A number, which may be in quotes. Python's infinity is infinite, and anything else is NaN. */
    public static double number(Node node) {
        JsonNode json = node.json();
        if (json.isNumber()) {
            return json.doubleValue();
        }
        return json.isTextual() ? number(json.textValue().strip()) : Double.NaN;
    }

    public static double number(String text) {
        if (text.equalsIgnoreCase("inf") || text.equalsIgnoreCase("infinity")) {
            return Double.POSITIVE_INFINITY;
        }
        return NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    }

    /** The same place, with a number that was in quotes taken out of them, so that a check compares its value. */
    public static Node unquoted(Node node) {
        return node.json().isTextual() && Double.isFinite(number(node))
                ? new Node(node.file(), node.pointer(), DoubleNode.valueOf(number(node)))
                : node;
    }

    /** A limit, where null means that there is none, and a missing key that the file does not say. */
    public static double limit(Node node) {
        double value = node.json().isNull() ? Double.POSITIVE_INFINITY : number(node);
        return value > 0 ? value : Double.NaN;
    }

    /** A single value as a setting is typed: 1.0 as 1, and anything that is not a single value as nothing. */
    public static String text(Node node) {
        return node.json().isNumber() ? text(node.json().doubleValue()) : node.textOr("");
    }

    public static String text(double value) {
        if (Double.isNaN(value)) {
            return "";
        }
        if (Double.isInfinite(value)) {
            return "inf";
        }
        return value == Math.rint(value) ? Long.toString((long) value) : Double.toString(value);
    }

    /** The first of these places that holds a value; the last if none does. */
    public static Node first(Node parent, String... pointers) {
        return Stream.of(pointers)
                .map(parent::at)
                .filter(Node::present)
                .findFirst()
                .orElse(parent.at(pointers[pointers.length - 1]));
    }
}
