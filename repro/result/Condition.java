package repro.result;

/**
 * Something that must hold for a run's figures to be usable. Reports print every condition, met or not.
 *
 * @param name what must hold, such as "the client kept to its schedule"
 * @param fault what happened instead; empty if the condition is met
 */
public record Condition(String name, String fault) {
    public static Condition of(String name, boolean met, String fault) {
        return new Condition(name, met ? "" : fault);
    }

    public boolean met() {
        return fault.isEmpty();
    }
}
