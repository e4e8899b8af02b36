package repro.format.llamabench;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import repro.base.Json;

/**
 * Finds llama-bench's JSON objects in a text. They are read one by one, because the list is often not valid JSON: the
 * log is mixed in, a crash leaves it open, or one run was appended to another.
 */
final class LlamaBenchJson {
    private LlamaBenchJson() {}

    static List<LlamaBenchRow> rows(String text) {
        List<LlamaBenchRow> rows = new ArrayList<>();
        char[] chars = text.toCharArray();
        int invocation = 0;
        int end = 0;
        for (int at = text.indexOf('{'); at >= 0; at = text.indexOf('{', Math.max(end, at + 1))) {
            int previousEnd = end;
            try (JsonParser parser = Json.MAPPER.createParser(chars, at, chars.length - at)) {
                try {
                    JsonNode object = Json.MAPPER.readTree(parser);
                    if (object.has("avg_ts") && object.has("n_gen")) {
                        // Only a comma ties two tests to one run of the program. JSON lines do not say either way.
                        invocation +=
                                text.substring(previousEnd, at).stripLeading().startsWith(",") ? 0 : 1;
                        rows.add(row(object, rows.size(), invocation));
                    }
                } finally {
                    end = at + (int) Math.max(1, parser.currentLocation().getCharOffset() - 1);
                }
                end++;
            } catch (IOException _) {
                // This brace opens no JSON, and the search goes on from where that became clear.
            }
        }
        return rows;
    }

    private static LlamaBenchRow row(JsonNode object, int index, int invocation) {
        Map<String, String> fields = new LinkedHashMap<>();
        object.properties().stream()
                .filter(field ->
                        field.getValue().isValueNode() && !field.getValue().isNull())
                .forEach(field -> fields.put(field.getKey(), field.getValue().asText()));
        return new LlamaBenchRow(
                "/" + index,
                invocation,
                0,
                fields,
                object.path("samples_ns").valueStream().map(JsonNode::asLong).toList(),
                object.path("samples_ts").valueStream().map(JsonNode::asDouble).toList());
    }
}
