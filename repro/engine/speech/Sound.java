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
import repro.result.Wave;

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

    /** A high-pass filter that starts from the first window's mean. */
    private static final class Centred {
        private final Wave wave;
        private final double memory;
        private double offset;
        private int at;

        Centred(Wave wave, int window, int rate) {
            this.wave = wave;
            memory = Math.exp(-2 * Math.PI * LOWEST_HZ / rate);
            offset = IntStream.range(0, window).mapToDouble(wave.sample()).sum() / window;
        }

        double next() {
            double value = wave.sample().applyAsDouble(at++) - offset;
            offset += (1 - memory) * value;
            return value;
        }
    }

    public static Sound of(Wave wave, int rate) {
        int window = Math.clamp(Math.round(rate * WINDOW_S), 1, wave.length());
        double[] energies = new double[wave.length() / window + 1];
        double shared = 0;
        double before = 0;
        Centred centred = new Centred(wave, window, rate);
        for (int i = 0; i < wave.length(); i++) {
            double value = centred.next();
            energies[i / window] += value * value;
            shared += value * before;
            before = value;
        }
        if (!Double.isFinite(before)) {
            return new Sound(Double.NaN, "has samples that are not numbers");
        }
        double[] levels = Arrays.stream(energies, 0, energies.length - 1)
                .map(energy -> Math.sqrt(energy / window))
                .toArray();
        int span = Math.min(SUSTAINED, levels.length);
        double[] held = IntStream.rangeClosed(0, levels.length - span)
                .mapToDouble(i -> Stats.min(Arrays.copyOfRange(levels, i, i + span)))
                .toArray();
        double loudest = Stats.max(held);
        if (loudest <= AUDIBLE) {
            return new Sound(Double.NaN, "is silent");
        }
        if (Math.abs(shared) < LEAST_CORRELATION * Stats.sum(energies)) {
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
        Centred again = new Centred(wave, window, rate);
        int onset = 0;
        while (Math.abs(again.next()) <= threshold || onset < first * window) {
            onset++;
        }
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
}
