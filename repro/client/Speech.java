package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioSystem;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.result.Wave;

/**
 * A streamed answer of /v1/audio/speech: raw PCM, a WAV file or server-sent events, by its content type.
 *
 * @param wave mixed down to one channel
 * @param sampleRate absent where the answer does not say
 * @param channels how many the server sent
 * @param arrivals the reads that completed at least one sample; a header is no audio
 * @param cut what shows that more was to come
 */
public record Speech(
        double sentS,
        double doneS,
        Wave wave,
        OptionalInt sampleRate,
        int channels,
        List<Arrival> arrivals,
        Optional<String> cut) {
    private static final int TAIL_BYTES = 256;

    /** Audio that arrived together, in seconds from the send. */
    public record Arrival(double offsetS, int samples) {}

    private record Piece(double offsetS, int end) {}

    /**
     * Room for one answer at a time, whose wave can be read until the next is put there. Java would move large new arrays
     * to its old generation, and let that grow with all the audio before it collected them.
     */
    public static final class Room extends ByteArrayOutputStream {
        private final Body body = new Body();

        private Audio audio(AudioFormat raw) {
            return Audio.of(buf, count, raw);
        }
    }

    public float[] samples() {
        return wave.toArray();
    }

    /** Whether a whole sample has arrived yet. What is wrong with the answer shows when it is complete. */
    public static boolean audible(Exchange exchange) {
        try {
            return !of(exchange).arrivals().isEmpty();
        } catch (Failure e) {
            return false;
        }
    }

    public static Speech of(Exchange exchange) {
        return of(exchange, 1, new Room());
    }

    /** Decodes what has arrived so far. Raw PCM is taken to have this many channels, unless the answer says otherwise. */
    public static Speech of(Exchange exchange, int usualChannels, Room audio) {
        exchange.failure().ifPresent(cause -> {
            throw Failure.run("the speech request failed: %s", cause);
        });
        String type = exchange.headers.get("Content-Type", "").toLowerCase(Locale.ROOT);
        audio.reset();
        List<Piece> pieces = new ArrayList<>();
        Body body = exchange.body(audio.body);
        boolean ended = true;
        if (type.startsWith("text/event-stream")) {
            ended = readEvents(body, audio, pieces);
        } else if (type.matches("(audio/(x-|vnd\\.)?(pcm|raw|wave?)|application/octet-stream).*")) {
            audio.write(body.bytes, 0, body.size);
            Arrays.stream(body.readEnds()).forEach(end -> pieces.add(new Piece(body.offsetOf(end - 1), end)));
        } else {
            throw Failure.run("the speech server answered with '%s', not PCM, WAV or events", Fmt.line(type));
        }
        Audio sound = audio.audio(new AudioFormat(
                stated(exchange, "rate", "X-Sample-Rate").orElse(AudioSystem.NOT_SPECIFIED),
                stated(exchange, "bits", "X-Bit-Depth").orElse(16),
                stated(exchange, "channels", "X-Channels").orElse(usualChannels),
                true,
                false));
        List<Arrival> arrivals = new ArrayList<>();
        int total = 0;
        for (Piece piece : pieces) {
            int whole = sound.framesBefore(piece.end());
            if (whole > total) {
                arrivals.add(new Arrival(piece.offsetS(), whole - total));
                total = whole;
            }
        }
        int rate = Math.round(sound.format().getSampleRate());
        return new Speech(
                Clock.seconds(exchange.sentNs),
                Clock.seconds(exchange.endedNs),
                sound.mono(),
                rate > 0 ? OptionalInt.of(rate) : OptionalInt.empty(),
                sound.format().getChannels(),
                arrivals,
                ended ? sound.cut() : Optional.of("its events end without speech.audio.done"));
    }

    /** Returns whether the server said that the audio was complete. */
    private static boolean readEvents(Body body, ByteArrayOutputStream audio, List<Piece> pieces) {
        AtomicBoolean ended = new AtomicBoolean();
        try {
            ServerEvents.read(body, (bytes, from, length, offsetS) -> {
                JsonNode event = Json.MAPPER.readTree(bytes, from, length);
                String type = event.path("type").asText();
                if (type.equals("speech.audio.done")) {
                    ended.set(true);
                }
                if (event.hasNonNull("error") || type.endsWith("error")) {
                    throw Failure.run("the speech server reported: %s", Fmt.line(event.toString()));
                }
                if (type.equals("speech.audio.delta") && event.path("audio").isTextual()) {
                    audio.write(event.get("audio").binaryValue());
                    pieces.add(new Piece(offsetS, audio.size()));
                }
            });
            return ended.get()
                    || new String(
                                    body.bytes,
                                    Math.max(0, body.size - TAIL_BYTES),
                                    Math.min(body.size, TAIL_BYTES),
                                    UTF_8)
                            .strip()
                            .endsWith("[DONE]");
        } catch (IOException e) {
            throw Failure.run("the speech server sent an event that is not JSON with base64 audio");
        }
    }

    /** What a server says of its raw PCM, in a parameter of the content type or in a header of its own. */
    private static OptionalInt stated(Exchange exchange, String parameter, String header) {
        Matcher number = Pattern.compile("(?i)" + parameter + "=([1-9]\\d{0,5})")
                .matcher(exchange.headers.get("Content-Type", "") + ";" + parameter + "="
                        + exchange.headers.get(header, ""));
        return number.find() ? OptionalInt.of(Integer.parseInt(number.group(1))) : OptionalInt.empty();
    }
}
