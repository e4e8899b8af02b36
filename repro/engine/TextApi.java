package repro.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import repro.base.Json;
import repro.base.Node;
import repro.client.Completion;
import repro.client.Exchange;
import repro.client.HttpCall;

/** Asks an engine for streamed text, in the dialect that makes it say the most about each chunk. */
public final class TextApi {
    private static final int WARM_UP_TOKENS = 64;

    /** The two streaming routes. */
    public enum Route {
        CHAT,
        COMPLETIONS
    }

    private final Engine engine;
    private final Route route;
    private ObjectNode dialect = Json.object();

    private TextApi(Engine engine, Route route) {
        this.engine = engine;
        this.route = route;
    }

    /** Sends one request that is not measured, as the Qwen publisher does, and learns from it what the engine accepts. */
    public static TextApi warmedUp(Engine engine, Route route, double limitS) {
        TextApi api = new TextApi(engine, route);
        if (engine.recipe().isPresent()) {
            Node recipe = engine.recipe().get().data();
            merge(api.dialect, recipe.get("request").json());
            merge(api.dialect, engine.spec().cold() ? recipe.get("cold_request").json() : Json.object());
        } else {
            api.dialect
                    .put("return_token_ids", true)
                    .putObject("stream_options")
                    .put("continuous_usage_stats", true);
        }
        Exchange answer = api.warmUp(limitS);
        if (answer.status() == 400 || answer.status() == 422) {
            api.dialect = Json.object();
            answer = api.warmUp(limitS);
        }
        Completion completion = Completion.of(answer);
        if (!completion.ok()) {
            throw engine.failure("the warm-up request failed: " + completion.error());
        }
        return api;
    }

    /** A greedy, streamed request. {@code extra} adds fields or replaces them. */
    public HttpCall request(String prompt, int maxTokens, JsonNode extra) {
        ObjectNode body = Json.object();
        if (!engine.servedName().isEmpty()) {
            body.put("model", engine.servedName());
        }
        if (route == Route.CHAT) {
            body.putArray("messages").addObject().put("role", "user").put("content", prompt);
        } else {
            body.put("prompt", prompt);
        }
        body.put("max_tokens", maxTokens).put("temperature", 0).put("stream", true);
        body.putObject("stream_options").put("include_usage", true);
        merge(body, dialect);
        merge(body, extra);
        return HttpCall.post(route == Route.CHAT ? "/v1/chat/completions" : "/v1/completions", body);
    }

    /** Sends a request and waits for its answer. */
    public Completion complete(HttpCall request, double limitS) {
        return Completion.of(engine.client().call(request, limitS));
    }

    private Exchange warmUp(double limitS) {
        // Its own first word, so that it leaves nothing in a cache that a measured prompt could use.
        return engine.client()
                .call(request("Warm-up: describe a quiet harbour at dawn.", WARM_UP_TOKENS, Json.object()), limitS);
    }

    private static void merge(ObjectNode into, JsonNode from) {
        from.properties().forEach(field -> {
            if (field.getValue().isObject()) {
                merge(into.withObjectProperty(field.getKey()), field.getValue());
            } else {
                into.set(field.getKey(), field.getValue());
            }
        });
    }
}
