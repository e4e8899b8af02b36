package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import repro.base.Json;
import repro.base.Sha256;

/** Compares audio. */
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
}
