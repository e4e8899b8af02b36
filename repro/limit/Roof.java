package repro.limit;

import repro.analysis.Stats;
import repro.limit.facts.ModelShape;

/**
 * The arithmetic of the limit. A step of decoding gives each stream one token. It cannot be shorter than the bytes that it
 * reads over the bandwidth, nor than its arithmetic over the peak rate. Each weight costs a multiplication and an addition.
 *
 * @param weightBytes what a step reads of the weights. With experts, it is as if all streams chose the same ones
 * @param bandwidth in bytes a second, of all the devices
 * @param turns how many devices take turns, so that one stream has the bandwidth of one of them
 * @param flops operations a second; NaN if that is not known
 */
public record Roof(ModelShape model, double weightBytes, double cacheBits, double bandwidth, int turns, double flops) {
    /** One stream's cache at this length of context. */
    public double cacheBytes(double context) {
        return model.cacheAt(context) * cacheBits / 16;
    }

    public double bandwidthFor(double streams) {
        return streams > 1 ? bandwidth : bandwidth / turns;
    }

    /** Output tokens a second over all streams, as far as the memory goes. */
    public double byBandwidth(double streams, double context) {
        return bandwidthFor(streams) / (weightBytes / streams + cacheBytes(context));
    }

    /** The same as far as the arithmetic goes. */
    public double byArithmetic() {
        return flops / (2 * model.active());
    }

    public double output(double streams, double context) {
        return Stats.min(byBandwidth(streams, context), byArithmetic());
    }

    /** Prompt tokens a second. Only a prompt's last token goes through the output layer. */
    public double prefill() {
        return flops / (2 * (model.active() - model.head()));
    }
}
