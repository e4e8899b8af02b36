package repro.builtin.tokenizer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;

/**
 * A tokenizer.json. Its vocabulary and merges are nearly all of it, and a tree of them would take more time and memory than
 * the tokenizer itself. So they stay text, and only the rest can be read and changed as a tree.
 */
final class TokenizerJson {
    /** Each token is a key, and Jackson would keep every key for later. */
    static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build());

    /** All but the model. */
    final ObjectNode steps = JSON.createObjectNode();

    /** The model's settings, with an empty list in place of its merges. */
    final ObjectNode model = JSON.createObjectNode();

    /** Escaped down to Latin-1, which Java keeps in half the space. */
    private final StringWriter modelText;

    private int size;

    /** Each token of the vocabulary goes to the listener, with its id. */
    TokenizerJson(Path file, ObjIntConsumer<String> listener) throws IOException {
        modelText = new StringWriter(Math.clamp(Files.size(file), 0, 1 << 26));
        try (JsonParser parser = JSON.createParser(file.toFile());
                JsonGenerator copy = JSON.createGenerator(modelText).setHighestNonEscapedChar(0xFF)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new JsonParseException(parser, "not an object");
            }
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.START_OBJECT && key.equals("model")) {
                    readModel(parser, copy, listener);
                } else {
                    steps.set(key, JSON.readTree(parser));
                }
            }
        }
    }

    /** The number of tokens, without those that were added after training. */
    int size() {
        return size;
    }

    /** The file's text, with the steps as they now are. It can be taken once, since it is put together in place. */
    String takeText() {
        String ending = "null}";
        String others = steps.deepCopy().putNull("model").toString();
        return modelText
                .getBuffer()
                .insert(0, others, 0, others.length() - ending.length())
                .append('}')
                .toString();
    }

    private void readModel(JsonParser parser, JsonGenerator copy, ObjIntConsumer<String> listener) throws IOException {
        copy.writeStartObject();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            copy.writeFieldName(key);
            JsonToken start = parser.nextToken();
            if (key.equals("vocab") && start.isStructStart()) {
                readVocabulary(parser, copy, listener);
            } else if (key.equals("merges") && start == JsonToken.START_ARRAY) {
                copy.copyCurrentStructure(parser);
                model.putArray(key);
            } else {
                JSON.writeTree(
                        copy, model.<ObjectNode>set(key, JSON.readTree(parser)).get(key));
            }
        }
        copy.writeEndObject();
    }

    /** It is an object of ids, or a list of tokens with their scores. */
    private void readVocabulary(JsonParser parser, JsonGenerator copy, ObjIntConsumer<String> listener)
            throws IOException {
        copy.copyCurrentEvent(parser);
        for (; !parser.nextToken().isStructEnd(); size++) {
            if (parser.hasToken(JsonToken.FIELD_NAME)) {
                String token = parser.currentName();
                copy.copyCurrentStructure(parser);
                listener.accept(token, parser.getValueAsInt());
            } else {
                JsonNode scored = JSON.readTree(parser);
                JSON.writeTree(copy, scored);
                listener.accept(scored.path(0).asText(), size);
            }
        }
        copy.copyCurrentEvent(parser);
    }
}
