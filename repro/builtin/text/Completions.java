package repro.builtin.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Instant;
import java.util.UUID;
import repro.builtin.http.Front;
import repro.builtin.http.Reply;

/** The chat or the text completions route, in OpenAI's format. */
record Completions(Generator generator, String model, boolean chat) implements Front.Route {
    private static final int DEFAULT_TOKENS = 256;

    @Override
    public void answer(JsonNode request, Reply reply) throws IOException {
        if (!request.path("stream").asBoolean()) {
            throw new IllegalArgumentException("this engine only streams; set stream to true");
        }
        if (request.path("prompt").isArray()) {
            throw new IllegalArgumentException("this engine takes a prompt as text, not as a list of token ids");
        }
        String prompt = chat
                ? generator.chatPrompt(request.path("messages"))
                : request.path("prompt").asText();
        int maxTokens = request.path("max_tokens")
                .asInt(request.path("max_completion_tokens").asInt(DEFAULT_TOKENS));
        int promptTokens = generator.promptTokens(prompt, maxTokens);
        boolean running = request.at("/stream_options/continuous_usage_stats").asBoolean();
        String id = "cmpl-" + UUID.randomUUID();
        reply.start(200, "text/event-stream");
        Generator.Ending ending = generator.generate(prompt, promptTokens, maxTokens, request, (text, tokens) -> {
            ObjectNode chunk = chunk(id);
            choice(chunk, text).putNull("finish_reason");
            reply.event(running ? usage(chunk, promptTokens, tokens) : chunk);
        });
        ObjectNode last = chunk(id);
        choice(last, "").put("finish_reason", ending.reason());
        reply.event(running ? usage(last, promptTokens, ending.tokens()) : last);
        if (request.at("/stream_options/include_usage").asBoolean()) {
            reply.event(usage(chunk(id), promptTokens, ending.tokens()));
        }
        reply.event("[DONE]");
    }

    private ObjectNode chunk(String id) {
        ObjectNode chunk = Front.JSON.createObjectNode().put("id", id).put("model", model);
        chunk.put("object", chat ? "chat.completion.chunk" : "text_completion")
                .put("created", Instant.now().getEpochSecond());
        chunk.putArray("choices");
        return chunk;
    }

    private ObjectNode choice(ObjectNode chunk, String text) {
        ObjectNode choice = chunk.withArrayProperty("choices").addObject().put("index", 0);
        if (chat) {
            choice.putObject("delta").put("content", text);
        } else {
            choice.put("text", text);
        }
        return choice;
    }

    private ObjectNode usage(ObjectNode chunk, int promptTokens, int tokens) {
        ObjectNode usage =
                chunk.putObject("usage").put("prompt_tokens", promptTokens).put("completion_tokens", tokens);
        usage.put("total_tokens", promptTokens + tokens);
        // With the cache on, the binding does not say how much of it was used.
        if (generator.cold()) {
            usage.putObject("prompt_tokens_details").put("cached_tokens", 0);
        }
        return chunk;
    }
}
