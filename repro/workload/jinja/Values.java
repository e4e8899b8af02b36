package repro.workload.jinja;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Python's rules for a template's values, which are strings, longs, doubles, booleans, lists, maps or nothing. */
final class Values {
    private static final int LONGEST = 1 << 25;

    enum Nothing {
        NONE,
        UNDEFINED
    }

    private Values() {}

    static Object of(JsonNode json) {
        return switch (json.getNodeType()) {
            case STRING -> json.asText();
            case BOOLEAN -> json.asBoolean();
            case NUMBER -> json.isIntegralNumber() ? (Object) json.asLong() : (Object) json.asDouble();
            case ARRAY -> json.valueStream().map(Values::of).toList();
            case OBJECT -> {
                Map<Object, Object> map = new LinkedHashMap<>();
                json.forEachEntry((key, value) -> map.put(key, of(value)));
                yield map;
            }
            default -> Nothing.NONE;
        };
    }

    static boolean truth(Object value) {
        return switch (value) {
            case Boolean flag -> flag;
            case Nothing _ -> false;
            case Number number -> number.doubleValue() != 0;
            case String text -> !text.isEmpty();
            case List<?> list -> !list.isEmpty();
            case Map<?, ?> map -> !map.isEmpty();
            default -> true;
        };
    }

    /** The value as it is printed. */
    static String text(Object value) {
        return switch (value) {
            case String text -> text;
            case Boolean flag -> flag ? "True" : "False";
            case Nothing nothing -> nothing == Nothing.NONE ? "None" : "";
            case Long number -> number.toString();
            case Double number when !number.toString().contains("E") -> number.toString();
            default -> throw new TemplateError("printing a list, a map or such a number is not implemented");
        };
    }

    static String string(Object value) {
        if (value instanceof String text) {
            return text;
        }
        throw new TemplateError("a text is needed where there is none");
    }

    static long whole(Object value) {
        if (value instanceof Long number) {
            return number;
        }
        throw new TemplateError("a whole number is needed where there is none");
    }

    /** What a loop over the value goes through. */
    static List<Object> items(Object value) {
        return switch (value) {
            case List<?> list -> List.copyOf(list);
            case Map<?, ?> map -> List.copyOf(map.keySet());
            case String text ->
                text.codePoints().<Object>mapToObj(Character::toString).toList();
            case Nothing nothing when nothing == Nothing.UNDEFINED -> List.of();
            default -> throw new TemplateError("a list is needed where there is none");
        };
    }

    static Object member(Object owner, Object key) {
        if (owner == Nothing.UNDEFINED) {
            throw new TemplateError("it asks for " + text(key) + " of something that is not defined");
        }
        if (owner instanceof Map<?, ?> map) {
            Object value = map.get(key);
            return value == null ? Nothing.UNDEFINED : value;
        }
        if (key instanceof Long index && (owner instanceof List || owner instanceof String)) {
            List<Object> items = items(owner);
            long at = index < 0 ? index + items.size() : index;
            return at >= 0 && at < items.size() ? items.get((int) at) : Nothing.UNDEFINED;
        }
        return Nothing.UNDEFINED;
    }

    static Object slice(Object owner, Object start, Object stop, Object stride) {
        List<Object> items = items(owner);
        long step = stride == Nothing.NONE ? 1 : whole(stride);
        if (step == 0) {
            throw new TemplateError("a slice has a step of 0");
        }
        long first = step > 0 ? 0 : items.size() - 1;
        long end = step > 0 ? items.size() : -1;
        long to = bound(stop, end, items.size(), step);
        List<Object> part = new ArrayList<>();
        for (long at = bound(start, first, items.size(), step); step > 0 ? at < to : at > to; at += step) {
            part.add(items.get((int) at));
        }
        return owner instanceof String ? join(part, "") : part;
    }

    static String join(List<Object> items, String between) {
        StringBuilder joined = new StringBuilder();
        for (int i = 0; i < items.size(); i++) {
            append(joined, (i == 0 ? "" : between) + text(items.get(i)));
        }
        return joined.toString();
    }

    static void append(StringBuilder to, String text) {
        checkLength((long) to.length() + text.length());
        to.append(text);
    }

    static void checkLength(long length) {
        if (length > LONGEST) {
            throw new TemplateError("it makes a text that is too long");
        }
    }

    static boolean compare(String operator, Object a, Object b) {
        return switch (operator) {
            case "==" -> (isNumeric(a) && isNumeric(b)) ? order(a, b) == 0 : a.equals(b);
            case "!=" -> !compare("==", a, b);
            case "in" -> b instanceof String text ? text.contains(string(a)) : items(b).contains(a);
            case "<" -> order(a, b) < 0;
            case "<=" -> order(a, b) <= 0;
            case ">" -> order(a, b) > 0;
            default -> order(a, b) >= 0;
        };
    }

    static Object calculate(String operator, Object a, Object b) {
        if (operator.equals("~") || (operator.equals("+") && a instanceof String && b instanceof String)) {
            return join(List.of(a, b), "");
        }
        if (operator.equals("+") && a instanceof List<?> first && b instanceof List<?> second) {
            checkLength(100L * (first.size() + second.size()));
            return Stream.concat(first.stream(), second.stream()).toList();
        }
        if (operator.equals("*") && a instanceof String text) {
            int times = Math.clamp(whole(b), 0, LONGEST);
            checkLength((long) text.length() * times);
            return text.repeat(times);
        }
        return arithmetic(operator, whole(a), whole(b));
    }

    private static Object arithmetic(String operator, long a, long b) {
        if (b == 0 && List.of("/", "//", "%").contains(operator)) {
            throw new TemplateError("it divides by zero");
        }
        return switch (operator) {
            case "+" -> a + b;
            case "-" -> a - b;
            case "*" -> a * b;
            case "//" -> Math.floorDiv(a, b);
            case "%" -> Math.floorMod(a, b);
            default -> (Object) ((double) a / b);
        };
    }

    private static boolean isNumeric(Object value) {
        return value instanceof Number || value instanceof Boolean;
    }

    private static int order(Object a, Object b) {
        return (isNumeric(a) && isNumeric(b))
                ? Double.compare(number(a), number(b))
                : string(a).compareTo(string(b));
    }

    private static double number(Object value) {
        return value instanceof Number number ? number.doubleValue() : truth(value) ? 1 : 0;
    }

    private static long bound(Object given, long otherwise, int size, long step) {
        if (given == Nothing.NONE) {
            return otherwise;
        }
        long at = whole(given) < 0 ? whole(given) + size : whole(given);
        return step > 0 ? Math.clamp(at, 0L, size) : Math.clamp(at, -1L, size - 1L);
    }
}
