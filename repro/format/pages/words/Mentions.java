package repro.format.pages.words;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import repro.limit.facts.Devices;
import repro.limit.facts.ModelShapes;
import repro.result.Hardware;

/** Finds the names of devices, models and loads in any text, and tells whether several of them mean one thing. */
public final class Mentions {
    public static final String HARDWARE = "hardware";
    public static final String PROCESSOR = "processor";
    public static final String DEVICES = "devices";
    public static final String MODEL = "model";
    public static final String SIZE = "size";
    public static final String PRECISION = "precision";
    public static final String ENGINE = "engine";
    public static final String CONCURRENCY = "max_concurrency";
    public static final String INPUT = "input_len";
    public static final String OUTPUT = "output_len";
    public static final List<String> TOPICS =
            List.of(HARDWARE, PROCESSOR, DEVICES, MODEL, SIZE, PRECISION, ENGINE, CONCURRENCY, INPUT, OUTPUT);

    private static final Pattern WORD = Pattern.compile("\\p{L}+|\\d+(\\.\\d+)?");
    private static final Pattern NOT_OF_A_NAME =
            Pattern.compile("nvidia|geforce|amd|radeon|apple|intel|tesla|rtx|r|tm|s|gb|g|gguf");
    /** With one of these, a longer name is that of another thing. */
    private static final Pattern ANOTHER = Pattern.compile("ti|super|xtx?|max|pro|ultra|laptop|mobile|d|distill");

    private static final String AFTER_A_CUE =
            "{cue}[^\\p{L}\\d]{0,24}(?:(?:an?|the|my|str|vulkan\\d|cuda\\d|\\d+ ?gb|\\S*/)\\W{0,24}){0,2}$";
    private static final String OF_ALL =
            "^\\W*(?:note that )?(?:we|all|both|each|every|(?:the )?(?:benchmarks?|tests?))";

    /**
     * One name in a text.
     *
     * @param cued whether the words before it say that it was used, as "tested on" or "Model:" do
     */
    public record Mention(String value, boolean cued) {}

    private Mentions() {}

    public static List<Mention> in(String text, String topic) {
        List<Mention> found = new ArrayList<>();
        if (!topic.equals(ENGINE)
                && !topic.equals(CONCURRENCY)
                && !topic.equals(HARDWARE)
                && !topic.equals(PRECISION)
                && text.chars().noneMatch(Character::isDigit)) {
            return found;
        }
        for (Lexicon.Rule rule : Lexicon.section("mentions")) {
            if (rule.name().equals(topic) || rule.name().startsWith(topic + "=")) {
                for (Matcher name = rule.on(text); name.find(); ) {
                    String value = rule.name().equals(topic)
                            ? name.group(name.namedGroups().getOrDefault("v", 0))
                            : rule.name().substring(topic.length() + 1);
                    boolean named = topic.equals(HARDWARE)
                            || topic.equals(PROCESSOR)
                            || topic.equals(MODEL)
                            || topic.equals(PRECISION)
                            || topic.equals(ENGINE);
                    boolean cued = named
                            ? Lexicon.has(AFTER_A_CUE, text.substring(Math.max(0, name.start() - 80), name.start()))
                            : name.group().matches(".*[:=].*") || Lexicon.has(OF_ALL, text);
                    found.add(new Mention(tidy(value, topic), cued));
                }
            }
        }
        return found;
    }

    private static String tidy(String value, String topic) {
        return topic.equals(HARDWARE)
                ? value.replaceFirst("(?i)^(an?|单张) ", value.contains(" + ") ? "" : "1x ")
                        .replaceFirst("(?<=0)s$(?<!80[56]0s|[lL]40s|[vV]100s)", "")
                        .replaceFirst("\\((?=[^)]*$)", "")
                : value;
    }

    /** The one thing that a text names; empty if it names none or several. */
    public static Optional<String> only(String text, String topic) {
        return agreed(in(text, topic).stream().map(Mention::value).toList(), topic);
    }

    /** The best of these names if all mean one thing: the fullest of a device, and the first of a model that has a size. */
    public static Optional<String> agreed(List<String> names, String topic) {
        // Beside a model's full name, a word such as "qwen35moe" is no second model.
        boolean sized =
                topic.equals(MODEL) && names.size() > 1 && names.stream().anyMatch(name -> Lexicon.has("{size}", name));
        List<String> distinct = names.stream()
                .distinct()
                .filter(name -> !sized || ModelShapes.find(name, Double.NaN).isPresent())
                .toList();
        if (distinct.size() < 2) {
            return distinct.stream().findFirst();
        }
        if (distinct.size() > 20
                || !distinct.stream().allMatch(a -> distinct.stream().allMatch(b -> same(a, b, topic)))) {
            return Optional.empty();
        }
        if (topic.equals(MODEL)) {
            return distinct.stream().max(Comparator.comparing(name -> Lexicon.has("{size}", name)));
        }
        if (!topic.equals(HARDWARE)) {
            return distinct.stream().max(Comparator.comparing(String::length));
        }
        List<Integer> counts = distinct.stream()
                .map(name -> Hardware.named(name).count())
                .filter(count -> count > 0)
                .distinct()
                .toList();
        return distinct.stream()
                .map(name -> Hardware.named(name).device().value())
                .max(Comparator.comparing(String::length))
                .map(device -> (counts.size() == 1
                                        && Hardware.named(distinct.getFirst()).count() > 0
                                ? counts.getFirst() + "x "
                                : "")
                        + device);
    }

    /** Whether two names can be of one thing, as "3090" and "2x RTX 3090" can. */
    public static boolean same(String a, String b, String topic) {
        if (!topic.equals(HARDWARE)) {
            return within(a, b) || within(b, a);
        }
        String first = Hardware.named(a).device().value();
        String second = Hardware.named(b).device().value();
        return within(first, second)
                || within(second, first)
                || (chip(first).isPresent() && chip(first).equals(chip(second)));
    }

    private static Optional<String> chip(String name) {
        return Devices.find(name, 1).map(found -> found.value().name());
    }

    /** Whether the second name is the first with more detail. */
    public static boolean within(String part, String whole) {
        Set<String> more = new HashSet<>(words(whole));
        return more.containsAll(words(part))
                && more.stream().filter(word -> !words(part).contains(word)).noneMatch(ANOTHER.asMatchPredicate());
    }

    private static Set<String> words(String name) {
        return WORD.matcher(name.toLowerCase(Locale.ROOT).replaceFirst("^.*/", ""))
                .results()
                .map(MatchResult::group)
                .filter(NOT_OF_A_NAME.asMatchPredicate().negate())
                .collect(Collectors.toSet());
    }
}
