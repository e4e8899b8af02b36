package repro.workload.jinja;

import static repro.workload.jinja.Values.Nothing.NONE;
import static repro.workload.jinja.Values.Nothing.UNDEFINED;
import static repro.workload.jinja.Values.items;
import static repro.workload.jinja.Values.member;
import static repro.workload.jinja.Values.text;
import static repro.workload.jinja.Values.truth;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The functions, filters, tests and Python methods that a template can use. */
final class Builtins {
    private static final Map<String, String> DATE_FIELDS = Map.of(
            "%Y",
            "yyyy", "%m", "MM", "%d", "dd", "%b", "MMM", "%B", "MMMM", "%A", "EEEE", "%H", "HH", "%M", "mm", "%S",
            "ss");
    private static final int LONGEST_RANGE = 100_000;

    private Builtins() {}

    static Map<String, Arguments.Function> functions(LocalDateTime now) {
        return Map.of(
                "namespace", call -> new LinkedHashMap<>(call.named()),
                "dict", call -> new LinkedHashMap<>(call.named()),
                "range", Builtins::range,
                "strftime_now", call -> date(now, call.text(0)),
                "raise_exception",
                        call -> {
                            throw new TemplateError("it says: " + text(call.get(0)));
                        });
    }

    static Object filter(String name, Object value, Arguments call) {
        return switch (name) {
            case "default", "d" ->
                value == UNDEFINED || (truth(call.get(1, "boolean", false)) && !truth(value))
                        ? call.get(0, "default_value", "")
                        : value;
            case "string", "safe" -> text(value);
            case "trim" -> method("strip", text(value), call);
            case "lower", "upper", "capitalize", "replace" -> method(name, text(value), call);
            case "items" -> value == UNDEFINED ? List.of() : method(name, value, call);
            case "int" ->
                text(value).matches("-?\\d{1,18}") ? (Object) Long.valueOf(text(value)) : missing("filter", name);
            case "float" ->
                text(value).matches("-?\\d+(\\.\\d+)?") ? Double.valueOf(text(value)) : missing("filter", name);
            default -> listFilter(name, value, call);
        };
    }

    static boolean test(String name, Object value, Arguments call) {
        return switch (name) {
            case "defined" -> value != UNDEFINED;
            case "undefined" -> value == UNDEFINED;
            case "none" -> value == NONE;
            case "true", "false" -> value.equals(Boolean.valueOf(name));
            case "boolean" -> value instanceof Boolean;
            case "string" -> value instanceof String;
            case "integer" -> value instanceof Long;
            case "number" -> value instanceof Number || value instanceof Boolean;
            case "mapping" -> value instanceof Map;
            case "iterable", "sequence" ->
                value instanceof List || value instanceof Map || value instanceof String || value == UNDEFINED;
            case "equalto", "eq", "==" -> Values.compare("==", value, call.get(0));
            case "sameas" -> value.equals(call.get(0));
            case "ne", "!=" -> Values.compare("!=", value, call.get(0));
            case "in" -> Values.compare("in", value, call.get(0));
            default -> truth(missing("test", name));
        };
    }

    static Object method(String name, Object owner, Arguments call) {
        if (owner instanceof Map<?, ?> map) {
            return switch (name) {
                case "get" -> map.containsKey(call.get(0)) ? member(map, call.get(0)) : call.get(1, "", NONE);
                case "keys" -> items(map);
                case "values" -> List.copyOf(map.values());
                case "items" ->
                    items(map).stream()
                            .map(key -> List.of(key, member(map, key)))
                            .toList();
                default -> missing("method", name);
            };
        }
        return owner instanceof String text ? textMethod(name, text, call) : missing("method", name);
    }

