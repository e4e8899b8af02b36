package repro.workload;

import static repro.workload.Flag.BACKEND;
import static repro.workload.Flag.ENDPOINT;
import static repro.workload.Flag.EXTRA_BODY;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Secrets;

/** Where requests go, and what their bodies hold besides the prompt. */
public final class RequestFormat {
    private static final List<Flag> SAMPLING = List.of(
            Flag.TOP_P,
            Flag.TOP_K,
            Flag.MIN_P,
            Flag.TEMPERATURE,
            Flag.FREQUENCY_PENALTY,
            Flag.PRESENCE_PENALTY,
            Flag.REPETITION_PENALTY);

    private final FlagValues values;
    private final boolean chat;
    private final ObjectNode fields = Json.object();

    RequestFormat(FlagValues values) {
        this.values = values;
        chat = values.choice(BACKEND, "openai", "vllm", "openai-chat").equals("openai-chat");
        if (!path().matches("/[!-~]*") || !("/" + path()).endsWith("completions")) {
            throw values.wrong(ENDPOINT, "a path that starts with / and ends with completions");
        }
        if (chat != path().endsWith("chat/completions")) {
            throw Failure.input("%s %s needs %s %s", ENDPOINT, path(), BACKEND, chat ? "openai" : "openai-chat");
        }
        String dataset = values.text(Flag.DATASET_NAME);
        if (chat && dataset.equals("timed_trace")) {
            throw Failure.input("timed_trace sends token ids, which only --backend openai or vllm takes");
        }
        if (values.has(Flag.LOGPROBS)) {
            values.integer(Flag.LOGPROBS, 0, Limits.TOKENS);
        }
        Release release = Release.of(values);
        if (release.greedyByDefault()) {
            fields.put("temperature", 0.0);
        }
        if (values.has(Flag.IGNORE_EOS)
                || (dataset.equals("random") && release.randomIgnoresEos())
                || dataset.equals("timed_trace")) {
            fields.put("ignore_eos", true);
        }
        SAMPLING.stream().filter(values::has).forEach(this::addSampling);
        fields.setAll(extraBody(values));
    }

    public boolean chat() {
        return chat;
    }

    public String path() {
        return values.has(ENDPOINT) ? values.text(ENDPOINT) : chat ? "/v1/chat/completions" : "/v1/completions";
    }

    /** The fields that the flags add to every request: ignore_eos, sampling and the extra body. */
    public ObjectNode fields() {
        return fields.deepCopy();
    }

    /** The body that vLLM sends. --served-model-name replaces {@code model}; an empty name is left out. */
    public ObjectNode body(String model, Prompt prompt) {
        ObjectNode body = Json.object();
        String name = values.has(Flag.SERVED_MODEL_NAME) ? values.text(Flag.SERVED_MODEL_NAME) : model;
        if (!name.isEmpty()) {
            body.put("model", name);
        }
        if (chat) {
            ObjectNode message = body.putArray("messages").addObject().put("role", "user");
            message.putArray("content").addObject().put("type", "text").set("text", prompt.json());
            body.put("max_completion_tokens", prompt.maxTokens());
        } else {
            body.set("prompt", prompt.json());
            body.put("repetition_penalty", 1.0).put("max_tokens", prompt.maxTokens());
            body.put(
                    "logprobs",
                    values.has(Flag.LOGPROBS)
                            ? Integer.valueOf(values.text(Flag.LOGPROBS).strip())
                            : null);
        }
        body.put("stream", true).putObject("stream_options").put("include_usage", true);
        return body.setAll(fields());
    }

    private void addSampling(Flag flag) {
        String name = flag.key().replace('-', '_');
        if (flag == Flag.TOP_K) {
            fields.put(name, values.integer(flag, -1, Integer.MAX_VALUE));
        } else {
            fields.put(name, values.number(flag, Double::isFinite, "a number"));
        }
    }

    private static ObjectNode extraBody(FlagValues values) {
        ObjectNode extra = values.object(EXTRA_BODY);
        Secrets.refuseIn(values.text(EXTRA_BODY));
        if (!extra.path("stream").asBoolean(true)) {
            throw Failure.input("%s turns streaming off, and then no token can be timed", EXTRA_BODY);
        }
        return extra;
    }
}
