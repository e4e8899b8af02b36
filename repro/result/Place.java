package repro.result;

import java.util.Map;

/**
 * Where a run stands in a text, and how much of its reading is a guess.
 *
 * @param line counted from 1; 0 if it is not known
 * @param label the text's own words for it, which tell it from its neighbours
 * @param inferred for each thing that its own table does not say, the words that it was taken from
 * @param handMade whether a person chose its heads, so that no tool defines what they mean
 */
public record Place(int line, String label, Map<String, String> inferred, boolean handMade) {
    public static final Place NONE = at(0);

    /** The key in {@code inferred} for what its speeds count. */
    public static final String SPEED = "speed";

    public static final String CONCURRENCY = "max_concurrency";

    public static Place at(int line) {
        return new Place(line, "", Map.of(), false);
    }

    /** Whether what its speeds count, or how many streams ran, is a guess. */
    public boolean guessed() {
        return inferred.containsKey(SPEED) || inferred.containsKey(CONCURRENCY);
    }
}
