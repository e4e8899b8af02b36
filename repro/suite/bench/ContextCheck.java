package repro.suite.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import repro.base.Failure;
import repro.base.Fmt;
import repro.check.PromptChecks;
import repro.client.Completion;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.TextApi;
import repro.workload.Prompt;

/** Finds out before anything is measured whether the longest request fits the engine's context. */
final class ContextCheck {
    /** Room for a chat template, which the server adds to a prompt. */
    private static final int TEMPLATE_TOKENS = 256;

    /** The trial goes without this many characters of the prompt, to make room for its own first words. */
    private static final int CUT_CHARACTERS = 48;

    /** The most tokens that each engine is known to take. */
    private final Map<EngineSpec, Integer> fitting = new HashMap<>();

    /** Fails if the engine states a context that is too small, or refuses a trial request of the same size. */
    void require(Prompt longest, boolean approximate, Engine engine, TextApi api, double limitS) {
        int needed = longest.tokens() + longest.maxTokens();
        if (needed <= fitting.getOrDefault(engine.spec(), 0)) {
            return;
        }
        OptionalInt context = stated(engine);
        // A trace's prompts are token ids, so their length is exact and nothing can be added to them.
        boolean ids = longest.text().isEmpty();
        if (context.isPresent() && needed > context.getAsInt() && (ids || !approximate)) {
            throw tooLong(longest, Fmt.of("the engine's context is %d", context.getAsInt()));
        }
        if (!ids && needed + TEMPLATE_TOKENS > PromptChecks.TOKENIZERS_AGREE * context.orElse(0)) {
            trial(longest, engine, api, limitS);
        }
        fitting.put(engine.spec(), needed);
    }

    /** vLLM and SGLang give it with each model. */
    private static OptionalInt stated(Engine engine) {
        return engine.client()
                .call(HttpCall.get("/v1/models"), 30)
                .json()
                .path("data")
                .valueStream()
                .filter(model -> model.path("id").asText().equals(engine.servedName()))
                .mapToInt(model -> model.path("max_model_len").asInt())
                .filter(tokens -> tokens > 0)
                .findFirst();
    }

    /**
     * The trial's first words are its own, so that it leaves nothing in the cache that a measured prompt could use. Filler
     * takes the place of the answer, so that the engine need not generate it.
     */
    private static void trial(Prompt longest, Engine engine, TextApi api, double limitS) {
        String text = longest.text();
        int cut = text.offsetByCodePoints(0, Math.min(CUT_CHARACTERS, text.codePointCount(0, text.length())));
        String prompt = "Warm-up " + text.substring(cut) + " a".repeat(longest.maxTokens() - 1);
        Exchange exchange = engine.client().call(api.request(prompt, 1), limitS);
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
        if (cuts
                && read != null
                && read < PromptChecks.TOKENIZERS_AGREE * (longest.tokens() + longest.maxTokens()) - CUT_CHARACTERS) {
            throw tooLong(longest, Fmt.of("the server cuts that to %d (see OLLAMA_CONTEXT_LENGTH)", read));
        }
    }

    private static Failure tooLong(Prompt longest, String why) {
        return Failure.input(
                "the longest request needs %d tokens (%d in and %d out), but %s. Shorten the workload, or start the"
                        + " engine with a larger context",
                longest.tokens() + longest.maxTokens(), longest.tokens(), longest.maxTokens(), why);
    }
}
