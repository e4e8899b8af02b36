package repro.format.pages.words;

import static java.util.Objects.requireNonNull;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.base.Source;

/** Reads the files of data/pages, and matches their patterns. words.txt describes their form. */
public final class Lexicon {
    private static final Pattern PART = Pattern.compile("(?<!\\\\p)\\{([a-z-]+)}");
    private static final String EDGE = "(?!(?<=[a-z])[a-z])";
    private static final Pattern SPACES = Pattern.compile("[\\s_]+");
    private static final Pattern CAMEL = Pattern.compile("(?<=[a-z]{2})(?=[A-Z])");
    private static final Pattern SCRIPTS = Pattern.compile("(?<=\\p{IsHan})(?=\\w)|(?<=\\w)(?=\\p{IsHan})");

    static final Map<String, List<Rule>> WORDS = read("words");

    private static final Map<String, String> PARTS = new HashMap<>();
    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    static {
        section("parts").forEach(part -> PARTS.put(part.name(), part.text()));
    }

    /** One line of a file. */
    record Rule(String name, String text) {
        Matcher on(String words) {
            return pattern(text).matcher(words);
        }
    }

    private Lexicon() {}

    static Map<String, List<Rule>> read(String name) {
        Map<String, List<Rule>> sections = new LinkedHashMap<>();
        List<Rule> rules = new ArrayList<>();
        for (String line :
                Source.bundled("data/pages/" + name + ".txt").text().lines().toList()) {
            if (line.startsWith("[")) {
                rules = sections.computeIfAbsent(line.substring(1, line.length() - 1), _ -> new ArrayList<>());
            } else if (line.startsWith(" ")) {
                Rule above = rules.removeLast();
                rules.add(new Rule(above.name(), above.text() + line.stripLeading()));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                rules.add(new Rule(
                        line.substring(0, line.indexOf(' ')),
                        line.substring(line.indexOf(' ')).strip()));
            }
        }
        return sections;
    }

    static List<Rule> section(String name) {
        return requireNonNull(WORDS.get(name));
    }

    /** An expression, in which a name in braces stands for a part of the vocabulary. */
    public static Pattern pattern(String expression) {
        return COMPILED.computeIfAbsent(
                expression,
                _ -> Pattern.compile(EDGE + "(?:" + expand(expression) + ")" + EDGE, Pattern.CASE_INSENSITIVE));
    }

    private static String expand(String expression) {
        return PART.matcher(expression)
                .replaceAll(part -> Matcher.quoteReplacement(
                        "(?:" + expand(requireNonNull(PARTS.get(part.group(1)), part.group(1))) + ")"));
    }

    public static boolean has(String expression, String text) {
        return pattern(expression).matcher(text).find();
    }

    /** The first words of a text that fit an expression. */
    public static Optional<String> first(String expression, String text) {
        return pattern(expression).matcher(text).results().findFirst().map(MatchResult::group);
    }

    public static boolean is(String expression, String text) {
        return pattern(expression).matcher(text).matches();
    }

    /** Text with full-width and raised characters as ordinary ones, and Chinese set apart from Latin letters. */
    public static String ordinary(String text) {
        return text.chars().allMatch(c -> c < 0x80)
                ? text
                : SCRIPTS.matcher(Normalizer.normalize(text.replaceAll("[¹²³⁰-⁹†‡™®]", ""), Normalizer.Form.NFKC))
                        .replaceAll(" ");
    }

    /** A head as the vocabulary expects it. */
    public static String words(String head) {
        return SPACES.matcher(
                        head.matches("[a-z]\\w*|\\w+Per[A-Z]\\w*")
                                ? CAMEL.matcher(head).replaceAll(" ")
                                : ordinary(head))
                .replaceAll(" ")
                .strip()
                .toLowerCase(Locale.ROOT);
    }
}
