package repro.format.claim;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;

/** Reads a claim file's YAML as the person who typed it would: 0100 is a hundred, and the version 0.10 is not 0.1. */
final class ClaimYaml {
    private static final String DECIMAL = "[-+]?(\\d[\\d_]*\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?";

    private ClaimYaml() {}

    static Node read(String file, String text) {
        ClaimLists.refuseCommasInNumbers(file, text);
        try (YAMLParser parser = new YAMLFactory().createParser(text.replaceAll("(?m)^```\\w*$", ""))) {
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            JsonNode top = parser.nextToken() == null ? Json.MAPPER.missingNode() : value(file, parser, false);
            if (parser.nextToken() != null) {
                throw invalid(
                        file,
                        parser.currentLocation().getLineNr(),
                        "a second document follows; give each claim its own file");
            }
            return new Node(file, "", top);
        } catch (IOException e) {
            String why = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw invalid(
                    file,
                    e instanceof JsonProcessingException known && known.getLocation() != null
                            ? known.getLocation().getLineNr()
                            : 0,
                    why.startsWith("Duplicate")
                            ? Fmt.line(why).replace("Duplicate field", "it has twice the key")
                            : "check its brackets, indent with spaces, and put a text that holds ': ' in quotes");
        }
    }

    /** {@code words} says that the value names something, and so stays as it is typed. */
    private static JsonNode value(String file, YAMLParser parser, boolean words) throws IOException {
        String typed = parser.getText();
        if (parser.isCurrentAlias()) {
            throw invalid(
                    file, parser.currentLocation().getLineNr(), "write out what *" + Fmt.line(typed) + " stands for");
        }
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            ObjectNode object = Json.object();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                object.set(key, value(file, parser, words || key.matches("source|setup")));
            }
            return object;
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            ArrayNode list = Json.MAPPER.createArrayNode();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                list.add(value(file, parser, words));
            }
            return list;
        }
        return Json.tree(
                parser.hasToken(JsonToken.VALUE_NULL)
                        ? null
                        : words ? typed : scalar(typed, parser.currentToken().isNumeric()));
    }

    private static Object scalar(String typed, boolean numeric) {
        if (numeric && typed.matches(DECIMAL)) {
            String digits = typed.replace("_", "");
            return digits.matches("[-+]?\\d{1,18}") ? (Object) Long.valueOf(digits) : (Object) Double.valueOf(digits);
        }
        if (typed.matches("(?i)true|yes|on|false|no|off")) {
            return typed.matches("(?i)true|yes|on");
        }
        return typed.replaceFirst("(?i)^\\+?\\.inf$", "inf");
    }

    private static Failure invalid(String file, int line, String why) {
        return Failure.input("%s: not a valid claim file%s: %s", file, line > 0 ? " near line " + line : "", why);
    }
}
