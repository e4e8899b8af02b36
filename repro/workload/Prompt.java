package repro.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Arrays;
import repro.base.Json;

/** What one request asks for: a text, or for a trace a list of token ids, and the length of the answer. */
public final class Prompt {
    /** UTF-8, because a String with one character outside Latin-1 takes twice the room. */
    private final byte[] text;

    private final int[] ids;
    private final int tokens;
    private final int maxTokens;

    /** A prompt of {@code tokens} tokens, whose answer may have {@code maxTokens}. */
    public Prompt(String text, int tokens, int maxTokens) {
        this.text = text.getBytes(UTF_8);
        this.ids = new int[0];
        this.tokens = tokens;
        this.maxTokens = maxTokens;
    }

    Prompt(int[] ids, int maxTokens) {
        this.text = new byte[0];
        this.ids = ids;
        this.tokens = ids.length;
        this.maxTokens = maxTokens;
    }

    /** Empty for a prompt of token ids. */
    public String text() {
        return new String(text, UTF_8);
    }

    /** Its length as vLLM's client counts it. A server may add special tokens and a chat template. */
    public int tokens() {
        return tokens;
    }

    public int maxTokens() {
        return maxTokens;
    }

    JsonNode json() {
        if (ids.length == 0) {
            return TextNode.valueOf(text());
        }
        ArrayNode list = Json.MAPPER.createArrayNode();
        Arrays.stream(ids).forEach(list::add);
        return list;
    }
}
