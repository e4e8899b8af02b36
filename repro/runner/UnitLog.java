package repro.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;

/** The journal's rows for one finished unit. */
public record UnitLog(String id, List<Node> rows) {
    public List<Node> rows(String type) {
        return rows.stream().filter(row -> row.get("type").text().equals(type)).toList();
    }

    public Node row(String type) {
        return rows(type).stream()
                .findFirst()
                .orElseThrow(() -> Failure.input("the journal has no '%s' row for %s", type, id));
    }

    /** A row without the journal's own two fields. */
    public static ObjectNode content(Node row) {
        ObjectNode content = Json.object().setAll((ObjectNode) row.json());
        return content.without(List.of("unit", "type"));
    }
}
