package repro.builtin.speech;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.givimad.piperjni.PiperJNI;
import io.github.givimad.piperjni.PiperVoice;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.ReentrantLock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import repro.builtin.http.Front;
import repro.builtin.http.Reply;
import repro.builtin.http.Scratch;

/** The built-in speech engine: one sentence at a time, as raw PCM, a WAV stream or server-sent events. */
@Command(name = "speech-engine", mixinStandardHelpOptions = true)
public final class SpeechEngine implements Callable<Integer> {
    private static final int MOST_CHARACTERS = 4096;

    @Mixin
    private Front front = new Front();

    /** Piper's phonemiser is one for the whole process. Requests take their turns in the order of arrival. */
    private final ReentrantLock turn = new ReentrantLock(true);

    public SpeechEngine() {}

    @Override
    public Integer call() throws IOException, InterruptedException, PiperJNI.NotInitialized {
        Path settings = withoutNoise(Scratch.use());
        PiperJNI piper = new PiperJNI();
        piper.initialize(true, false);
        PiperVoice voice = piper.loadVoice(front.model(), settings);
        return front.serve(
                "piper " + piper.getPiperVersion(),
                Map.of("/v1/audio/speech", (request, reply) -> speak(piper, voice, request, reply)));
    }

    /** The voice's settings with its noise at 0, so that the same text gives the same samples. */
    private Path withoutNoise(Path folder) throws IOException {
        JsonNode settings = Front.JSON.readTree(new File(front.model() + ".json"));
        settings.withObjectProperty("inference").put("noise_scale", 0).put("noise_w", 0);
        Path file = folder.resolve("voice.json");
        Front.JSON.writeValue(file.toFile(), settings);
        return file;
    }

    private void speak(PiperJNI piper, PiperVoice voice, JsonNode request, Reply reply) throws IOException {
        String text = request.path("input").asText();
        String format = request.path("response_format").asText("wav");
        if (text.isBlank() || text.length() > MOST_CHARACTERS || !format.matches("pcm|wav")) {
            throw new IllegalArgumentException(
                    "input must be 1 to " + MOST_CHARACTERS + " characters, and response_format pcm or wav");
        }
        boolean events = request.path("stream_format").asText().equals("sse");
        reply.start(200, (events ? "text/event-stream" : "audio/" + format) + "; rate=" + voice.getSampleRate());
        if (format.equals("wav")) {
            send(reply, events, wavHeader(voice.getSampleRate()));
        }
        for (String sentence : text.strip().split("(?<=[.!?])\\s+", -1)) {
            short[] samples = synthesise(piper, voice, sentence);
            ByteBuffer bytes = ByteBuffer.allocate(2 * samples.length).order(ByteOrder.LITTLE_ENDIAN);
            bytes.asShortBuffer().put(samples);
            send(reply, events, bytes.array());
        }
        if (events) {
            reply.event(Map.of("type", "speech.audio.done"));
        }
    }

    private short[] synthesise(PiperJNI piper, PiperVoice voice, String sentence) throws IOException {
        turn.lock();
        try {
            return piper.textToAudio(voice, sentence);
        } catch (PiperJNI.NotInitialized e) {
            throw new IllegalStateException(e);
        } finally {
            turn.unlock();
        }
    }

    private static void send(Reply reply, boolean events, byte[] audio) throws IOException {
        if (events) {
            reply.event(Map.of("type", "speech.audio.delta", "audio", audio));
        } else {
            reply.bytes(audio);
        }
    }

    /** A header for 16-bit mono of unknown length, which Java's own writer cannot put on a stream. */
    private static byte[] wavHeader(int rate) {
        return ByteBuffer.allocate(44)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("RIFF".getBytes(UTF_8))
                .putInt(-1)
                .put("WAVEfmt ".getBytes(UTF_8))
                .putInt(16)
                .putShort((short) 1)
                .putShort((short) 1)
                .putInt(rate)
                .putInt(2 * rate)
                .putShort((short) 2)
                .putShort((short) 16)
                .put("data".getBytes(UTF_8))
                .putInt(-1)
                .array();
    }
}