    private static Object textMethod(String name, String text, Arguments call) {
        return switch (name) {
            case "strip", "lstrip", "rstrip" -> strip(text, name, call.get(0, "chars", NONE));
            case "lower" -> text.toLowerCase(Locale.ROOT);
            case "upper" -> text.toUpperCase(Locale.ROOT);
            case "capitalize" ->
                text.isEmpty()
                        ? ""
                        : text.substring(0, 1).toUpperCase(Locale.ROOT)
                                + text.substring(1).toLowerCase(Locale.ROOT);
            case "startswith" -> oneOrMany(call).stream().anyMatch(start -> text.startsWith(text(start)));
            case "endswith" -> oneOrMany(call).stream().anyMatch(end -> text.endsWith(text(end)));
            case "replace" -> Values.join(split(text, call.atMost(2).text(0)), call.text(1));
            case "split" -> split(text, call.atMost(1).text(0));
            case "join" -> Values.join(items(call.get(0)), text);
            default -> missing("method", name);
        };
    }

    private static Object listFilter(String name, Object value, Arguments call) {
        return switch (name) {
            case "length", "count" -> (long) items(value).size();
            case "list" -> items(value);
            case "first" -> member(items(value), 0L);
            case "last" -> member(items(value), -1L);
            case "reverse" -> Values.slice(value, NONE, NONE, -1L);
            case "join" -> Values.join(items(value), text(call.atMost(1).get(0, "d", "")));
            case "select", "reject" ->
                items(value).stream()
                        .filter(item -> passes(item, call) == name.equals("select"))
                        .toList();
            case "selectattr", "rejectattr" ->
                items(value).stream()
                        .filter(item -> passes(member(item, call.get(0)), call.after(1)) == name.equals("selectattr"))
                        .toList();
            case "map" ->
                items(value).stream()
                        .map(item -> call.positional().isEmpty()
                                ? member(item, call.atMost(1).get(0, "attribute", NONE))
                                : filter(call.text(0), item, call.after(1)))
                        .toList();
            default -> missing("filter", name);
        };
    }

    private static boolean passes(Object value, Arguments call) {
        return call.positional().isEmpty() ? truth(value) : test(call.text(0), value, call.after(1));
    }

    private static List<Object> oneOrMany(Arguments call) {
        Object value = call.atMost(1).get(0);
        return value instanceof List ? items(value) : List.of(value);
    }

    private static List<Object> split(String text, String separator) {
        if (separator.isEmpty()) {
            throw new TemplateError("it splits at an empty text");
        }
        return Arrays.asList((Object[]) text.split(Pattern.quote(separator), -1));
    }

    private static String strip(String text, String method, Object characters) {
        IntPredicate dropped = characters == NONE
                ? c -> Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0x85
                : c -> text(characters).indexOf(c) >= 0;
        int from = 0;
        int to = text.length();
        while (!method.equals("rstrip") && from < to && dropped.test(text.charAt(from))) {
            from++;
        }
        while (!method.equals("lstrip") && from < to && dropped.test(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    private static Object range(Arguments call) {
        boolean onlyStop = call.positional().size() == 1;
        long stop = Values.whole(call.get(onlyStop ? 0 : 1));
        long step = Values.whole(call.get(2, "", 1L));
        List<Long> numbers = LongStream.iterate(
                        onlyStop ? 0 : Values.whole(call.get(0)), n -> step > 0 ? n < stop : n > stop, n -> n + step)
                .limit(LONGEST_RANGE + 1)
                .boxed()
                .toList();
        if (numbers.size() > LONGEST_RANGE) {
            throw new TemplateError("a range is too long");
        }
        return numbers;
    }

    private static String date(LocalDateTime now, String format) {
        return Pattern.compile("%.").matcher(format).replaceAll(field -> {
            String pattern = DATE_FIELDS.get(field.group());
            return pattern == null
                    ? text(missing("date field", field.group()))
                    : now.format(DateTimeFormatter.ofPattern(pattern, Locale.US));
        });
    }

    private static Object missing(String kind, String name) {
        throw new TemplateError("this use of the " + kind + " " + name + " is not implemented");
    }
}
