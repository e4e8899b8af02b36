package repro.check;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import repro.base.Fmt;
import repro.base.Node;
import repro.result.Result;
import repro.result.Window;

/** What our client saw a server, or a proxy before it, do in a live run. */
final class ServerChecks {
    /** The client notes each under the warning's own name. The text takes the answers that had it, all answers, and the first case. */
    private static final Map<Warning, String> COUNTING = new EnumMap<>(Map.of(
            Warning.TOKENS_IN_DOUBT,
            "In %d of %d answers, the server's usage, chunks and text do not bear one another out. In the first, %s. Reasoning that is never"
                    + " streamed does this, and so does a wrong count. They have no time per token, and their run has no token throughput."
                    + " Reach the engine directly, or have it report usage. In bench, see that --tokenizer is the model's own.",
            Warning.TOKENS_UNCHECKED,
            "In %d of %d answers the chunks may hold several tokens each; in the first, %s. The figures take the server's word. In English a count"
                    + " that is a third too high would show, and in other scripts it may not. bench checks it closely with the model's own --tokenizer.",
            Warning.TOKENS_COUNTED_HERE,
            "%d of %d answers came with no count, so repro counted their chunks and their text. Of the first, %s. Have the server report usage.",
            Warning.HIDDEN_REASONING,
            "That happened in %d of %d answers; in the first, %s. It counts towards the throughput. The time to first token includes the"
                    + " wait for any that came first. The time per token covers only what was streamed whole, and an answer whose reasoning may"
                    + " lie between its chunks has none. Have the server stream its reasoning.",
            Warning.UNSEEN_TOKENS,
            "That happened in %d of %d answers; in the first, %s. Special tokens and the marks around a tool call do this, and so does a wrong"
                    + " count. The throughput takes the server's word. They have a time per token only if the server counts in each chunk.",
            Warning.HELD_BACK,
            "In %d of %d answers the chunks came very fast after a long wait; in the first, %s. A very fast engine behind a queue does this."
                    + " So does a gateway that reads a whole answer before it sends any, and then only the latency and the throughput are the engine's."
                    + " Reach the engine directly.",
            Warning.BUNCHED_START,
            "That happened in %d of %d answers; in the first, %s. The time to first token includes the making of them all, and the time"
                    + " per token covers only those that came later. Have the server send each token as it is made.",
            Warning.LIMIT_IGNORED,
            "%d of %d answers were longer than was asked; in the first, %s. The figures are those of the longer answers. A server that"
                    + " reads only max_tokens, as Ollama does, gets that field from --backend openai or --extra-body.",
            Warning.SEVERAL_CHOICES,
            "%d of %d requests got more than one choice.%s All their tokens count towards the throughput, but they have no time per token."
                    + " Leave n out of the request."));

    private ServerChecks() {}

    static List<Caveat> manners(Result result) {
        List<Window> windows = result.windows();
        long requests = Window.total(windows, "requests");
        List<Caveat> found = new ArrayList<>();
        if (Window.total(windows, "buffered") > 0) {
            found.add(Warning.BUFFERED.of(
                    "%d of %d answers arrived in large bunches, a sign of buffering in a proxy or the server. Their times to first token and between tokens"
                            + " would be the buffer's, so they are left out; latency and throughput hold. Turn buffering off (nginx: proxy_buffering off), or reach the engine directly.",
                    Window.total(windows, "buffered"), requests));
        }
        if (Window.total(windows, "resent") > 0) {
            found.add(Warning.RESENT.of(
                    "The server closed the connection of %d of %d requests without an answer, and each was sent once more. Their times count from the first send."
                            + " Look for a restart, or a short keep-alive time, in the server or its proxy.",
                    Window.total(windows, "resent"), requests));
        }
        if (Window.total(windows, "rate_limited") > 0) {
            found.add(Warning.RATE_LIMITED.of(
                    "It answered %d of %d requests with HTTP 429, so the run measures that limit and not the engine. Where the number at once is fixed,"
                            + " the next request waited for as long as Retry-After asked. Raise the limit or lower the load.",
                    Window.total(windows, "rate_limited"), requests));
        }
        String dropped = windows.stream()
                .flatMap(window -> window.client().get("dropped_fields").texts().stream())
                .distinct()
                .collect(joining(" and "));
        if (!dropped.isEmpty()) {
            found.add(Warning.DROPPED_FIELDS.of(
                    "The requests went without %s, so the workload may differ from the one that was asked for. Use an engine that accepts it.",
                    dropped));
        }
        return found;
    }

    static List<Caveat> counting(Result result) {
        List<Window> windows = result.windows();
        List<Caveat> found = new ArrayList<>();
        COUNTING.forEach((kind, text) -> {
            List<Node> noted = windows.stream()
                    .map(window -> remark(window, kind))
                    .filter(Node::present)
                    .toList();
            if (!noted.isEmpty()) {
                found.add(kind.of(
                        text,
                        noted.stream()
                                .mapToLong(note -> note.get("answers").integer())
                                .sum(),
                        Window.total(windows, "requests"),
                        Fmt.line(noted.getFirst().get("first").text())));
            }
        });
        return found;
    }

    static Node remark(Window window, Warning kind) {
        return window.client().get("remarks").get(kind.name().toLowerCase(Locale.ROOT));
    }
}
