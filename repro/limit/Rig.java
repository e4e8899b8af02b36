package repro.limit;

import repro.limit.facts.Device;
import repro.limit.facts.Found;
import repro.limit.facts.ModelShape;
import repro.limit.facts.Precision;

/**
 * A model on its devices, with every fact that the limit needs.
 *
 * @param byLayers whether the devices take turns
 * @param offload whether some weights are known to be kept outside the devices
 * @param uncounted whether the source names the kind of device and leaves open how many there were
 * @param unlisted whether the tables lack the device or the model as it is named, so that a guess stands in
 */
public record Rig(
        Found<Device> hardware,
        Found<ModelShape> shape,
        Found<Precision> weights,
        double cacheBits,
        boolean byLayers,
        boolean offload,
        Arrangement.Speculation speculation,
        boolean uncounted,
        boolean unlisted) {
    /** The best speculation that people report gives 9 times the limit. */
    public static final double MOST_BY_SPECULATION = 10;

    /** Cards run above their rated clocks, by themselves or by their owners' doing. */
    private static final double OVERCLOCKED = 1.15;

    /** This much of a model may sit in a device's own caches. */
    private static final double ON_CHIP_BYTES = 128e6;

    public static final int DEVICES_IN_A_NODE = 8;

    public Device device() {
        return hardware.value();
    }

    public ModelShape model() {
        return shape.value();
    }

    public Precision precision() {
        return weights.value();
    }

    Rig in(Precision other) {
        return new Rig(
                hardware, shape, Found.exactly(other), cacheBits, byLayers, offload, speculation, uncounted, unlisted);
    }

    /** Such as "Llama-3.1-8B in Q4_K_M on RTX 3090". */
    public String words() {
        return model().name() + " in " + precision().name() + " on " + device().name();
    }

    /** Every choice that was made in reading its names; empty if there was none. */
    public String remarks() {
        return String.join(" ", hardware.remark(), shape.remark(), weights.remark())
                .replaceAll(" +", " ")
                .strip();
    }

    /** The limit under the facts as they are stated. */
    public Roof roof() {
        return new Roof(
                model(),
                precision().read(model()),
                cacheBits,
                1e9 * device().bandwidthGbS(),
                byLayers ? device().count() : 1,
                1e12 * device().tflops(precision().mathBits()));
    }

    /** The limit with all that could be in doubt at its most favourable. Only this one is grounds for an accusation. */
    Roof utmost() {
        Precision least = precision().least();
        double more = uncounted ? DEVICES_IN_A_NODE : 1;
        return new Roof(
                model(),
                Math.max(0, least.read(model()) - ON_CHIP_BYTES * device().count() * more),
                0,
                1e9 * device().bandwidthGbS() * more,
                1,
                1e12 * device().tflops(least.mathBits()) * more * OVERCLOCKED);
    }

    /** How far one step can outrun the memory's rating. */
    double mostTokensAStep(boolean bare) {
        return bare || speculation == Arrangement.Speculation.OFF ? OVERCLOCKED : MOST_BY_SPECULATION;
    }

    /** A bandwidth that was measured is a floor and no ceiling, and the memory that takes an offload may be the faster one. */
    boolean sure() {
        return hardware.sure() && shape.sure() && !device().measured() && !offload;
    }

    public double weightBytes() {
        return precision().size(model());
    }

    /** NaN if it is not known. */
    public double memoryBytes() {
        return device().memoryGib() * (1L << 30);
    }

    /** Whether the weights cannot fit, even at their smallest and with the embedding table kept elsewhere. */
    public boolean cannotFit() {
        double elsewhere = model().experts() ? 0 : model().parameters() - model().active();
        double least = (model().parameters() - elsewhere) * precision().leastBits() / 8;
        return !offload && least > memoryBytes() * (uncounted ? DEVICES_IN_A_NODE : 1);
    }
}
