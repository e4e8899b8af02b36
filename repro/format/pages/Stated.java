package repro.format.pages;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import repro.format.pages.words.Amount;
import repro.format.pages.words.Identity.Range;
import repro.format.pages.words.Mentions;
import repro.format.pages.words.Sense;

/** One speed that a page states, with all that is known of it. The steps of the reading fill it in. */
final class Stated {
    final int row;
    final int line;
    final String head;
    final Amount amount;
    final Sense sense;
    /** Its set-up and load, by the topics of {@link Mentions} and the roles of the vocabulary. */
    final Map<String, String> facts;
    /** For each fact that its table does not state, the words that it was taken from. */
    final Map<String, String> inferred = new TreeMap<>();
    /** The other figures of its row, by their roles. Times are in seconds. */
    final Map<String, Range> numbers = new HashMap<>();

    String label;
    /** Whether its row hints at several streams. */
    boolean batched;
    /** The key of what it counts; the role {@link Sense#SPEED} until that is settled. */
    String key;

    Stated(int row, int line, String head, Amount amount, Sense sense, Map<String, String> facts, String label) {
        this.row = row;
        this.line = line;
        this.head = head;
        this.amount = amount;
        this.sense = sense;
        this.facts = new HashMap<>(facts);
        this.label = label;
        key = sense.role();
    }

    /** A fact that is a number, such as "8" or "2k"; NaN if it is not known. */
    double number(String topic) {
        String text = facts.get(topic);
        if (text == null) {
            return Double.NaN;
        }
        boolean thousands = text.endsWith("k") || text.endsWith("K");
        return thousands ? 1024 * Double.parseDouble(text.substring(0, text.length() - 1)) : Double.parseDouble(text);
    }

    double streams() {
        return number(Mentions.CONCURRENCY);
    }

    /** Its row's figures with its own load, for a formula. */
    Map<String, Range> figures() {
        Map<String, Range> all = new HashMap<>(numbers);
        for (String topic : new String[] {Mentions.CONCURRENCY, Mentions.INPUT, Mentions.OUTPUT}) {
            if (facts.containsKey(topic) && !inferred.containsKey(topic)) {
                all.putIfAbsent(topic, Range.around(number(topic), 0));
            }
        }
        return all;
    }

    Range printed() {
        return Range.around(amount.value(), amount.slack());
    }
}
