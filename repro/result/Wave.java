package repro.result;

import java.util.function.IntToDoubleFunction;

/** Audio of one channel, whose samples are worked out as they are asked for. */
public record Wave(int length, IntToDoubleFunction sample) {
    public static Wave of(float[] samples) {
        return new Wave(samples.length, i -> samples[i]);
    }

    public float[] toArray() {
        float[] samples = new float[length];
        for (int i = 0; i < length; i++) {
            samples[i] = (float) sample.applyAsDouble(i);
        }
        return samples;
    }
}
