package repro.builtin.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import de.kherud.llama.InferenceParameters;
import de.kherud.llama.LlamaIterator;
import de.kherud.llama.LlamaModel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import repro.builtin.http.Front;

/** Streams text from llama.cpp, and counts its tokens. */
final class Generator {
    /** Receives a piece of text and the number of tokens so far. */
    interface TokenSink {
        void piece(String text, int tokens) throws IOException;
    }

    /** How an answer ended. */
    record Ending(int tokens, String reason) {}

    private final LlamaModel model;
    private final int context;
    private final boolean prefixCache;
    private final int slots;
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicLong finished = new AtomicLong();
    private final AtomicLong read = new AtomicLong();
    private final AtomicLong written = new AtomicLong();

    Generator(LlamaModel model, int slots, int context, boolean prefixCache) {
        this.slots = slots;
        this.model = model;
        this.context = context;
        this.prefixCache = prefixCache;
    }

    boolean cold() {
        return !prefixCache;
    }

    String chatPrompt(JsonNode messages) {
        // llama.cpp ends the process on a message that it cannot read, so only plain ones reach it.
        ArrayNode plain = Front.JSON.createArrayNode();
        for (JsonNode message : messages) {
            JsonNode content = message.path("content");
            String role = message.path("role").asText();
            if (!role.matches("system|user|assistant")) {
                throw new IllegalArgumentException("a message's role must be system, user or assistant");
            }
            plain.addObject()
                    .put("role", role)
                    .put(
                            "content",
                            content.isArray() ? String.join("", content.findValuesAsText("text")) : content.asText());
        }
        if (plain.isEmpty()) {
            throw new IllegalArgumentException("messages must be a list with at least one message");
        }
        return model.applyTemplate(
                Front.JSON.createObjectNode().set("messages", plain).toString());
    }

    /** The prompt's length. A prompt and answer that would not fit a slot are refused, not cut. */
    int promptTokens(String prompt, int maxTokens) {
        int tokens = model.encode(prompt).length;
        if (tokens == 0 || maxTokens < 1 || maxTokens >= context - tokens) {
            throw new IllegalArgumentException("the prompt (" + tokens + " tokens) and max_tokens (" + maxTokens
                    + ") must be positive and together under " + context + "; see --context");
        }
        return tokens;
    }

    /** In Prometheus's format. llama.cpp gives each request a slot as soon as one is free. */
    String metrics() {
        int now = open.get();
        return """
                builtin:slots %s
                builtin:requests_running %s
                builtin:requests_waiting %s
                builtin:requests_total %s
                builtin:prompt_tokens_total %s
                builtin:output_tokens_total %s
                """.formatted(slots, Math.min(now, slots), Math.max(0, now - slots), finished, read, written);
    }

    Ending generate(String prompt, int promptTokens, int maxTokens, JsonNode request, TokenSink listener)
            throws IOException {
        open.incrementAndGet();
        try {
            Ending ending = decode(prompt, maxTokens, request, listener);
            finished.incrementAndGet();
            read.addAndGet(promptTokens);
            written.addAndGet(ending.tokens());
            return ending;
        } finally {
            open.decrementAndGet();
        }
    }

    private Ending decode(String prompt, int maxTokens, JsonNode request, TokenSink listener) throws IOException {
        InferenceParameters parameters = new InferenceParameters(prompt)
                .setNPredict(maxTokens)
                .setTemperature((float) request.path("temperature").asDouble(1))
                .setTopP((float) request.path("top_p").asDouble(1))
                .setSeed(request.path("seed").asInt(-1))
                .setCachePrompt(prefixCache);
        if (request.path("ignore_eos").asBoolean()) {
            parameters.setIgnoreEos(true);
            // That bars the model's own end token only, and this one ends an answer as well.
            int[] other = model.encode("<|endoftext|>");
            if (other.length == 1) {
                parameters.disableTokenIds(List.of(other[0]));
            }
        }
        LlamaIterator pieces = model.generate(parameters).iterator();
        int tokens = 0;
        boolean endToken = false;
        try {
            // The last item is a summary and no token.
            for (String piece = pieces.next().text; pieces.hasNext(); piece = pieces.next().text) {
                tokens = Math.min(maxTokens, tokens + tokensIn(piece));
                endToken = piece.isEmpty();
                listener.piece(piece, tokens);
            }
        } catch (IOException e) {
            pieces.cancel();
            throw e;
        }
        return endToken && tokens < maxTokens ? new Ending(tokens, "stop") : new Ending(maxTokens, "length");
    }

    /** Tokens that hold part of a character are held back and come as one piece. The binding hides how many they were. */
    private int tokensIn(String piece) {
        return piece.chars().allMatch(c -> c < 128) ? 1 : Math.max(1, model.encode(piece).length);
    }
}
