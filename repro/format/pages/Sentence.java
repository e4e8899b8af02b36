package repro.format.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.format.pages.words.Amount;
import repro.format.pages.words.Dimension;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Mentions;
import repro.format.pages.words.Sense;
import repro.result.Place;

/** A sentence with a speed in it. It is read if it names one speed, one device and one model, and all of that is inferred. */
record Sentence(int line, String text) {
    private static final Pattern END = Pattern.compile("(?<=[\\w)][.!?])\\s+(?=[A-Z])|[。\\n]");
    private static final int MOST_LINES = 8;

    /** Those of a whole page. One may run over several lines. */
    static List<Sentence> in(Surroundings page) {
        List<Sentence> all = new ArrayList<>();
        for (int from = 0, to = 1; from < page.lines.size(); from = to++) {
            while (to < page.lines.size()
                    && to - from < MOST_LINES
                    && Lexicon.is("[\\p{L}\\d~(].*", page.text(to))
                    && page.isProse(to - 1)
                    && !page.isHeading(to - 1)
                    && !Lexicon.has("{stated-speed}[.!]?$", page.text(to - 1))) {
                to++;
            }
            in(
                            page.lines.get(from).number(),
                            IntStream.range(from, to).mapToObj(page::text).collect(Collectors.joining(" ")))
                    .forEach(all::add);
        }
        return all;
    }

    static Stream<Sentence> in(int line, String paragraph) {
        return Lexicon.has("{stated-speed}", paragraph)
                ? END.splitAsStream(paragraph)
                        .filter(text -> Lexicon.has("{stated-speed}", text))
                        .map(text -> new Sentence(line, text.strip()))
                : Stream.empty();
    }

    /** Why it cannot be read, as in "names several devices". */
    Optional<String> fault() {
        List<String> faults = new ArrayList<>();
        if (printed().count() > 1 || Lexicon.has("\\d(?:,| and| or| vs\\.?| ?/) {stated-speed}", text)) {
            faults.add("several speeds");
        }
        if (Lexicon.has(
                        "{not-measured}|{unmeasured}|{speed} ?(?:{per-cost}|faster|slower|more|less)|(?:by |\\+){stated-speed}",
                        text)
                || amounts().isEmpty()) {
            faults.add("no measured speed");
        }
        Map<String, String> facts = RowFacts.named(text);
        lacking(facts, Mentions.HARDWARE, Mentions.PROCESSOR, "device").ifPresent(faults::add);
        lacking(facts, Mentions.MODEL, Mentions.SIZE, "model").ifPresent(faults::add);
        return Optional.of("names " + Fmt.list(faults)).filter(_ -> !faults.isEmpty());
    }

    private Optional<String> lacking(Map<String, String> facts, String topic, String standIn, String noun) {
        boolean none = Mentions.in(text, topic).isEmpty();
        return Optional.of(none ? "no " + noun + " that repro knows" : "several " + noun + "s")
                .filter(_ -> !facts.containsKey(none ? standIn : topic));
    }

    private Stream<String> printed() {
        return Lexicon.pattern("{stated-speed}").matcher(text).results().map(MatchResult::group);
    }

    List<Amount> amounts() {
        return printed()
                .flatMap(speed -> Amount.in(
                        speed.replaceFirst("tokens an? second", "tok/s").replaceFirst("\\+|个 |generated ", ""), false)
                        .stream())
                .filter(amount -> amount.unit().isSpeed() && amount.value() > 0)
                .toList();
    }

    /** Its speed, or both ends of its range; none if it has a fault. {@code --column 'sentence=KEY'} says what it counts. */
    List<Stated> speeds(Corrections corrections) {
        String words = "line " + line + ": " + Fmt.line(text);
        // In prose, these words are mostly no names of tokens.
        String plain = Lexicon.words(text)
                .replaceAll("\\b(in|out|gen \\d|single|total of)\\b(?![ -](stream|user|request))", "");
        Sense sense = new Sense(
                corrections.role("sentence").orElse(Sense.SPEED), Dimension.SPEED, Sense.traits(plain), "", "");
        return amounts().stream()
                .filter(_ -> sense.isSpeed() && fault().isEmpty())
                .map(amount -> {
                    Stated speed = new Stated(
                            0,
                            line,
                            "sentence",
                            amount,
                            sense,
                            RowFacts.named(text),
                            amount.words().endsWith(" end") ? amount.words() : "");
                    speed.facts.keySet().stream()
                            .filter(topic -> !topic.equals(Mentions.SIZE))
                            .forEach(topic -> speed.inferred.put(topic, words));
                    speed.inferred.put(Place.SPEED, words);
                    return speed;
                })
                .toList();
    }
}
