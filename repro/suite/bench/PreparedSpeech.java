package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import repro.base.Failure;
import repro.base.Node;
import repro.client.Exchange;
import repro.client.HttpCall;
import repro.client.Speech;
import repro.engine.speech.Sound;
import repro.engine.speech.SpeechApi;
import repro.result.Request;
import repro.workload.Requests;

/** Requests for speech. Each answer is examined as it ends, and only its times are kept, apart from a few clips. */
final class PreparedSpeech implements Prepared {
    /** The first answers of a run's first point, as paths in its folder. */
    static final List<String> CLIPS = List.of("audio/answer-1.wav", "audio/answer-2.wav", "audio/answer-3.wav");

    private static final ThreadLocal<Speech.Room> ROOM = ThreadLocal.withInitial(Speech.Room::new);

    private final Requests requests;
    private final SpeechApi api;
    private final ObjectNode description;
    private final Optional<Path> clipsFolder;

    PreparedSpeech(Requests requests, SpeechApi api, ObjectNode description, Optional<Path> clipsFolder) {
        this.requests = requests;
        this.api = api;
        this.description = description;
        this.clipsFolder = clipsFolder;
    }

    @Override
    public double[] dueS() {
        return requests.dueS();
    }

    @Override
    public HttpCall call(int index) {
        return api.request(requests.conversations().get(index).prompt(0).text());
    }

    @Override
    public Answer read(int index, int turn, Exchange exchange, double startS) {
        ObjectNode row = RequestRows.sent(index, exchange.send().since(startS), exchange.elapsedS())
                .put("speech", true);
        try {
            listen(index, api.read(exchange, ROOM.get()), row);
        } catch (Failure noAudio) {
            Request.Status status =
                    exchange.outcome() == Request.Status.OK ? Request.Status.SERVER_ERROR : exchange.outcome();
            RequestRows.ended(row, status, exchange.failure().orElse(String.valueOf(noAudio.getMessage())));
        }
        exchange.release();
        return new Answer(RequestRows.read(new Node("the journal", "", row)), row);
    }

    @Override
    public ObjectNode describe() {
        return description;
    }

    @Override
    public void close() {}

    private void listen(int index, Speech speech, ObjectNode row) {
        if (speech.arrivals().isEmpty()) {
            RequestRows.ended(row, Request.Status.EMPTY, "the answer holds no audio");
        } else if (speech.cut().isPresent()) {
            RequestRows.ended(
                    row,
                    Request.Status.CUT_OFF,
                    "the audio was cut short: " + speech.cut().get());
        } else {
            int rate = api.rate(speech);
            RequestRows.heard(
                    RequestRows.ended(row, Request.Status.OK, ""),
                    speech.arrivals(),
                    rate,
                    Sound.of(speech.wave(), rate));
            if (api.assumesRate(speech)) {
                description.put("sample_rate_assumed", true);
            }
            clipsFolder
                    .filter(_ -> index < CLIPS.size())
                    .ifPresent(folder -> Sound.save(speech.samples(), rate, folder.resolve(CLIPS.get(index))));
        }
    }
}
