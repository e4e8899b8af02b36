package repro.gpu;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One GPU, or one MIG slice of a GPU.
 *
 * @param index its number for the tool that found it; the slices of one GPU share that GPU's number
 */
public record Card(int index, String uuid, String name) {
    /** Such as "2 x Intel Arc Pro B70"; "none" for no cards. */
    public static String describe(List<Card> cards) {
        Map<String, Long> counts = cards.stream().collect(groupingBy(Card::name, TreeMap::new, Collectors.counting()));
        return cards.isEmpty()
                ? "none"
                : counts.entrySet().stream()
                        .map(e -> (e.getValue() > 1 ? e.getValue() + " x " : "") + e.getKey())
                        .collect(joining(" + "));
    }

    /**
     * The cards that a list such as CUDA_VISIBLE_DEVICES names.
     *
     * @param renumbered whether an earlier mask has hidden some cards, so that numbers count those that are left
     */
    static List<Card> masked(List<Card> cards, String mask, boolean renumbered) {
        return Pattern.compile("\\s*,\\s*")
                .splitAsStream(mask.strip())
                // Intel's "1.0" is the first tile of card 1.
                .map(name -> name.replaceFirst("^(\\d+)\\.\\d+$", "$1"))
                .flatMap(name -> cards.stream()
                        .filter(card -> (renumbered && name.matches("\\d+"))
                                ? name.equals("" + cards.indexOf(card))
                                : card.answersTo(name)))
                .distinct()
                .toList();
    }

    /** Whether the text is the card's index, or its UUID. Like CUDA, this accepts the start of a "GPU-" or "MIG-" UUID. */
    boolean answersTo(String text) {
        return text.equals("" + index)
                || (!text.isEmpty() && text.equalsIgnoreCase(uuid))
                || (text.matches("(?i)(GPU|MIG)-.+")
                        && uuid.toLowerCase(Locale.ROOT).startsWith(text.toLowerCase(Locale.ROOT)));
    }

    boolean migSlice() {
        return uuid.startsWith("MIG-");
    }

    /** How a user can tell it from the others, and name it to --gpus. */
    public String label() {
        return index + ": " + name + (uuid.isEmpty() ? "" : " (" + uuid + ")");
    }
}
