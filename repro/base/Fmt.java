package repro.base;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers and lists as text, the same in every locale. */
public final class Fmt {
    private Fmt() {}

    @SuppressWarnings("AnnotateFormatMethod")
    public static String of(String format, @Nullable Object... values) {
        return String.format(Locale.ROOT, format, values);
    }

    /** Four significant digits, and every digit before the point. */
    public static String number(double value) {
        if (!Double.isFinite(value)) {
            return "n/a";
        }
        return Math.abs(value) >= 1000
                ? Long.toString(Math.round(value))
                : BigDecimal.valueOf(value)
                        .round(new MathContext(4))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    /** An estimate, which is good to two or three digits at most. */
    public static String rough(double value) {
        return Double.isFinite(value)
                ? number(BigDecimal.valueOf(value)
                        .round(new MathContext(value < 100 ? 2 : 3))
                        .doubleValue())
                : number(value);
    }

    public static String percent(double fraction) {
        return of(Math.abs(fraction) < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * fraction);
    }

    public static String duration(double seconds) {
        return seconds < 120 ? of("%.0f s", seconds) : of("%.0f minutes", seconds / 60);
    }

    public static String count(long n, String noun) {
        return n + " " + noun + (n == 1 ? "" : noun.endsWith("ch") || noun.endsWith("ss") ? "es" : "s");
    }

    /** Such as "a, b and c". */
    public static String list(List<String> items) {
        return items.size() < 2
                ? String.join("", items)
                : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.getLast();
    }

    /** Foreign text made safe for one line of a terminal. */
    public static String line(String text) {
        String flat = text.replaceAll("[\\p{Cc}\\s]+", " ").strip();
        return flat.length() > 600 ? flat.substring(0, 600) + "..." : flat;
    }

    /** A paragraph for a terminal, with the lines after the first indented. */
    public static String wrap(String text, String indent) {
        return Pattern.compile("\\S.{0,95}(?= |$)|\\S+")
                .matcher(text.replaceAll("[\\p{Cc}\\s]+", " "))
                .results()
                .map(MatchResult::group)
                .collect(joining("\n" + indent, "", "\n"));
    }

    /** A word as a POSIX shell must be given it. */
    public static String shell(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public static String shell(List<String> words) {
        return words.stream().map(Fmt::shell).collect(joining(" "));
    }

    /** Words as an id for scripts, such as "idle-is-not-free". */
    public static String id(String words) {
        return words.toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", " ").strip().replace(' ', '-');
    }

    public static String capitalised(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
