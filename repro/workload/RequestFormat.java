package repro.workload;

import static repro.workload.Flag.BACKEND;
import static repro.workload.Flag.ENDPOINT;
import static repro.workload.Flag.EXTRA_BODY;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Secrets;
import repro.engine.speech.SpeechApi;
import repro.result.Workload;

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
        chat = values.choice(BACKEND, "openai", "vllm", "openai-chat", Workload.SPEECH)
                .equals("openai-chat");
        String route = speech() ? "speech" : "completions";
        if (!path().matches("/[!-~]*") || !path().endsWith(route)) {
            throw path().endsWith("audio/speech")
                    ? Failure.input("%s %s needs %s %s", ENDPOINT, Fmt.line(path()), BACKEND, Workload.SPEECH)
                    : values.wrong(ENDPOINT, "a path that starts with / and ends with " + route);
        }
        if (sampleRate() > 0 && !speech()) {
            throw Failure.input("%s needs %s %s", Flag.SAMPLE_RATE, BACKEND, Workload.SPEECH);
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
        if (speech()) {
            checkSpeech();
        } else {
            addDefaults(dataset);
        }
        SAMPLING.stream().filter(values::has).forEach(this::addSampling);
        fields.setAll(extraBody(values));
    }

    public boolean speech() {
        return values.speech();
    }

    /** The user's word on raw PCM; 0 if they gave none. */
    public int sampleRate() {
        return values.has(Flag.SAMPLE_RATE) ? values.integer(Flag.SAMPLE_RATE, 4000, 384_000) : 0;
    }

    /** The name that requests give: that of --served-model-name, or else this one. */
    public String modelName(String model) {
        return values.has(Flag.SERVED_MODEL_NAME) ? values.text(Flag.SERVED_MODEL_NAME) : model;
    }

    public boolean chat() {
        return chat;
    }

    public String path() {
        return values.has(ENDPOINT)
                ? values.text(ENDPOINT)
                : speech() ? SpeechApi.PATH : chat ? "/v1/chat/completions" : "/v1/completions";
    }

    /** The fields that the flags add to every request: ignore_eos, sampling and the extra body. */
    public ObjectNode fields() {
        return fields.deepCopy();
    }

    /** The body that vLLM sends. --served-model-name replaces {@code model}; an empty name is left out. */
    public ObjectNode body(String model, Prompt prompt) {
        ObjectNode body = Json.object();
        String name = modelName(model);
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

    /** The body of a turn of a conversation. */
    public ObjectNode body(String model, ArrayNode messages, int maxTokens) {
        return body(model, new Prompt("", 0, maxTokens)).set("messages", messages);
    }

    private void addDefaults(String dataset) {
        Release release = Release.of(values);
        if (release.greedyByDefault()) {
            fields.put("temperature", 0.0);
        }
        if (values.has(Flag.IGNORE_EOS)
                || (dataset.equals("random") && release.randomIgnoresEos())
                || dataset.endsWith("_trace")) {
            fields.put("ignore_eos", true);
        }
    }

    private void checkSpeech() {
        if (!values.object(EXTRA_BODY).path("response_format").asText("pcm").matches("pcm|wav")) {
            throw Failure.input(
                    "%s asks for compressed audio; only pcm and wav show when each sample came", EXTRA_BODY);
        }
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
