package repro.compare;

import java.util.List;
import java.util.stream.Collectors;

/** Small pieces of wording that these reports share. */
final class Words {
    private Words() {}

    /** A percentile such as p99 keeps its small letter. */
    static String capitalised(String text) {
        return text.matches("(?s)|p\\d.*") ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    /** The first items, and the count of the rest. */
    static String some(List<String> items, int most, String separator) {
        return items.stream().limit(most).collect(Collectors.joining(separator))
                + (items.size() > most ? separator + "and " + (items.size() - most) + " more" : "");
    }
}
