package repro.base;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Suggests what a user may have meant. */
public final class Spelling {
    /** Longer words are cut to this before they are compared. */
    private static final int LONGEST = 60;

    private Spelling() {}

    /** The known words with the fewest edits, where one that holds the typed word whole counts as one edit away. */
    public static List<String> nearest(String word, List<String> known, int most) {
        String typed = word.substring(0, Math.min(LONGEST, word.length())).toLowerCase(Locale.ROOT);
        return known.stream()
                .sorted(Comparator.comparing(other -> distance(typed, other.toLowerCase(Locale.ROOT))))
                .limit(most)
                .toList();
    }

    private static double distance(String typed, String other) {
        return Math.min(edits(typed, other), typed.length() > 3 && other.contains(typed) ? 1.5 : LONGEST);
    }

    /** Levenshtein's distance. */
    private static int edits(String from, String to) {
        int[] previous = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int[] current = new int[to.length() + 1];
            current[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = previous[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                current[j] = Math.min(replace, 1 + Math.min(previous[j], current[j - 1]));
            }
            previous = current;
        }
        return previous[to.length()];
    }
}
