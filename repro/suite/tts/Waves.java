package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import repro.base.Disk;
import repro.base.Json;
import repro.base.Sha256;

/** Compares and saves audio. */
final class Waves {
    private Waves() {}

    /** As the pilot does: NumPy's allclose with an absolute tolerance of 0.0001. */
    static ObjectNode compare(float[] a, float[] b) {
        boolean sameLength = a.length == b.length;
        double largest = sameLength && a.length > 0 ? 0 : Double.NaN;
        boolean close = sameLength;
        for (int i = 0; sameLength && i < a.length; i++) {
            double difference = Math.abs((double) a[i] - b[i]);
            largest = Math.max(largest, difference);
            close &= difference <= TtsClaims.TOLERANCE + 1e-5 * Math.abs(b[i]);
        }
        return Json.object()
                .put("same_samples", sameLength)
                .put("allclose_1e_4", close)
                .set("max_abs_diff", Json.tree(largest));
    }

    static String sha256(float[] samples) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * samples.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(samples);
        return Sha256.of(bytes.array());
    }

    /** As a 16-bit mono WAV file. */
    static void save(float[] samples, int rate, Path file) {
        ByteBuffer pcm = ByteBuffer.allocate(2 * samples.length).order(ByteOrder.LITTLE_ENDIAN);
        for (float sample : samples) {
            pcm.putShort((short) Math.clamp(Math.round(sample * 32768), Short.MIN_VALUE, Short.MAX_VALUE));
        }
        AudioInputStream audio = new AudioInputStream(
                new ByteArrayInputStream(pcm.array()), new AudioFormat(rate, 16, 1, true, false), samples.length);
        Disk.replace(file, temporary -> AudioSystem.write(audio, AudioFileFormat.Type.WAVE, temporary.toFile()));
    }
}
