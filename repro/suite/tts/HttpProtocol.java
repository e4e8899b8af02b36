package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import repro.base.Clock;
import repro.base.Json;
import repro.base.Node;
import repro.client.Client;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.client.Speech;
import repro.engine.Engine;

/** OpenAI's /v1/audio/speech: a request for each job. It has no setting for jobs at once, so the client keeps to that. */
final class HttpProtocol implements Protocol {
    /** What OpenAI's own PCM has. */
    private static final int USUAL_RATE = 24_000;

    private final Engine engine;
    private final Texts texts;
    private final Node work;
    private final double limitS;
    private final OptionalInt knownRate;
    private final int channels;

    /** Warms the engine up with a request for WAV, whose header gives the rate and the channels that raw PCM leaves out. */
    HttpProtocol(Engine engine, Texts texts, Node work, double limitS) {
        this.engine = engine;
        this.texts = texts;
        this.work = work;
        this.limitS = limitS;
        Exchange warmUp = engine.client().call(request("One moment, please.", "wav"), limitS);
        int chosen = work.get("sample_rate").integer();
        Optional<Speech> heard = Optional.of(warmUp).filter(Speech::audible).map(Speech::of);
        knownRate = chosen > 0
                ? OptionalInt.of(chosen)
                : heard.map(Speech::sampleRate).orElse(OptionalInt.empty());
        channels = heard.map(Speech::channels).orElse(1);
    }

    @Override
    public Texts texts() {
        return texts;
    }

    @Override
    public TrialRecording trial(int maxActive, boolean batchDecode) {
        TrialRecording recording = new TrialRecording(Clock.now());
        CompletableFuture<Double> firstAudioS = new CompletableFuture<>();
        List<CompletableFuture<Exchange>> jobs = new ArrayList<>();
        jobs.add(send(0, exchange -> {
            if (!firstAudioS.isDone() && Speech.audible(exchange)) {
                firstAudioS.complete(Clock.now());
            }
        }));
        engine.client().openAhead(maxActive - 1);
        Clock.join(CompletableFuture.anyOf(firstAudioS, jobs.getFirst()));
        for (int job = 1; job < JOBS; job++) {
            if (job >= maxActive) {
                speech(Clock.join(jobs.get(job - maxActive)));
            }
            jobs.add(send(job, _ -> {}));
        }
        List<Speech> answers = jobs.stream().map(job -> speech(Clock.join(job))).toList();
        for (int job = 0; job < JOBS; job++) {
            add(
                    recording,
                    "" + job,
                    answers.get(job),
                    job == 0
                            ? answers.getFirst().sentS()
                            : firstAudioS.getNow(answers.get(job).sentS()));
        }
        recording.events.sort(
                Comparator.comparingDouble(event -> event.get("at_ms").asDouble()));
        return recording;
    }

    private void add(TrialRecording recording, String id, Speech speech, double submittedS) {
        recording.submittedMs.put(id, recording.ms(submittedS));
        speech.cut().ifPresent(how -> recording.flaws.put(id, "was cut short: " + how));
        int rate = speech.sampleRate().orElse(knownRate.orElse(USUAL_RATE));
        recording.rateAssumed |= speech.sampleRate().isEmpty() && knownRate.isEmpty();
        int from = 0;
        for (Speech.Arrival arrival : speech.arrivals()) {
            recording.audio(id, Arrays.copyOfRange(speech.samples(), from, from + arrival.samples()), rate);
            recording.event(
                    Json.object()
                            .put("event", "audio_chunk")
                            .put("id", id)
                            .put("sample_rate", rate)
                            .put("channels", 1),
                    speech.sentS() + arrival.offsetS());
            from += arrival.samples();
        }
        recording.event(
                Json.object()
                        .put("event", "job_done")
                        .put("id", id)
                        .put("cancelled", false)
                        .put("samples", from),
                speech.doneS());
    }

    private Speech speech(Exchange exchange) {
        exchange.failure().ifPresent(cause -> {
            throw engine.failure("the speech request failed: " + cause);
        });
        return Speech.of(exchange, channels);
    }

    private CompletableFuture<Exchange> send(int job, Consumer<Exchange> onBytes) {
        return engine.client()
                .send(
                        request(texts.sentences().get(job), work.get("format").text()),
                        Client.NOW,
                        Clock.now() + limitS,
                        onBytes);
    }

    private HttpCall request(String text, String format) {
        ObjectNode body = Json.object().put("input", text).put("response_format", format.equals("wav") ? "wav" : "pcm");
        body.put("stream", true).put("stream_format", format.equals("sse") ? "sse" : "audio");
        Map.of("model", engine.servedName(), "voice", work.get("voice").text()).forEach((field, value) -> {
            if (!value.isEmpty()) {
                body.put(field, value);
            }
        });
        return HttpCall.post("/v1/audio/speech", body);
    }
}
