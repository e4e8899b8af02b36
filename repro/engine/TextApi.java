package repro.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import repro.base.Clock;
import repro.base.Json;
import repro.base.Node;
import repro.base.Progress;
import repro.client.Completion;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.client.Rehearsal;
import repro.client.Remark;
import repro.result.Request;

/** Asks an engine for streamed text, in the dialect that makes it say the most about each chunk. */
public final class TextApi {
    private static final int WARM_UP_TOKENS = 64;
    private static final int RATE_LIMITED_TRIES = 3;
    private static final double LONGEST_WAIT_S = 30;

    /** Without these there is no request. */
    private static final Set<String> CORE =
            Set.of("model", "prompt", "messages", "max_tokens", "max_completion_tokens", "stream");

    /** The two streaming routes. */
    public enum Route {
        CHAT,
        COMPLETIONS
    }

    /**
     * What all requests of a run look like.
     *
     * @param body makes a new body from a prompt and the most tokens to answer with
     * @param required fields that the run must not go without; any other that the server refuses is dropped and noted
     */
    public record Form(
            String path,
            Map<String, String> headers,
            BiFunction<String, Integer, ObjectNode> body,
            Set<String> required) {
        /** A greedy, streamed request, with these fields added or replaced. */
        public static Form greedy(Engine engine, Route route, JsonNode fields) {
            BiFunction<String, Integer, ObjectNode> maker = (prompt, maxTokens) -> {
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
                merge(body, fields);
                return body;
            };
            return new Form(
                    route == Route.CHAT ? "/v1/chat/completions" : "/v1/completions", Map.of(), maker, Set.of());
        }
    }

    private final Engine engine;
    private final Form form;
    private final Map<String, String> headers;
    private final List<String> dropped = new ArrayList<>();
    private ObjectNode dialect = Json.object();

    private TextApi(Engine engine, Form form) {
        this.engine = engine;
        this.form = form;
        headers = HttpCall.get("").withHeaders(form.headers()).headers();
    }

    /**
     * Sends one request that is not measured, as the Qwen publisher does. It has the fields of the real ones, so a run that
     * the server would refuse stops here.
     */
    public static TextApi warmedUp(Engine engine, Form form, double limitS) {
        TextApi api = new TextApi(engine, form);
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
        Completion completion = engine.client().completion(refused(answer) ? api.findAccepted(answer, limitS) : answer);
        // A model may rightly end its answer at once, and then counts the end as a token.
        if (!completion.ok() && !(completion.status() == Request.Status.EMPTY && completion.tokens() > 0)) {
            throw engine.failure("the warm-up request failed: " + completion.error());
        }
        String overlong = completion.count().remarks().get(Remark.LIMIT_IGNORED);
        if (overlong != null) {
            Progress.say("Warning: in the warm-up, %s. The run may take far longer than planned.", overlong);
        }
        // Whatever the caller sends next may be timed.
        Rehearsal.warm(engine.client());
        if (!api.dropped.isEmpty()) {
            Progress.say("The server refuses %s, so the requests go without.", String.join(" and ", api.dropped));
        }
        return api;
    }

    public HttpCall request(String prompt, int maxTokens) {
        return request(form.body().apply(prompt, maxTokens));
    }

    /** A request with a body of the caller's making, which has the form's fields. The body is changed. */
    public HttpCall request(ObjectNode own) {
        ObjectNode body = dialect.deepCopy();
        // The form has the first word on the order of the fields, and the last on their values.
        merge(body, own);
        own.setAll(body);
        return HttpCall.post(form.path(), own.remove(dropped)).withHeaders(headers);
    }

    /** Sends a request and waits for its answer. */
    public Completion complete(HttpCall request, double limitS) {
        return engine.client().completion(engine.client().call(request, limitS));
    }

    /** The form's fields that the server refused, and that requests go without. */
    public List<String> dropped() {
        return List.copyOf(dropped);
    }

    /**
     * Servers word a refusal as they please, so the fields are tried rather than looked for in the message: first without
     * our dialect, then with only those that cannot be spared, adding the others back one at a time.
     */
    private Exchange findAccepted(Exchange refusal, double limitS) {
        ObjectNode wanted = dialect;
        dialect = Json.object();
        Exchange answer = wanted.isEmpty() ? refusal : warmUp(limitS);
        if (!refused(answer)) {
            return answer;
        }
        Set<String> kept = new HashSet<>(CORE);
        kept.addAll(form.required());
        form.body().apply("", 1).fieldNames().forEachRemaining(dropped::add);
        dropped.removeAll(kept);
        answer = warmUp(limitS);
        if (refused(answer)) {
            return answer;
        }
        for (String field : List.copyOf(dropped)) {
            dropped.remove(field);
            if (refused(warmUp(limitS))) {
                dropped.add(field);
            }
        }
        dialect = wanted;
        if (!wanted.isEmpty() && refused(warmUp(limitS))) {
            dialect = Json.object();
        }
        return answer;
    }

    private static boolean refused(Exchange answer) {
        return answer.status() == 400 || answer.status() == 422;
    }

    private Exchange warmUp(double limitS) {
        // Its own first word, so that it leaves nothing in a cache that a measured prompt could use.
        HttpCall request = request("Warm-up: describe a quiet harbour at dawn.", WARM_UP_TOKENS);
        Exchange answer = engine.client().call(request, limitS);
        for (int tries = 1; answer.status() == 429 && tries < RATE_LIMITED_TRIES; tries++) {
            Clock.sleep(Math.clamp(answer.retryAfterS(), 0.5, LONGEST_WAIT_S));
            answer = engine.client().call(request, limitS);
        }
        return answer;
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
