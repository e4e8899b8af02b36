package repro.workload;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.regex.Pattern;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.result.Workload;

/** Reads the text of flags as numbers, choices and JSON, and says which flag is wrong. */
record FlagValues(Map<String, String> flags) {
    boolean has(Flag flag) {
        return flags.containsKey(flag.key());
    }

    String text(Flag flag) {
        return has(flag) ? flags.getOrDefault(flag.key(), "") : byDefault(flag);
    }

    boolean speech() {
        return Workload.SPEECH.equals(flags.get(Flag.BACKEND.key()));
    }

    boolean conversations() {
        return has(Flag.TURNS) || ConversationTrace.NAME.equals(flags.get(Flag.DATASET_NAME.key()));
    }

    /** Some defaults follow from other flags. */
    private String byDefault(Flag flag) {
        return switch (flag) {
            case RANDOM_RANGE_RATIO -> Release.of(this).ratioIsLowerBound() ? "1" : flag.byDefault();
            case BACKEND -> conversations() ? "openai-chat" : flag.byDefault();
            case DATASET_NAME -> !speech() ? flag.byDefault() : has(Flag.DATASET_PATH) ? "custom" : SpokenTexts.NAME;
            default -> flag.byDefault();
        };
    }

    /** The flag itself, or --input-len or --output-len where that is given and replaces it. */
    Flag deciding(Flag flag) {
        return has(flag.replacedBy()) ? flag.replacedBy() : flag;
    }

    long whole(Flag flag, long least, long most) {
        String text = text(flag).strip();
        if (text.matches("[+-]?\\d{1,18}") && Long.parseLong(text) >= least && Long.parseLong(text) <= most) {
            return Long.parseLong(text);
        }
        throw wrong(flag, "a whole number from " + least + " to " + most);
    }

    int integer(Flag flag, int least, int most) {
        return (int) whole(flag, least, most);
    }

    /** Lengths with spaces between them; none if the flag is not given. */
    List<Integer> lengths(Flag flag) {
        List<Integer> lengths = Pattern.compile("[\\s,]+")
                .splitAsStream(text(flag).strip())
                .filter(_ -> has(flag))
                .map(word -> (int) (parse(word) % 1 == 0 ? parse(word) : 0))
                .toList();
        if (!lengths.stream().allMatch(length -> length >= 1 && length <= Limits.TOKENS)) {
            throw wrong(flag, "whole numbers from 1 to " + Limits.TOKENS);
        }
        return lengths;
    }

    double number(Flag flag, DoublePredicate allowed, String expected) {
        double value = parse(text(flag));
        if (Double.isNaN(value) || !allowed.test(value)) {
            throw wrong(flag, expected);
        }
        return value;
    }

    String choice(Flag flag, String... choices) {
        if (!List.of(choices).contains(text(flag))) {
            throw Failure.input(
                    "%s %s is not one that repro has; choose from %s",
                    flag, Fmt.line(text(flag)), String.join(", ", choices));
        }
        return text(flag);
    }

    ObjectNode object(Flag flag) {
        try {
            if (Json.MAPPER
                            .reader()
                            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readTree(text(flag))
                    instanceof ObjectNode object) {
                return object;
            }
        } catch (JsonProcessingException _) {
            // The message below covers it, and does not repeat a text that may hold a key.
        }
        throw Failure.input("%s should be a JSON object, such as '{\"name\": 1}'", flag);
    }

    Failure wrong(Flag flag, String expected) {
        return Failure.input("%s should be %s, not '%s'", flag, expected, Fmt.line(text(flag)));
    }

    /** A number as Python writes one, or NaN. */
    static double parse(String text) {
        String number = text.strip();
        if (number.matches("(?i)\\+?inf(inity)?")) {
            return Double.POSITIVE_INFINITY;
        }
        return number.matches("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d++)?")
                ? Double.parseDouble(number)
                : Double.NaN;
    }
}
