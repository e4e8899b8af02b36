package repro.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Supplier;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;

/** The journal's rows for one finished unit. */
public record UnitLog(String id, List<Logged> entries) {
    /** A row, which may be on the disk until it is asked for. */
    public record Logged(String type, Supplier<Node> row) {}

    /** Each row is read when it is asked for, so a caller that keeps none needs no memory for them. */
    public List<Node> rows(String type) {
        return Lists.transform(
                entries.stream().filter(entry -> entry.type().equals(type)).toList(),
                entry -> entry.row().get());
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
