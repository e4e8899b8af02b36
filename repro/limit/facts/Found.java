package repro.limit.facts;

/**
 * What a name was taken for.
 *
 * @param sure whether the real thing can be no faster than this. Only then may a figure be called impossible
 * @param remark a sentence on any choice that was made; empty if there was none
 */
public record Found<T>(T value, boolean sure, String remark) {
    public static <T> Found<T> exactly(T value) {
        return new Found<>(value, true, "");
    }
}
