package repro.client;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;
import repro.base.Failure;

/**
 * The audio in a stream's bytes. A server that streams WAV cannot know its length, so the header may give 0, the largest
 * number, or the first sentence's length; and some servers send a whole file for each sentence.
 *
 * @param stretches where the samples are, between the headers and other chunks
 */
record Audio(byte[] bytes, AudioFormat format, List<Stretch> stretches) {
    private static final Pattern WAV = Pattern.compile("RIFF.{4}WAVE", Pattern.DOTALL);

    record Stretch(int from, int to) {}

    /** Reads WAV if the bytes start like it, and otherwise takes them for raw samples of the given format. */
    static Audio of(byte[] bytes, AudioFormat raw) {
        String text = new String(bytes, ISO_8859_1);
        if (!"RIFF".startsWith(text.substring(0, Math.min(4, bytes.length)))) {
            return new Audio(bytes, raw, List.of(new Stretch(0, bytes.length)));
        }
        int[] starts = WAV.matcher(text).results().mapToInt(MatchResult::start).toArray();
        List<Stretch> stretches = new ArrayList<>();
        AudioFormat format = raw;
        for (int i = 0; i < starts.length; i++) {
            int end = i + 1 < starts.length ? starts[i + 1] : bytes.length;
            ByteArrayInputStream in = new ByteArrayInputStream(bytes, starts[i], end - starts[i]);
            try {
                AudioFormat found = AudioSystem.getAudioInputStream(in).getFormat();
                if (i > 0 && !found.matches(format)) {
                    throw Failure.run("the speech server changed from %s to %s within one answer", format, found);
                }
                format = found;
                stretches.addAll(samplesOfFile(bytes, starts[i], end - in.available(), end));
            } catch (IOException | UnsupportedAudioFileException e) {
                // The header is not complete yet.
                break;
            }
        }
        return new Audio(bytes, format, stretches);
    }

    /** How many whole frames, of a sample for each channel, lie before this byte. */
    int framesBefore(int end) {
        return stretches.stream()
                        .mapToInt(stretch -> Math.max(0, Math.min(end, stretch.to()) - stretch.from()))
                        .sum()
                / format.getFrameSize();
    }

    /** A sample for each frame: the mean of its channels. */
    float[] mono() {
        ByteBuffer joined = ByteBuffer.allocate(bytes.length).order(LITTLE_ENDIAN);
        stretches.forEach(stretch -> joined.put(bytes, stretch.from(), stretch.to() - stretch.from()));
        float[] mono = new float[framesBefore(bytes.length)];
        int channels = format.getChannels();
        int width = format.getFrameSize() / channels;
        for (int i = 0; i < mono.length * channels; i++) {
            mono[i / channels] += sample(joined, i * width, width) / channels;
        }
        return mono;
    }

    /** Java's own conversion divides positive samples by 32,767, so saved audio would not be the server's bit for bit. */
    private float sample(ByteBuffer bytes, int at, int width) {
        if (format.getEncoding().equals(AudioFormat.Encoding.PCM_FLOAT)) {
            return width == Float.BYTES ? bytes.getFloat(at) : (float) bytes.getDouble(at);
        }
        if (!format.getEncoding().equals(AudioFormat.Encoding.PCM_SIGNED)) {
            throw Failure.run("the speech server sent %s, not signed or floating-point PCM", format);
        }
        int value = 0;
        for (int i = 0; i < width; i++) {
            value = (value >>> Byte.SIZE) | (bytes.get(at + i) << 24);
        }
        return value / 0x1p31f;
    }

    /** All that follows the header is audio, apart from chunks such as tags that a true length puts after the samples. */
    private static List<Stretch> samplesOfFile(byte[] bytes, int start, int dataStart, int end) {
        ByteBuffer header = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        long dataEnd = dataStart + Integer.toUnsignedLong(header.getInt(dataStart - Integer.BYTES));
        long fileEnd = start + 8 + Integer.toUnsignedLong(header.getInt(start + 4));
        return dataEnd > dataStart && dataEnd < Math.min(fileEnd, end)
                ? List.of(new Stretch(dataStart, (int) dataEnd), new Stretch((int) Math.min(fileEnd, end), end))
                : List.of(new Stretch(dataStart, end));
    }
}
