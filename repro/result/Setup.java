package repro.result;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import repro.result.Fact.Basis;

/**
 * What a result was measured on. Files and tables hold it as a flat list of facts, under the names below.
 *
 * @param labels a file's other metadata, under its own names. Runs that differ in it are not repeats of each other
 */
public record Setup(Hardware hardware, ServedModel model, EngineBuild engine, Map<String, Fact> labels) {
    public static final String GPU = "gpu";
    public static final String MODEL = "model";
    public static final String PRECISION = "precision";
    public static final String ENGINE = "engine";
    public static final String ENGINE_FLAGS = "engine flags";
    public static final String CPU = "cpu";
    public static final String CORES = "cores";
    public static final String MEMORY = "memory";
    public static final String SYSTEM = "system";
    /** A label: what the hardware costs, in dollars an hour. */
    public static final String PRICE = "price";
    /** Labels from a page: dollars for a million tokens, and for the hardware itself. */
    public static final String PRICE_A_MILLION = "price a million tokens";

    public static final String PRICE_TO_BUY = "price to buy";
    /** Labels from a page: how many devices of an unnamed kind ran, and whether it speaks of drafts. */
    public static final String GPUS = "gpus";

    public static final String SPECULATION = "speculation";
    /** Labels, where a tool has measured the model: as in "3.56 GiB" and "6.74 B". */
    public static final String MODEL_SIZE = "model size";

    public static final String PARAMETERS = "model parameters";
    /** A fact that only a run on unlike GPUs has. */
    public static final String GPU_MIX = "mix of gpus";
    /** Stands between the values of a fact in which the parts of one run differed. It is for people: a name may hold it too. */
    public static final String MIXED = " | ";

    public static final Setup UNKNOWN = of(Map.of());

    /** The set-up that these facts describe; the reverse of {@link #facts}. */
    public static Setup of(Map<String, Fact> facts) {
        Map<String, Fact> rest = new TreeMap<>(facts);
        Function<String, Fact> take = name -> requireNonNullElse(rest.remove(name), Fact.UNKNOWN);
        return new Setup(
                Hardware.of(
                        take.apply(GPU),
                        take.apply(GPU_MIX).known(),
                        take.apply(CPU),
                        take.apply(CORES),
                        take.apply(MEMORY),
                        take.apply(SYSTEM)),
                new ServedModel(take.apply(MODEL), take.apply(PRECISION)),
                EngineBuild.of(take.apply(ENGINE), take.apply(ENGINE_FLAGS)),
                Collections.unmodifiableMap(rest));
    }

    /** All that is known, by name, in a new map. */
    public Map<String, Fact> facts() {
        Map<String, Fact> facts = new TreeMap<>(labels);
        facts.put(GPU, hardware.gpu());
        facts.put(GPU_MIX, hardware.mixed() ? new Fact("yes", Basis.STATED) : Fact.UNKNOWN);
        facts.put(CPU, hardware.cpu());
        facts.put(CORES, hardware.cores());
        facts.put(MEMORY, hardware.memory());
        facts.put(SYSTEM, hardware.system());
        facts.put(MODEL, model.name());
        facts.put(PRECISION, model.precision());
        facts.put(ENGINE, engine.build());
        facts.put(ENGINE_FLAGS, engine.flags());
        facts.values().removeIf(fact -> !fact.known());
        return facts;
    }

    /** Adds or replaces a fact. A blank value, or the word "unknown", adds nothing. */
    public Setup with(String name, String value, Basis basis) {
        if (value.isBlank() || value.equals("unknown")) {
            return this;
        }
        Map<String, Fact> more = facts();
        more.put(name, new Fact(value.strip(), basis));
        return of(more);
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
        Map<String, Fact> both = facts();
        both.putAll(other.facts());
        return of(both);
    }

    /** The value of a fact; empty if it is unknown. */
    public String value(String name) {
        return facts().getOrDefault(name, Fact.UNKNOWN).value();
    }

    /** NaN unless it has a price that is a plain number of dollars. */
    public double usdPerHour() {
        return number(PRICE);
    }

    /** The same machine at any price. */
    public Setup withoutPrices() {
        Map<String, Fact> rest = new HashMap<>(labels);
        rest.keySet().removeAll(List.of(PRICE, PRICE_A_MILLION, PRICE_TO_BUY));
        return new Setup(hardware, model, engine, rest);
    }

    /** What a million tokens cost at that price and this speed. */
    public double usdPerMillion(double tokensPerS) {
        return tokensPerS > 0 ? 1e6 * usdPerHour() / 3600 / tokensPerS : Double.NaN;
    }

    /** A label that is a plain number, such as a price; otherwise NaN. */
    public double number(String label) {
        String value = labels.getOrDefault(label, Fact.UNKNOWN).value();
        return !value.isEmpty() && value.matches("\\$?\\d{1,9}(\\.\\d{1,9})?")
                ? Double.parseDouble(value.replace("$", ""))
                : Double.NaN;
    }

    /** The facts on which all of these set-ups agree. */
    public static Setup common(List<Setup> setups) {
        Map<String, Fact> common = (setups.isEmpty() ? UNKNOWN : setups.getFirst()).facts();
        setups.stream()
                .distinct()
                .map(Setup::facts)
                .forEach(facts -> common.entrySet()
                        .removeIf(fact -> !facts.getOrDefault(fact.getKey(), Fact.UNKNOWN)
                                .value()
                                .equals(fact.getValue().value())));
        return of(common);
    }
}
