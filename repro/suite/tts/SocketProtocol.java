package repro.suite.tts;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Base64;
import java.util.stream.IntStream;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.client.HttpCall;
import repro.client.Rehearsal;
import repro.client.wire.TextSocket;
import repro.engine.Engine;

/** The publisher's own protocol: JSON over the WebSocket /api/live-speech. */
final class SocketProtocol implements Protocol {
    /** What the publisher's server calls the record's model. */
    static final String MODEL = "small_rl";

    private static final int FRAMES = 18;

    private final Engine engine;
    private final Texts texts;
    private final double limitS;

    SocketProtocol(Engine engine, Texts texts, double limitS) {
        this.engine = engine;
        this.texts = texts;
        this.limitS = limitS;
        Rehearsal.socket();
    }

    static boolean spokenBy(Engine engine) {
        return engine.endpoint().base().getScheme().startsWith("ws")
                || state(engine).has("busy");
    }

    /** The server takes one session at a time, and is still busy for a moment after the last. It also loads after it listens. */
    static void awaitIdle(Engine engine, double patienceS) {
        boolean idle = Clock.await(patienceS, () -> {
            engine.checkAlive();
            JsonNode state = state(engine);
            if (state.path("phase").asText().equals("error")) {
                throw engine.failure("the speech server failed to load: " + Fmt.line(state.toString()));
            }
            return !state.path("busy").asBoolean()
                    && state.path("phase").asText("ready").equals("ready");
        });
        if (!idle) {
            throw engine.failure("the speech server is still busy or loading after " + Fmt.duration(patienceS));
        }
    }

    @Override
    public Texts texts() {
        return texts;
    }

    @Override
    public TrialRecording trial(int maxActive, boolean batchDecode) {
        awaitIdle(engine, limitS);
        try (TextSocket socket = new TextSocket(engine.endpoint(), "/api/live-speech")) {
            double startS = Clock.now();
            TrialRecording recording = new TrialRecording(startS);
            socket.connect();
            socket.send(Json.object()
                    .put("type", "start")
                    .put("model", MODEL)
                    .put("voice_profile", "emolia_c1699")
                    .put("temperature", 0)
                    .put("guidance", 2)
                    .put("seed", 777)
                    .put("max_active", maxActive)
                    .put("batch_decode", batchDecode));
            String kind = "";
            while (!kind.equals("session_done")) {
                TextSocket.Message message = socket.next(startS + limitS - Clock.now());
                kind = message.json().path("event").asText();
                handle(kind, message, socket, recording);
            }
            return recording;
        } catch (Failure e) {
            throw engine.failure(requireNonNull(e.getMessage()));
        }
    }

    private void handle(String kind, TextSocket.Message message, TextSocket socket, TrialRecording recording) {
        if (kind.equals("error") || kind.equals("unavailable") || !(message.json() instanceof ObjectNode event)) {
            throw Failure.run(
                    "the speech server refused: %s", Fmt.line(message.json().toString()));
        }
        if (kind.equals("ready")) {
            submit(0, socket, recording);
        }
        String job = event.path("id").asText();
        JsonNode pcm = event.remove("pcm_f32");
        if (kind.equals("audio_chunk")) {
            if (pcm == null || pcm.asText().isEmpty()) {
                // It is no audio, so it is neither timed nor the cue for the later jobs.
                return;
            }
            if (recording.silent()) {
                IntStream.range(1, JOBS).forEach(later -> submit(later, socket, recording));
                socket.send(Json.object().put("type", "finish"));
            }
            recording.audio(job, decode(pcm.asText()), event.path("sample_rate").asInt());
            if (event.path("channels").asInt(1) != 1) {
                recording.flaws.put(job, "is not in one channel, as this protocol's always is");
            }
        }
        if (kind.equals("job_done")
                && (event.path("cancelled").asBoolean() || event.path("samples").asInt() > recording.samples(job))) {
            recording.flaws.put(job, "was cut short: the server cancelled it, or counted more samples than arrived");
        }
        recording.event(event, message.atS());
    }

    private void submit(int job, TextSocket socket, TrialRecording recording) {
        recording.submittedMs.put("" + job, recording.ms(Clock.now()));
        socket.send(Json.object()
                .put("type", "submit")
                .put("id", "" + job)
                .put("order", job)
                .put("message", texts.message(job))
                .put("language", "de")
                .put("seconds", 3)
                .put("first", Trial.FIRST_FRAMES)
                .put("chunk", Trial.CHUNK_FRAMES)
                .put("max_frames", FRAMES)
                .put("align", false));
    }

    private static float[] decode(String base64) {
        try {
            FloatBuffer floats = ByteBuffer.wrap(Base64.getDecoder().decode(base64))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asFloatBuffer();
            float[] samples = new float[floats.remaining()];
            floats.get(samples);
            return samples;
        } catch (IllegalArgumentException e) {
            throw Failure.run("the speech server sent audio that is not base64");
        }
    }

    private static JsonNode state(Engine engine) {
        return engine.client().call(HttpCall.get("/api/state"), 10).json();
    }
}
