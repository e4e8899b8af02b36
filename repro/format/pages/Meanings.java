package repro.format.pages;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import repro.format.pages.words.Dimension;
import repro.format.pages.words.Lexicon;
import repro.format.pages.words.Sense;
import repro.format.pages.words.Tool;

/** What the heads and the cells of one page mean. They repeat, so each is worked out once. */
final class Meanings {
    final Corrections corrections;

    private final Map<List<Object>, Sense> senses = new HashMap<>();
    private final Map<List<String>, Map<String, String>> facts = new HashMap<>();
    private final Map<List<String>, Optional<Tool>> tools = new HashMap<>();
    private final Map<String, Boolean> hints = new HashMap<>();

    Meanings(Corrections corrections) {
        this.corrections = corrections;
    }

    Sense of(String words, Dimension unit, Optional<Tool> tool) {
        return senses.computeIfAbsent(List.of(words, unit, tool), _ -> Sense.of(words, unit, tool));
    }

    /** By the vocabulary alone. */
    Sense of(String words) {
        return of(words, Dimension.NONE, Optional.empty());
    }

    /** The facts that a text names by itself. */
    Map<String, String> named(String text) {
        return facts(List.of(text), () -> RowFacts.named(text));
    }

    /** Whether a head or a cell may speak of several streams. */
    boolean hintsAtLoad(String text) {
        return hints.computeIfAbsent(text, _ -> Lexicon.has("{load-hint}", Lexicon.words(text)));
    }

    Map<String, String> facts(List<String> key, Supplier<Map<String, String>> find) {
        return facts.computeIfAbsent(key, _ -> find.get());
    }

    Optional<Tool> tool(List<String> heads) {
        return tools.computeIfAbsent(heads, Tool::printing);
    }
}
