package repro.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;

/**
 * A streamed answer of /v1/audio/speech: raw PCM, a WAV file or server-sent events, by its content type.
 *
 * @param sampleRate absent where the answer does not say
 * @param arrivals the reads that completed at least one sample; a header is no audio
 */
public record Speech(double sentS, double doneS, float[] samples, OptionalInt sampleRate, List<Arrival> arrivals) {
    private static final Pattern RATE = Pattern.compile("rate=(\\d{4,6})");

    /** Audio that arrived together, in seconds from the send. */
    public record Arrival(double offsetS, int samples) {}

    private record Piece(double offsetS, int end) {}

    private record Layout(int headerBytes, OptionalInt sampleRate) {}

    /** Whether a whole sample has arrived yet. What is wrong with the answer shows when it is complete. */
    public static boolean audible(Exchange exchange) {
        try {
            return !of(exchange).arrivals().isEmpty();
        } catch (Failure e) {
            return false;
        }
    }

    /** Decodes what has arrived so far. */
    public static Speech of(Exchange exchange) {
        exchange.failure().ifPresent(cause -> {
            throw Failure.run("the speech request failed: %s", cause);
        });
        String type = exchange.contentType.toLowerCase(Locale.ROOT);
        ByteArrayOutputStream audio = new ByteArrayOutputStream();
        List<Piece> pieces = new ArrayList<>();
        if (type.startsWith("text/event-stream")) {
            readEvents(exchange, audio, pieces);
        } else if (type.matches("(audio/(x-|vnd\\.)?(pcm|raw|wave?)|application/octet-stream).*")) {
            audio.write(exchange.body, 0, exchange.size);
            Arrays.stream(exchange.readEnds()).forEach(end -> pieces.add(new Piece(exchange.offsetOf(end - 1), end)));
        } else {
            throw Failure.run("the speech server answered with '%s', not PCM, WAV or events", Fmt.line(type));
        }
        byte[] bytes = audio.toByteArray();
        Layout layout = layout(bytes, type);
        List<Arrival> arrivals = new ArrayList<>();
        int total = 0;
        for (Piece piece : pieces) {
            int whole = (piece.end() - layout.headerBytes()) / 2;
            if (whole > total) {
                arrivals.add(new Arrival(piece.offsetS(), whole - total));
                total = whole;
            }
        }
        ShortBuffer pcm = ByteBuffer.wrap(bytes, layout.headerBytes(), 2 * total)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asShortBuffer();
        float[] samples = new float[total];
        for (int i = 0; i < total; i++) {
            samples[i] = pcm.get(i) / 32768f;
        }
        return new Speech(
                Clock.seconds(exchange.sentNs),
                Clock.seconds(exchange.endedNs),
                samples,
                layout.sampleRate(),
                arrivals);
    }

    private static void readEvents(Exchange exchange, ByteArrayOutputStream audio, List<Piece> pieces) {
        try {
            ServerEvents.read(exchange, (bytes, from, length, offsetS) -> {
                JsonNode event = Json.MAPPER.readTree(bytes, from, length);
                if (event.hasNonNull("error")) {
                    throw Failure.run(
                            "the speech server reported: %s",
                            Fmt.line(event.get("error").toString()));
                }
                if (event.path("type").asText().equals("speech.audio.delta")
                        && event.path("audio").isTextual()) {
                    audio.write(event.get("audio").binaryValue());
                    pieces.add(new Piece(offsetS, audio.size()));
                }
            });
        } catch (IOException e) {
            throw Failure.run("the speech server sent an event that is not JSON with base64 audio");
        }
    }

    private static Layout layout(byte[] bytes, String type) {
        if (!"RIFF".startsWith(new String(bytes, 0, Math.min(4, bytes.length), StandardCharsets.ISO_8859_1))) {
            Matcher rate = RATE.matcher(type);
            return new Layout(0, rate.find() ? OptionalInt.of(Integer.parseInt(rate.group(1))) : OptionalInt.empty());
        }
        ByteArrayInputStream in = new ByteArrayInputStream(bytes);
        try {
            AudioFormat format = AudioSystem.getAudioInputStream(in).getFormat();
            if (format.getSampleSizeInBits() != 16 || format.getChannels() != 1) {
                throw Failure.run("the speech server sent %s, not 16-bit mono", format);
            }
            return new Layout(bytes.length - in.available(), OptionalInt.of(Math.round(format.getSampleRate())));
        } catch (IOException | UnsupportedAudioFileException e) {
            // The header is not complete yet.
            return new Layout(bytes.length, OptionalInt.empty());
        }
    }
}
