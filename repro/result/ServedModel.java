package repro.result;

/**
 * The model that was measured.
 *
 * @param name its name on the hub, its path, or whatever the source calls it
 * @param precision that of its weights, such as "fp8" or "Q4_K_M"
 */
public record ServedModel(Fact name, Fact precision) {}
