package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import repro.base.Clock;
import repro.base.Json;
import repro.base.Node;
import repro.client.Client;
import repro.client.Exchange;
import repro.client.Speech;
import repro.engine.Engine;
import repro.engine.speech.SpeechApi;

/** OpenAI's /v1/audio/speech: a request for each job. It has no setting for jobs at once, so the client keeps to that. */
final class HttpProtocol implements Protocol {
    private final Engine engine;
    private final Texts texts;
    private final double limitS;
    private final SpeechApi api;

    HttpProtocol(Engine engine, Texts texts, Node work, double limitS) {
        this.engine = engine;
        this.texts = texts;
        this.limitS = limitS;
        ObjectNode fields = switch (work.get("format").text()) {
            case "wav" -> Json.object().put("response_format", "wav");
            case "sse" -> Json.object().put("stream_format", "sse");
            default -> Json.object();
        };
        if (!work.get("voice").text().isEmpty()) {
            fields.put("voice", work.get("voice").text());
        }
        api = new SpeechApi(
                engine,
                new SpeechApi.Form(SpeechApi.PATH, Map.of(), engine.servedName(), fields),
                work.get("sample_rate").integer(),
                limitS);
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
        int rate = api.rate(speech);
        recording.rateAssumed |= api.assumesRate(speech);
        float[] samples = speech.samples();
        int from = 0;
        for (Speech.Arrival arrival : speech.arrivals()) {
            recording.audio(id, Arrays.copyOfRange(samples, from, from + arrival.samples()), rate);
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
        return api.read(exchange, new Speech.Room());
    }

    private CompletableFuture<Exchange> send(int job, Consumer<Exchange> onBytes) {
        return engine.client().send(api.request(texts.sentences().get(job)), Client.NOW, Clock.now() + limitS, onBytes);
    }
}
