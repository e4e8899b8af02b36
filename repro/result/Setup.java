package repro.result;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import repro.result.Fact.Basis;

/**
 * What a result was measured on. Besides the names below, a file's own metadata is kept under its own names, because
 * runs that differ in it are not repeats of each other.
 */
public record Setup(Map<String, Fact> facts) {
    public static final String GPU = "gpu";
    public static final String MODEL = "model";
    public static final String ENGINE = "engine";
    public static final String ENGINE_FLAGS = "engine flags";
    public static final String CPU = "cpu";
    public static final String CORES = "cores";
    public static final String MEMORY = "memory";
    public static final String SYSTEM = "system";

    /** A fact that only a run on unlike GPUs has. */
    public static final String GPU_MIX = "mix of gpus";

    /** Stands between the values of a fact in which the parts of one run differed. It is for people: a name may hold it too. */
    public static final String MIXED = " | ";

    public static final Setup UNKNOWN = new Setup(Map.of());

    public Setup {
        facts = Collections.unmodifiableMap(new TreeMap<>(facts));
    }

    /** Adds or replaces a fact. A blank value, or the word "unknown", adds nothing. */
    public Setup with(String name, String value, Basis basis) {
        return value.isBlank() || value.equals("unknown")
                ? this
                : with(new Setup(Map.of(name, new Fact(value.strip(), basis))));
    }

    public Setup stated(String name, String value) {
        return with(name, value, Basis.STATED);
    }

    /** This set-up as that of a run whose parts used unlike GPUs. */
    public Setup onUnlikeGpus() {
        return stated(GPU_MIX, "yes");
    }

    /** This set-up with the other's facts laid over it. */
    public Setup with(Setup other) {
        Map<String, Fact> both = new TreeMap<>(facts);
        both.putAll(other.facts);
        return new Setup(both);
    }

    public Optional<Fact> fact(String name) {
        return Optional.ofNullable(facts.get(name));
    }

    /** The value of a fact; empty if it is unknown. */
    public String value(String name) {
        return fact(name).map(Fact::value).orElse("");
    }

    /** The facts on which all of these set-ups agree. */
    public static Setup common(List<Setup> setups) {
        Map<String, Fact> common = new TreeMap<>(setups.isEmpty() ? Map.of() : setups.getFirst().facts);
        common.entrySet()
                .removeIf(fact -> setups.stream()
                        .anyMatch(setup -> !setup.value(fact.getKey())
                                .equals(fact.getValue().value())));
        return new Setup(common);
    }
}
