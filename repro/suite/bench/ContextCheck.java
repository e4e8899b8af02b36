package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Progress;
import repro.check.PromptChecks;
import repro.client.Completion;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.TextApi;
import repro.workload.Conversation;
import repro.workload.PointSettings;

/** Finds out before anything is measured whether the longest request fits the engine's context. */
final class ContextCheck {
    /** Room for a chat template, which the server adds to a prompt. */
    private static final int TEMPLATE_TOKENS = 256;

    /** And for what it adds to each further question and answer. */
    private static final int TURN_TOKENS = 16;
    /** The trial goes without this many characters of the prompt, to make room for its own first words. */
    private static final int CUT_CHARACTERS = 48;

    private static final String OPENING = "Warm-up ";

    /** The most tokens that each engine is known to take. */
    private final Map<EngineSpec, Long> fitting = new HashMap<>();

    /** One turn of a conversation, or a request that stands alone, if every answer runs to its limit. */
    record Need(Conversation conversation, int place, int input) {
        int output() {
            return conversation.prompt(place).maxTokens();
        }

        long tokens() {
            return (long) input + output();
        }
    }

    static Need longest(Stream<Conversation> conversations) {
        return conversations
                .flatMap(one -> IntStream.range(0, one.turns().size())
                        .mapToObj(place -> new Need(one, place, one.mostTokens(place))))
                .max(Comparator.comparingLong(Need::tokens))
                .orElseThrow();
    }

    /** Fails if the engine states a context that is too small, or refuses a trial request of the same size. */
    void require(Need longest, PointSettings point, boolean approximate, Engine engine, TextApi api, double limitS) {
        long needed = longest.tokens();
        if (needed <= fitting.getOrDefault(engine.spec(), 0L)) {
            return;
        }
        OptionalInt context = stated(engine);
        // A trace's prompts are token ids, so their length is exact and nothing can be added to them.
        String text = longest.conversation().prompt(longest.place()).text();
        boolean ids = text.isEmpty();
        if (context.isPresent() && needed > context.getAsInt() && (ids || !approximate)) {
            throw tooLong(longest, Fmt.of("the engine's context is %d", context.getAsInt()));
        }
        long withTemplate = needed + TEMPLATE_TOKENS + (long) TURN_TOKENS * longest.place();
        if (!ids && withTemplate > PromptChecks.TOKENIZERS_AGREE * context.orElse(0)) {
            HttpCall request = point.conversations()
                    ? api.request(point.format().body(engine.servedName(), messages(longest), 1))
                    : api.request(opened(text) + filler(longest.output() - 1), 1);
            try (var _ = Progress.stage("Trying whether the longest request fits the context")) {
                judge(longest, engine, engine.client().call(request, limitS));
            }
        }
        fitting.put(engine.spec(), needed);
    }

    /** vLLM, SGLang and llama-server give it with each model. */
    private static OptionalInt stated(Engine engine) {
        return engine.client()
                .call(HttpCall.get("/v1/models"), 30)
                .json()
                .path("data")
                .valueStream()
                .filter(model -> model.path("id").asText().equals(engine.servedName()))
                .mapToInt(model -> model.path("max_model_len")
                        .asInt(model.at("/meta/n_ctx").asInt()))
                .filter(tokens -> tokens > 0)
                .findFirst();
    }

    /** The trial's first words are its own, so that it leaves nothing in the cache that a measured prompt could use. */
    private static String opened(String text) {
        return OPENING
                + text.substring(
                        text.offsetByCodePoints(0, Math.min(CUT_CHARACTERS, text.codePointCount(0, text.length()))));
    }

    /** It takes the place of an answer, so that the engine need not generate that. */
    private static String filler(int tokens) {
        return " a".repeat(tokens);
    }

    private static ArrayNode messages(Need longest) {
        Conversation conversation = longest.conversation();
        ArrayNode messages = conversation.messages(
                longest.place(), earlier -> filler(conversation.prompt(earlier).maxTokens()));
        ObjectNode first = (ObjectNode) messages.get(0);
        first.put("content", OPENING + first.get("content").asText());
        ObjectNode last = (ObjectNode) messages.get(messages.size() - 1);
        last.put("content", last.get("content").asText() + filler(longest.output() - 1));
        return messages;
    }

    private static void judge(Need longest, Engine engine, Exchange exchange) {
        Completion answer = Completion.of(exchange);
        String error = String.valueOf(answer.error());
        if (exchange.status() == 413
                || (!answer.ok()
                        && error.matches("(?is).*(context|too long|length|exceed).*")
                        && exchange.status() != 429
                        && exchange.status() != 0)) {
            throw tooLong(longest, "the server refuses that: " + error);
        }
        // Ollama cuts a prompt that is too long, and says nothing.
        boolean cuts =
                engine.recipe().filter(recipe -> recipe.name().equals("ollama")).isPresent();
        Integer read = answer.promptTokens();
        if (cuts && read != null && read < PromptChecks.TOKENIZERS_AGREE * longest.tokens() - CUT_CHARACTERS) {
            throw tooLong(longest, Fmt.of("the server cuts that to %d (see OLLAMA_CONTEXT_LENGTH)", read));
        }
    }

    private static Failure tooLong(Need longest, String why) {
        return Failure.input(
                "%s needs %d tokens (%d in and %d out), but %s. Shorten the workload, or start the"
                        + " engine with a larger context",
                longest.place() > 0
                        ? "turn " + (longest.place() + 1) + " of the longest conversation"
                        : "the longest request",
                longest.tokens(),
                longest.input(),
                longest.output(),
                why);
    }
}
