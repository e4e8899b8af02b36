package repro.format.pages;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import repro.format.pages.Clues.Clue;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Mentions;
import repro.limit.facts.Found;
import repro.limit.facts.ModelShapes;
import repro.result.Hardware;

/** Completes what a result says of its set-up from the page around it, and notes the words that each addition rests on. */
final class Situation {
    private final Optional<Clue> ofPage;
    private final Map<String, Clue> clues = new HashMap<>();
    private final Map<Map<String, String>, Map<String, Clue>> additions = new HashMap<>();

    /** {@code page} gives what the page says of each topic, and {@code facts} are those of each speed of the result. */
    Situation(Surroundings around, Function<String, Optional<Clue>> page, List<Map<String, String>> facts) {
        ofPage = page.apply(Mentions.MODEL).filter(model -> !sizes(model).isEmpty());
        for (String topic : Mentions.TOPICS) {
            List<String> own = facts.stream()
                    .map(one -> one.getOrDefault(topic, ""))
                    .distinct()
                    .toList();
            boolean open = own.contains("") || topic.equals(Mentions.MODEL);
            // Where some rows name another thing, the page's is not known to be that of the rest.
            (open ? page.apply(topic) : Optional.<Clue>empty())
                    .filter(clue -> own.stream()
                            .allMatch(value -> value.isEmpty()
                                    || (!topic.equals(Mentions.ENGINE) && Mentions.same(value, clue.value(), topic))))
                    .ifPresent(clue -> clues.put(topic, clue));
        }
        // A page's processor did the work only if no other device can have.
        if (around.anywhere("{devices}|(?<!no )i?gpus?|npu").isPresent()
                && !clues.getOrDefault(Mentions.HARDWARE, new Clue("", ""))
                        .value()
                        .equals("none")) {
            clues.remove(Mentions.PROCESSOR);
        }
        Map.of(RowFacts.SPECULATION, "{speculation}", RowFacts.OFFLOAD, "{offload}")
                .forEach((topic, expression) -> around.anywhere(expression)
                        .ifPresent(words -> clues.put(topic, new Clue("named on the page", words))));
    }

    void complete(Stated speed) {
        additions.computeIfAbsent(Map.copyOf(speed.facts), this::additions).forEach((topic, clue) -> {
            // A sum over streams may stand beside one stream's speed, of which alone the text speaks.
            if (!(topic.equals(Mentions.CONCURRENCY)
                    && clue.value().equals("1")
                    && speed.sense.traits().contains("all-streams"))) {
                speed.facts.put(topic, clue.value());
                if (!clue.words().isEmpty()) {
                    speed.inferred.put(topic, clue.words());
                }
            }
        });
    }

    /** A clue without words comes from the result's own facts. */
    private Map<String, Clue> additions(Map<String, String> facts) {
        Map<String, Clue> more = new HashMap<>(clues);
        more.keySet().removeAll(facts.keySet());
        if (facts.containsKey(Mentions.PROCESSOR) && !facts.containsKey(Mentions.DEVICES)) {
            more.remove(Mentions.HARDWARE);
        }
        for (String topic : List.of(Mentions.HARDWARE, Mentions.MODEL)) {
            Optional.ofNullable(facts.get(RowFacts.WEAK + topic))
                    .filter(_ -> !facts.containsKey(topic)
                            && (topic.equals(Mentions.HARDWARE)
                                    || !facts.containsKey(Mentions.SIZE)
                                    || !more.containsKey(topic)))
                    .ifPresent(name -> more.putIfAbsent(topic, new Clue(name, "")));
        }
        model(facts, more).ifPresentOrElse(clue -> more.put(Mentions.MODEL, clue), () -> more.remove(Mentions.MODEL));
        more.remove(Mentions.SIZE);
        Clue model = more.getOrDefault(Mentions.MODEL, new Clue("", ""));
        Mentions.in(model.value(), Mentions.PRECISION).stream()
                .map(Mentions.Mention::value)
                .findFirst()
                .filter(_ -> !facts.containsKey(Mentions.PRECISION))
                .ifPresent(precision -> more.put(Mentions.PRECISION, new Clue(precision, model.words())));
        if (facts.containsKey(Mentions.HARDWARE)
                && (Hardware.named(facts.get(Mentions.HARDWARE)).count() > 0)) {
            more.remove(Mentions.DEVICES);
        }
        // A count from the page may be that of one node of several, and one without a device may be of anything.
        if (facts.containsKey(RowFacts.NODES)
                || !(facts.containsKey(Mentions.HARDWARE) || more.containsKey(Mentions.HARDWARE))) {
            more.remove(Mentions.DEVICES);
            more.computeIfPresent(
                    Mentions.HARDWARE,
                    (_, clue) -> new Clue(Hardware.named(clue.value()).device().value(), clue.words()));
        }
        return more;
    }

    private static List<String> sizes(Clue model) {
        return Lexicon.pattern("(?<![\\d.]){size}")
                .matcher(model.value().toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    /** A family and a size may stand apart, as "Llama 3" in a heading and "8B" in a cell. */
    private Optional<Clue> model(Map<String, String> facts, Map<String, Clue> more) {
        Optional<Clue> size = Optional.ofNullable(facts.get(Mentions.SIZE))
                .map(own -> new Clue(own, ""))
                .or(() -> Optional.ofNullable(more.get(Mentions.SIZE)).filter(_ -> !facts.containsKey(Mentions.MODEL)));
        Optional<Clue> name = Optional.ofNullable(facts.get(Mentions.MODEL))
                .map(own -> new Clue(own, ""))
                .or(() -> Optional.ofNullable(more.get(Mentions.MODEL)));
        // A cell that is not headed as a model may hold the name of a preset, which only hints at the page's model.
        if (facts.containsKey(RowFacts.WEAK + Mentions.MODEL)
                && name.isPresent()
                && ofPage.isPresent()
                && sizes(ofPage.get()).equals(sizes(name.get()))
                && ModelShapes.find(name.get().value(), Double.NaN)
                        .filter(Found::sure)
                        .isEmpty()) {
            return ofPage;
        }
        if (size.isEmpty() || name.isEmpty()) {
            return name.or(() -> size.filter(_ -> facts.containsKey(Mentions.SIZE)));
        }
        if (Lexicon.has("{size}", name.get().value())) {
            return facts.containsKey(Mentions.MODEL)
                            || !facts.containsKey(Mentions.SIZE)
                            || Mentions.within(size.get().value(), name.get().value())
                    ? name
                    : size;
        }
        return Optional.of(new Clue(
                name.get().value() + " " + size.get().value(),
                name.get().words().isEmpty() ? size.get().words() : name.get().words()));
    }
}
