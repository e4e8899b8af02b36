package repro.result;

/**
 * The program that served the model.
 *
 * @param version on the same basis as the name; empty if it is not said
 * @param flags as for a shell; "none" if it is known to have had none
 */
public record EngineBuild(Fact name, String version, Fact flags) {
    /** {@code build} is a name that a version may follow, as in "vllm 0.24.0" or "llama.cpp b6100". */
    static EngineBuild of(Fact build, Fact flags) {
        String[] parts = build.value().split(" (?=[vb]?\\d)", 2);
        return new EngineBuild(new Fact(parts[0], build.basis()), parts.length > 1 ? parts[1] : "", flags);
    }

    /** The name with its version. */
    public Fact build() {
        return version.isEmpty() ? name : new Fact(name.value() + " " + version, name.basis());
    }
}
