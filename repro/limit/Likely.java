package repro.limit;

import repro.base.Node;
import repro.base.Source;

/**
 * The speed that one stream usually gets. A token takes the time to read its bytes at a share of the bandwidth, and a fixed
 * time in each layer. bench/Fit.java fits the constants, and data/limit/fit.json holds them.
 *
 * @param amd how many times longer a layer's fixed time is on AMD's cards, which also stand in for other makers'
 * @param low a tenth of real results are under this share of the likely speed, and a tenth are over {@code high}
 */
public record Likely(
        double shareOfBandwidth,
        double denseLayerMs,
        double expertLayerMs,
        double amd,
        double apple,
        double low,
        double high) {
    public static final Likely FITTED =
            read(Source.bundled("data/limit/fit.json").json());

    private static Likely read(Node fit) {
        return new Likely(
                fit.get("share_of_bandwidth").number(),
                fit.get("dense_layer_ms").number(),
                fit.get("expert_layer_ms").number(),
                fit.get("amd").number(),
                fit.get("apple").number(),
                fit.get("low").number(),
                fit.get("high").number());
    }

    /** Several devices are taken to work in turns. */
    public double readingMs(Rig rig, double context) {
        Roof roof = rig.roof();
        return 1e3
                * (roof.weightBytes() + roof.cacheBytes(context))
                * rig.device().count()
                / roof.bandwidth()
                / shareOfBandwidth;
    }

    public double fixedMs(Rig rig) {
        double maker = switch (rig.device().family()) {
            case "nvidia", "cpu", "" -> 1;
            case "apple" -> apple;
            default -> amd;
        };
        return maker * rig.model().layers() * (rig.model().experts() ? expertLayerMs : denseLayerMs);
    }

    public double tokensPerS(Rig rig, double context) {
        return 1e3 / (readingMs(rig, context) + fixedMs(rig));
    }
}
