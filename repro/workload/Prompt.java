package repro.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.function.Supplier;
import repro.base.Json;
import repro.base.Spool;

/** What one request asks for: a text, or for a trace a list of token ids, and the length of the answer. */
public final class Prompt {
    /** The text in UTF-8, or the ids at four bytes each. */
    private final Supplier<byte[]> content;

    private final boolean ids;
    private final int tokens;
    private final int maxTokens;

    /** A prompt of {@code tokens} tokens, whose answer may have {@code maxTokens}. */
    public Prompt(String text, int tokens, int maxTokens) {
        this(held(text.getBytes(UTF_8)), false, tokens, maxTokens);
    }

    Prompt(int[] ids, int maxTokens) {
        this(held(packed(ids)), true, ids.length, maxTokens);
    }

    private Prompt(Supplier<byte[]> content, boolean ids, int tokens, int maxTokens) {
        this.content = content;
        this.ids = ids;
        this.tokens = tokens;
        this.maxTokens = maxTokens;
    }

    /** Empty for a prompt of token ids. */
    public String text() {
        return ids ? "" : new String(content.get(), UTF_8);
    }

    /** Its length as vLLM's client counts it. A server may add special tokens and a chat template. */
    public int tokens() {
        return tokens;
    }

    public int maxTokens() {
        return maxTokens;
    }

    /** The same prompt with its content in the spool, from which it is read when it is needed. */
    Prompt movedTo(Spool spool) {
        int piece = spool.add(content.get());
        return new Prompt(() -> spool.get(piece), ids, tokens, maxTokens);
    }

    JsonNode json() {
        if (!ids) {
            return TextNode.valueOf(text());
        }
        ArrayNode list = Json.MAPPER.createArrayNode();
        for (IntBuffer rest = ByteBuffer.wrap(content.get()).asIntBuffer(); rest.hasRemaining(); ) {
            list.add(rest.get());
        }
        return list;
    }

    private static Supplier<byte[]> held(byte[] bytes) {
        return () -> bytes;
    }

    private static byte[] packed(int[] ids) {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * ids.length);
        bytes.asIntBuffer().put(ids);
        return bytes.array();
    }
}
