package repro.format.pages.words;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import repro.result.Metric;

/**
 * What a head says of the numbers under it.
 *
 * @param role a name from the roles of words.txt, or the key of a speed; empty if the head says nothing that is known
 * @param traits the parts of words.txt that tell what a speed counts, as far as the head has them
 * @param statistic "mean", "median", a percentile such as "p99", "spread" for any other, or empty
 * @param rest its other words, which tell it from a neighbour that measures the same
 */
public record Sense(String role, Dimension unit, Set<String> traits, String statistic, String rest) {
    public static final String SPEED = "speed";
    /** Seconds of audio for a second of work. */
    public static final String AUDIO_SPEED = "audio_speed";
    /** The output of all streams while they decode. */
    public static final String DECODING = "decoding";

    /** The roles that leave open whether a bare number is a speed. */
    public static final String OPEN = "|maybe|length|setting";

    public static final String IGNORE = "ignore";

    private static final Map<String, Set<String>> ROLES = new ConcurrentHashMap<>();

    private record Rule(String role, String units, String pattern) {}

    private static final List<Rule> RULES = Lexicon.section("roles").stream()
            .map(line -> new Rule(
                    line.name(), line.text().split(" +", 2)[0], line.text().split(" +", 2)[1]))
            .toList();

    private static final List<String> TRAITS = List.of(
            "with-input",
            "prefill",
            "reads",
            "decode",
            "output",
            "one-stream",
            "all-streams",
            "total",
            "per-device",
            "throughput",
            "any-speed");

    private static final String MEASURE =
            "{speed}|{per-token}|{head-time}|{generic}|rtfx?|ttft|tpot|itl|time|latency|@ ?d\\d+|\\(c\\d+\\)|^ctx(?= [pt][pg])|"
                    + TRAITS.stream().map(trait -> "{" + trait + "}").collect(Collectors.joining("|"));

    /** The sense of a head, for a number that has this unit of its own. A tool's definitions replace the vocabulary's. */
    public static Sense of(String head, Dimension own, Optional<Tool> tool) {
        String words =
                Lexicon.pattern("{plus-minus}").matcher(Lexicon.words(head)).replaceAll("");
        Dimension unit = own.equals(Dimension.NONE) ? Dimension.inHead(words) : own;
        String plain = withoutStatistic(words);
        String statistic = statistic(words);
        if (tool.isPresent() && (!unit.equals(Dimension.NONE) || !isText(role(words, unit)))) {
            String role =
                    Lexicon.has("{deviation}", words) ? IGNORE : tool.get().role(plain + " #" + unit.kind());
            return new Sense(role, unit, traits(words), statistic, "");
        }
        String role = role(words, unit);
        // A head such as "tok/s (speed-up)" has a speed first, and another figure in brackets.
        boolean derived = role.equals(SPEED)
                && !own.isSpeed()
                && Lexicon.has("{derived}", plain.replaceAll("(?<=s\\)? ?)\\([^()]*\\)$", ""));
        return new Sense(derived ? IGNORE : role, unit, traits(words), statistic, rest(plain));
    }

    public static String withoutStatistic(String words) {
        return Lexicon.pattern("{mean}|{median}|{spread}")
                .matcher(words)
                .replaceAll("")
                .replaceAll(" +", " ")
                .strip();
    }

    private static boolean isText(String role) {
        return role.matches("hardware|machine|model|precision|engine|note");
    }

    private static String role(String words, Dimension unit) {
        String kind = unit.isBare() ? "none" : unit.kind();
        return RULES.stream()
                .filter(rule -> rule.units.equals("any") || rule.units.equals(kind))
                .filter(rule -> Lexicon.has(rule.pattern, words))
                .map(Rule::role)
                .findFirst()
                .orElse(unit.isBare() ? "" : "other");
    }

    /** The traits that any text has. */
    public static Set<String> traits(String words) {
        return TRAITS.stream()
                .filter(trait -> Lexicon.has("{" + trait + "}", words))
                .collect(Collectors.toSet());
    }

    private static String statistic(String words) {
        Matcher spread = Lexicon.pattern("{spread}").matcher(words);
        if (Lexicon.has("{median}", words)) {
            return "median";
        }
        if (spread.find()) {
            return spread.group().matches("\\D*(9[059])(%|\\.00 .*)?")
                    ? spread.group().replaceAll("\\D*(9.).*", "p$1")
                    : "spread";
        }
        return Lexicon.has("{mean}", words) ? "mean" : "";
    }

    private static String rest(String words) {
        return Lexicon.pattern(MEASURE)
                .matcher(words)
                .replaceAll(" ")
                .replaceAll("[^\\p{L}\\d]+", " ")
                .strip();
    }

    /** Whether it is a speed of text or of speech. */
    public boolean isSpeed() {
        return role.equals(SPEED)
                || role.equals(AUDIO_SPEED)
                || role.equals(DECODING)
                || Metric.ofKey(role).filter(Metric.SPEEDS::contains).isPresent();
    }

    /** Whether it is an extreme or a percentile, and not a typical value. */
    public boolean isSpread() {
        return statistic.equals("spread") || statistic.startsWith("p");
    }

    /** Whether it is a mean, or names no statistic. */
    public boolean isMean() {
        return statistic.isEmpty() || statistic.equals("mean");
    }

    /** What it measures, whatever its statistic. */
    public List<Object> subject() {
        return List.of(role, traits, rest);
    }

    /** Whether its role is one of these, which bars separate. */
    public boolean is(String roles) {
        return ROLES.computeIfAbsent(roles, _ -> Set.copyOf(List.of(roles.split("\\|", -1))))
                .contains(role);
    }

    public Sense as(String other) {
        return new Sense(other, unit, traits, statistic, rest);
    }
}
