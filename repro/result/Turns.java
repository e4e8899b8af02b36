package repro.result;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import repro.analysis.Stats;

/**
 * The figures of conversations, whole and turn by turn. A run states them, so that a summary keeps them without its
 * requests.
 */
public final class Turns {
    public static final String COMPLETED = "conversations_completed";
    public static final String FAILED = "conversations_failed";
    /** From a conversation's first send to the end of its last answer, with the time to think. */
    public static final String DURATION = "conversations_median_s";

    /**
     * The requests that have one place in their conversations.
     *
     * @param inputLen the median prompt, with all that went before it
     * @param cachedShare of their prompt tokens; NaN if the server does not say
     */
    public record Row(
            int turn,
            double completed,
            double failed,
            double inputLen,
            double outputLen,
            double medianTtftMs,
            double cachedShare) {}

    private Turns() {}

    /** A run's requests, as one list for each conversation. */
    public static List<List<Request>> conversations(List<Request> requests) {
        int[] starts = IntStream.rangeClosed(0, requests.size())
                .filter(i -> i == 0 || i == requests.size() || requests.get(i).turn() == 1)
                .toArray();
        return IntStream.range(1, starts.length)
                .mapToObj(i -> requests.subList(starts[i - 1], starts[i]))
                .toList();
    }

    /** How long a conversation took; NaN if it ended in a failure. */
    public static double seconds(List<Request> turns) {
        return turns.getLast().ok()
                ? turns.getLast().times().doneS()
                        + (turns.getLast().send().sentS()
                                - turns.getFirst().send().sentS())
                : Double.NaN;
    }

    /** What a run of these requests states. */
    public static Map<String, Double> figures(List<Request> requests) {
        List<List<Request>> conversations = conversations(requests);
        double[] wholeS = Stats.of(conversations, Turns::seconds);
        Map<String, Double> figures = new HashMap<>(Map.of(
                COMPLETED,
                (double) wholeS.length,
                FAILED,
                (double) conversations.size() - wholeS.length,
                DURATION,
                Stats.median(wholeS)));
        requests.stream().collect(groupingBy(Request::turn)).forEach((turn, same) -> {
            Run run = Run.of(same);
            List<Request.Tokens> tokens =
                    run.completed().stream().map(Request::tokens).toList();
            boolean reported = tokens.stream().anyMatch(one -> one.cached() >= 0);
            figures.put(key(turn, Run.COMPLETED), run.value(Run.COMPLETED));
            figures.put(key(turn, Run.FAILED), run.value(Run.FAILED));
            figures.put(key(turn, "input_len"), Stats.median(Stats.of(tokens, Request.Tokens::input)));
            figures.put(key(turn, "output_len"), Stats.median(Stats.of(tokens, Request.Tokens::output)));
            figures.put(key(turn, "median_ttft_ms"), run.value(Metric.TTFT));
            figures.put(
                    key(turn, "cached_share"),
                    reported ? run.tokens(Request.Tokens::cached) / run.value(Run.INPUT_TOKENS) : Double.NaN);
        });
        return figures;
    }

    /** A point's turns, averaged over its repeats; none unless it has conversations. */
    public static List<Row> of(Point point) {
        return IntStream.iterate(1, turn -> point.values(key(turn, Run.COMPLETED)).length > 0, turn -> turn + 1)
                .mapToObj(turn -> new Row(
                        turn,
                        Stats.median(point.values(key(turn, Run.COMPLETED))),
                        Stats.median(point.values(key(turn, Run.FAILED))),
                        Stats.median(point.values(key(turn, "input_len"))),
                        Stats.median(point.values(key(turn, "output_len"))),
                        point.value(key(turn, "median_ttft_ms")),
                        Stats.mean(point.values(key(turn, "cached_share")))))
                .toList();
    }

    private static String key(int turn, String figure) {
        return "turn_" + turn + "_" + figure;
    }
}
