package repro.engine.speech;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import repro.base.Json;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.client.Speech;
import repro.engine.Engine;

/** Asks an engine for streamed speech, as OpenAI's /v1/audio/speech does, and knows the form of its raw samples. */
public final class SpeechApi {
    public static final String PATH = "/v1/audio/speech";
    /** What OpenAI's own PCM has. */
    private static final int USUAL_RATE = 24_000;

    private static final String WARM_UP = "One moment, please.";

    private final Form form;
    private final OptionalInt knownRate;
    private final int channels;

    /**
     * What all requests of a run look like.
     *
     * @param model empty to name none
     * @param fields are added to each request, or replace its own
     */
    public record Form(String path, Map<String, String> headers, String model, ObjectNode fields) {
        ObjectNode body(String text) {
            ObjectNode body = Json.object().put("input", text).put("response_format", "pcm");
            body.put("stream", true).put("stream_format", "audio");
            return (model.isEmpty() ? body : body.put("model", model)).setAll(fields);
        }

        HttpCall call(ObjectNode body) {
            return HttpCall.post(path, body).withHeaders(headers);
        }
    }

    /**
     * Warms the engine up with a request for WAV, whose header gives the rate and the channels that raw PCM leaves out.
     *
     * @param sampleRate the user's word on raw PCM; 0 if they gave none
     */
    public SpeechApi(Engine engine, Form form, int sampleRate, double limitS) {
        this.form = form;
        Exchange warmUp = engine.client().call(form.call(form.body(WARM_UP).put("response_format", "wav")), limitS);
        if (warmUp.failure().isPresent()) {
            // Not every server has WAV.
            engine.client().call(request(WARM_UP), limitS).failure().ifPresent(cause -> {
                throw engine.failure("the speech request failed: " + cause);
            });
        }
        Optional<Speech> heard = Optional.of(warmUp).filter(Speech::audible).map(Speech::of);
        knownRate = sampleRate > 0
                ? OptionalInt.of(sampleRate)
                : heard.map(Speech::sampleRate).orElse(OptionalInt.empty());
        channels = heard.map(Speech::channels).orElse(1);
    }

    public HttpCall request(String text) {
        return form.call(form.body(text));
    }

    /** Fails if the answer is no audio. */
    public Speech read(Exchange answer, Speech.Room room) {
        return Speech.of(answer, channels, room);
    }

    public int rate(Speech speech) {
        return speech.sampleRate().orElse(knownRate.orElse(USUAL_RATE));
    }

    /** Whether neither the server nor the user has stated that rate. */
    public boolean assumesRate(Speech speech) {
        return speech.sampleRate().isEmpty() && knownRate.isEmpty();
    }
}
