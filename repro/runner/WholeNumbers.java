package repro.runner;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.AbstractList;

/** A JSON list of whole numbers, to be read only, in a fifth of the memory. A journal has one number for every token. */
final class WholeNumbers extends AbstractList<JsonNode> {
    private final int[] numbers;

    private WholeNumbers(int[] numbers) {
        this.numbers = numbers;
    }

    /** Packs each such list among a row's own fields, and returns the row. */
    static JsonNode packIn(JsonNode row) {
        row.properties().forEach(field -> {
            JsonNode list = field.getValue();
            if (list.isArray() && !list.isEmpty() && list.valueStream().allMatch(JsonNode::isInt)) {
                field.setValue(new ArrayNode(
                        JsonNodeFactory.instance,
                        new WholeNumbers(
                                list.valueStream().mapToInt(JsonNode::intValue).toArray())));
            }
        });
        return row;
    }

    @Override
    public JsonNode get(int index) {
        return IntNode.valueOf(numbers[index]);
    }

    @Override
    public int size() {
        return numbers.length;
    }
}
