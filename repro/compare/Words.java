package repro.compare;

import java.util.List;
import java.util.stream.Collectors;

/** Small pieces of wording that these reports share. */
final class Words {
    private Words() {}

    /** The first items, and the count of the rest. */
    static String some(List<String> items, int most, String separator) {
        return items.stream().limit(most).collect(Collectors.joining(separator))
                + (items.size() > most ? separator + "and " + (items.size() - most) + " more" : "");
    }
}
