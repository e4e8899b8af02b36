package repro.gpu;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One GPU. {@code index} is its number for the tool that found it. */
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
}
