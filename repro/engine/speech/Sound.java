package repro.engine.speech;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import repro.analysis.Stats;
import repro.base.Disk;

/**
 * What is in an answer's audio.
 *
 * @param silenceMs how long it plays before its first sound; NaN if it has none
 * @param flaw why it cannot be speech, such as "is silent"; empty if it can
 */
public record Sound(double silenceMs, String flaw) {
    private static final double WINDOW_S = 0.01;
    /** A sound lasts this many windows, and a click does not. */
    private static final int SUSTAINED = 3;
    /** Nobody hears what is slower, such as an offset from zero. */
    private static final double LOWEST_HZ = 20;
    /** 60 dB below full scale. */
    private static final double AUDIBLE = 1e-3;
    /** 34 dB below the loudest part. */
    private static final double FAINT_SHARE = 0.02;
    /** The correlation of neighbouring samples is over 0.8 in speech, and near 0 in hiss or in bytes that are no samples. */
    private static final double LEAST_CORRELATION = 0.3;

    public static Sound of(float[] samples, int rate) {
        if (IntStream.range(0, samples.length).anyMatch(i -> !Float.isFinite(samples[i]))) {
            return new Sound(Double.NaN, "has samples that are not numbers");
        }
        int window = Math.clamp(Math.round(rate * WINDOW_S), 1, samples.length);
        double[] wave = withoutOffset(samples, window, Math.exp(-2 * Math.PI * LOWEST_HZ / rate));
        double[] levels = IntStream.range(0, wave.length / window)
                .mapToDouble(i -> Math.sqrt(product(wave, i * window, (i + 1) * window, 0) / window))
                .toArray();
        int span = Math.min(SUSTAINED, levels.length);
        double[] held = IntStream.rangeClosed(0, levels.length - span)
                .mapToDouble(i -> Stats.min(Arrays.copyOfRange(levels, i, i + span)))
                .toArray();
        double loudest = Stats.max(held);
        if (loudest <= AUDIBLE) {
            return new Sound(Double.NaN, "is silent");
        }
        if (Math.abs(product(wave, 1, wave.length, 1)) < LEAST_CORRELATION * product(wave, 0, wave.length, 0)) {
            return new Sound(Double.NaN, "is noise, or samples of another format than was stated");
        }
        // A sound stands out from the noise floor, which is the quietest part that is not plain zeros.
        double floor = Stats.min(
                Arrays.stream(held).filter(level -> level > AUDIBLE / 10).toArray());
        double threshold = Stats.max(AUDIBLE, FAINT_SHARE * loudest, Math.min(2 * floor, loudest / 2));
        int first = IntStream.range(0, held.length)
                .filter(i -> held[i] > threshold)
                .findFirst()
                .orElseThrow();
        int onset = IntStream.range(first * window, wave.length)
                .filter(i -> Math.abs(wave[i]) > threshold)
                .findFirst()
                .orElseThrow();
        return new Sound(1e3 * onset / rate, "");
    }

    /** Saves samples as a 16-bit mono WAV file. */
    public static void save(float[] samples, int rate, Path file) {
        ByteBuffer pcm = ByteBuffer.allocate(2 * samples.length).order(ByteOrder.LITTLE_ENDIAN);
        for (float sample : samples) {
            pcm.putShort((short) Math.clamp(Math.round(sample * 32768), Short.MIN_VALUE, Short.MAX_VALUE));
        }
        AudioInputStream audio = new AudioInputStream(
                new ByteArrayInputStream(pcm.array()), new AudioFormat(rate, 16, 1, true, false), samples.length);
        Disk.replace(file, temporary -> AudioSystem.write(audio, AudioFileFormat.Type.WAVE, temporary.toFile()));
    }

    /** A high-pass filter that starts from the first window's mean. */
    private static double[] withoutOffset(float[] samples, int window, double memory) {
        double offset = IntStream.range(0, window).mapToDouble(i -> samples[i]).sum() / window;
        double[] wave = new double[samples.length];
        for (int i = 0; i < wave.length; i++) {
            wave[i] = samples[i] - offset;
            offset += (1 - memory) * wave[i];
        }
        return wave;
    }

    private static double product(double[] wave, int from, int to, int lag) {
        return IntStream.range(from, to)
                .mapToDouble(i -> wave[i] * wave[i - lag])
                .sum();
    }
}
