package repro.format.serving;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Caveat;
import repro.check.Severity;
import repro.check.Warning;
import repro.format.reading.StatedFigures;
import repro.result.Run;

/**
 * Which of a result's parallel lists are whole. People cut them to keep a file small, and nothing shows which request a
 * shortened list has lost, so such a list proves nothing.
 *
 * @param fewest how many rows the summary's counts call for; NaN if it has none
 */
record ServingLists(Node result, double fewest) {
    static final List<String> NUMBERS =
            List.of("input_lens", "output_lens", "ttfts", "itls", "latencies", "start_times", "queue_times");

    private static final List<String> NEEDED = List.of("ttfts", "itls", "output_lens");

    private int size(String key) {
        return result.get(key).json().isArray() ? result.get(key).json().size() : 0;
    }

    int rows() {
        return size("ttfts");
    }

    boolean giveRows() {
        return rows() > 0 && !(rows() < fewest) && NEEDED.stream().allMatch(key -> size(key) == rows());
    }

    /** A list with a value for each row. Any other is given as missing. */
    Node whole(String key) {
        return size(key) == rows()
                ? result.get(key)
                : new Node(result.file(), result.pointer() + "/" + key + "/-", MissingNode.getInstance());
    }

    /** Says which lists could not be used, and what that left unchecked. */
    List<Caveat> findings(StatedFigures stated) {
        List<String> saved = Stream.concat(NUMBERS.stream(), Stream.of("errors"))
                .filter(key -> size(key) > 0)
                .toList();
        boolean uneven = saved.stream().map(this::size).distinct().count() > 1;
        if (!uneven && (giveRows() || rows() == 0)) {
            return List.of();
        }
        String sizes = Stream.concat(saved.stream(), NEEDED.stream())
                .distinct()
                .map(key -> key + " " + size(key))
                .collect(joining(", "));
        String against = giveRows() ? "" : againstTheMedian(stated);
        return List.of(Warning.LISTS_INCOMPLETE
                .of(
                        "Its lists of requests %s (%s), so %s.%s",
                        uneven ? "differ in length" : "are incomplete",
                        sizes,
                        giveRows()
                                ? "those unlike ttfts were left out of the checks"
                                : "its summary was not recomputed",
                        against)
                .as(against.isEmpty() ? uneven ? Severity.WARNING : Severity.NOTE : Severity.SERIOUS)
                .titled(uneven ? "Its lists of requests differ in length" : "Its lists of requests are incomplete"));
    }

    /** Whatever the lost values were, each can move the median by only one place among those that remain. */
    private String againstTheMedian(StatedFigures stated) {
        double completed = stated.value(Run.COMPLETED);
        double[] ms = Arrays.stream(
                        Stats.of(rows() > 0 ? result.get("ttfts").list() : List.<Node>of(), JsonValues::number))
                .filter(seconds -> seconds > 0)
                .map(seconds -> 1e3 * seconds)
                .sorted()
                .toArray();
        // The list may also hold the first tokens of requests that went on to fail.
        double failed = Stats.known(
                stated.value(Run.FAILED),
                Math.max(0, Stats.max(NUMBERS.stream().mapToDouble(this::size).toArray()) - completed));
        double doubt = Math.abs(completed - ms.length) + 2 * failed;
        double low = Math.floor((ms.length - 1 - doubt) / 2);
        if (!(low >= 0)) {
            return "";
        }
        double median = stated.value("median_ttft_ms");
        return median < 0.9 * ms[(int) low] || median > 1.1 * ms[ms.length - 1 - (int) low]
                ? Fmt.of(
                        " The %d first tokens that it does list have a median of %s ms, too far from its stated %s ms for the rest to explain.",
                        ms.length, Fmt.number(Stats.median(ms)), Fmt.number(median))
                : "";
    }
}
