package repro.suite.tts;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.client.HttpCall;
import repro.client.Rehearsal;
import repro.client.TextSocket;
import repro.engine.Engine;

/** The publisher's own protocol: JSON over the WebSocket /api/live-speech. */
final class SocketProtocol implements Protocol {
    private static final int FRAMES = 18;
    /** Any short sentence will do, since each is cut at 18 frames. */
    static final List<String> SENTENCES = List.of(
            "Heute weht ein kühler Wind vom Meer.",
            "Am Abend zünden wir im Garten Laternen an.",
            "Der Zug nach Süden fährt morgen etwas später ab.");

    private final Engine engine;
    private final double limitS;

    SocketProtocol(Engine engine, double limitS) {
        this.engine = engine;
        this.limitS = limitS;
        Rehearsal.socket();
    }

    static boolean spokenBy(Engine engine) {
        return engine.endpoint().base().getScheme().startsWith("ws")
                || state(engine).has("busy");
    }

    /** The server takes one session at a time, and is still busy for a moment after the last. It also loads after it listens. */
    void awaitIdle(double patienceS) {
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
    public TrialRecording trial(int maxActive, boolean batchDecode) {
        awaitIdle(limitS);
        try (TextSocket socket = new TextSocket(engine.endpoint(), "/api/live-speech")) {
            double startS = Clock.now();
            TrialRecording recording = new TrialRecording(startS);
            socket.connect();
            socket.send(Json.object()
                    .put("type", "start")
                    .put("model", "small_rl")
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

    private static void handle(String kind, TextSocket.Message message, TextSocket socket, TrialRecording recording) {
        if (kind.equals("error") || kind.equals("unavailable") || !(message.json() instanceof ObjectNode event)) {
            throw Failure.run(
                    "the speech server refused: %s", Fmt.line(message.json().toString()));
        }
        if (kind.equals("ready")) {
            submit(0, socket, recording);
        }
        JsonNode pcm = event.remove("pcm_f32");
        if (pcm != null) {
            if (recording.silent()) {
                IntStream.range(1, JOBS).forEach(job -> submit(job, socket, recording));
                socket.send(Json.object().put("type", "finish"));
            }
            recording.sampleRate = event.path("sample_rate").asInt();
            recording.audio(event.path("id").asText(), decode(pcm.asText()));
        }
        recording.event(event, message.atS());
    }

    private static void submit(int job, TextSocket socket, TrialRecording recording) {
        recording.submittedMs.put("" + job, recording.ms(Clock.now()));
        socket.send(Json.object()
                .put("type", "submit")
                .put("id", "" + job)
                .put("order", job)
                .put("message", "GENERAL: A calm, friendly voice.\nSCRIPT:\n(calm, warm) " + SENTENCES.get(job))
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
