package repro.format.pages.words;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;

/**
 * The unit of a number.
 *
 * @param seconds how many seconds it is, for a time or a time per token; otherwise 1
 */
public record Dimension(String kind, double seconds) {
    public static final Dimension NONE = new Dimension("none", 1);
    public static final Dimension OTHER = new Dimension("other", 1);
    public static final Dimension SPEED = new Dimension("speed", 1);

    /** The unit that a head names, in the words of {@link Lexicon#words}. */
    public static Dimension inHead(String words) {
        for (String part : List.of("speed", "per-token", "head-other", "head-time")) {
            Matcher found = Lexicon.pattern("{" + part + "}").matcher(words);
            if (found.find()) {
                return of(part.replace("head-", ""), found.group());
            }
        }
        return NONE;
    }

    static Dimension of(String kind, String printed) {
        String unit = printed.toLowerCase(Locale.ROOT);
        double seconds = unit.matches("(ms|milli|毫).*")
                ? 1e-3
                : unit.matches("[uμ]s.*") ? 1e-6 : unit.startsWith("ns") ? 1e-9 : 1;
        return new Dimension(kind, kind.matches("time|per-token") ? seconds : 1);
    }

    public boolean isSpeed() {
        return equals(SPEED);
    }

    /** Whether it is a plain number or a count of tokens. */
    public boolean isBare() {
        return equals(NONE) || kind.equals("tokens");
    }
}
