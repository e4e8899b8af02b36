package repro.client;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.AsciiString;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.result.Wave;

/**
 * The audio in a stream's bytes. A server that streams WAV cannot know its length, so the header may give 0, the largest
 * number, or the first sentence's length; and some servers send a whole file for each sentence.
 *
 * @param stretches where the samples are, between the headers and other chunks
 * @param missing how many bytes the last header promises beyond those that came
 */
record Audio(byte[] bytes, int size, AudioFormat format, List<Stretch> stretches, long missing) {
    private static final Pattern WAV = Pattern.compile("RIFF.{4}WAVE", Pattern.DOTALL);

    /** A length above this, some 20 minutes of speech, stands for "unknown". */
    private static final long LONGEST_TRUE_BYTES = 64 << 20;

    /** An error's JSON anywhere, or nothing but a text with several words. */
    private static final Pattern WORDS = Pattern.compile(
            "\\{\\s*\"(error|detail|message)\"\\s*:.*|\\A(?=\\s*[{<\\[\\p{Alpha}][^ :]*+[ :])[\\s!-~]{8}[^\\x00-\\x08\\x0e-\\x1f]*+\\z");

    private static final Pattern COMPRESSED = Pattern.compile("ID3[\\x02-\\x04]|OggS|fLaC|\\x1aE\\xdf\\xa3");

    record Stretch(int from, int to) {}

    /** Reads WAV if the bytes start like it, and otherwise takes them for raw samples of the given format. */
    static Audio of(byte[] bytes, int size, AudioFormat raw) {
        CharSequence text = new AsciiString(bytes, 0, size, false);
        Matcher words = WORDS.matcher(text);
        if (words.find()) {
            throw Failure.run(
                    "the speech server sent text in place of audio: %s",
                    Fmt.line(Secrets.hide(new String(bytes, words.start(), words.end() - words.start(), UTF_8))));
        }
        if (COMPRESSED.matcher(text).lookingAt()) {
            throw Failure.run("the speech server sent compressed audio, though it calls it PCM or WAV");
        }
        if (!"RIFF".startsWith(new String(bytes, 0, Math.min(4, size), ISO_8859_1))) {
            return new Audio(bytes, size, raw, List.of(new Stretch(0, size)), 0);
        }
        int[] starts = WAV.matcher(text).results().mapToInt(MatchResult::start).toArray();
        List<Stretch> stretches = new ArrayList<>();
        AudioFormat format = raw;
        long missing = 0;
        for (int i = 0; i < starts.length; i++) {
            int end = i + 1 < starts.length ? starts[i + 1] : size;
            ByteArrayInputStream in = new ByteArrayInputStream(bytes, starts[i], end - starts[i]);
            try {
                AudioFormat found = AudioSystem.getAudioInputStream(in).getFormat();
                if (i > 0 && !found.matches(format)) {
                    throw Failure.run("the speech server changed from %s to %s within one answer", format, found);
                }
                format = found;
                int dataStart = end - in.available();
                long promised = lengthAt(bytes, dataStart - Integer.BYTES);
                missing = promised > LONGEST_TRUE_BYTES ? 0 : Math.max(0, dataStart + promised - end);
                stretches.addAll(samplesOfFile(bytes, starts[i], dataStart, end));
            } catch (IOException | UnsupportedAudioFileException e) {
                // The header is not complete yet.
                break;
            }
        }
        return new Audio(bytes, size, format, stretches, missing);
    }

    /** What shows that these bytes are not all of the audio. */
    Optional<String> cut() {
        if (missing > 0) {
            return Optional.of("its WAV header promises " + Fmt.count(missing, "more byte"));
        }
        return Optional.of("it ends inside a sample").filter(_ -> bytesBefore(size) % format.getFrameSize() != 0);
    }

    /** How many whole frames, of a sample for each channel, lie before this byte. */
    int framesBefore(int end) {
        return bytesBefore(end) / format.getFrameSize();
    }

    private int bytesBefore(int end) {
        return stretches.stream()
                .mapToInt(stretch -> Math.max(0, Math.min(end, stretch.to()) - stretch.from()))
                .sum();
    }

    /** A sample for each frame: the mean of its channels. This moves the samples together, over the headers, so it is done once. */
    Wave mono() {
        ByteBuffer joined = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        stretches.forEach(stretch -> joined.put(bytes, stretch.from(), stretch.to() - stretch.from()));
        int channels = format.getChannels();
        int width = format.getFrameSize() / channels;
        int frames = framesBefore(size);
        boolean floating = format.getEncoding().equals(AudioFormat.Encoding.PCM_FLOAT);
        if (frames > 0 && !floating && !format.getEncoding().equals(AudioFormat.Encoding.PCM_SIGNED)) {
            throw Failure.run("the speech server sent %s, not signed or floating-point PCM", format);
        }
        return new Wave(frames, frame -> {
            float mean = 0;
            for (int i = frame * channels; i < (frame + 1) * channels; i++) {
                mean += sample(joined, i * width, width, floating) / channels;
            }
            return mean;
        });
    }

    /** Java's own conversion divides positive samples by 32,767, so saved audio would not be the server's bit for bit. */
    private static float sample(ByteBuffer bytes, int at, int width, boolean floating) {
        if (floating) {
            return width == Float.BYTES ? bytes.getFloat(at) : (float) bytes.getDouble(at);
        }
        int value = 0;
        for (int i = 0; i < width; i++) {
            value = (value >>> Byte.SIZE) | (bytes.get(at + i) << 24);
        }
        return value / 0x1p31f;
    }

    /** All that follows the header is audio, apart from chunks such as tags that a true length puts after the samples. */
    private static List<Stretch> samplesOfFile(byte[] bytes, int start, int dataStart, int end) {
        long dataEnd = dataStart + lengthAt(bytes, dataStart - Integer.BYTES);
        long fileEnd = start + 8 + lengthAt(bytes, start + 4);
        return dataEnd > dataStart && dataEnd < Math.min(fileEnd, end)
                ? List.of(new Stretch(dataStart, (int) dataEnd), new Stretch((int) Math.min(fileEnd, end), end))
                : List.of(new Stretch(dataStart, end));
    }

    private static long lengthAt(byte[] bytes, int at) {
        return Integer.toUnsignedLong(
                ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(at));
    }
}
