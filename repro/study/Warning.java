package repro.study;

import java.util.Locale;
import repro.base.Fmt;
import repro.report.Finding;

/** All that can be wrong with a measurement short of making it invalid, each with its remedy. */
public enum Warning {
    QUICK("A quick run", "It is scaled down to show the method. Drop --quick for the full workload."),
    CHUNK_TIMING(
            "Timed by chunk",
            "The engine does not say how many tokens each chunk holds, so no single token was timed: %d chunks carried %d tokens."
                    + " vLLM, SGLang and llama-server do say."),
    TOKENS_UNCOUNTED(
            "The server counted no tokens",
            "%d answers came with no count. One that ran to a forced length is taken to have that length. In the others each chunk"
                    + " counts as one token, so the throughput may be too low and the time per token too high. Have the server report usage."),
    TOKENS_COUNTED_HERE(
            "The server counted no tokens",
            "%d of %d answers came with no count, so repro counted their chunks and their text. Of the first, %s. Have the server report usage."),
    TOKENS_IN_DOUBT(
            "The count of tokens is in doubt",
            "In %d of %d answers, the server's usage, chunks and text do not bear one another out. In the first, %s. Reasoning that is never"
                    + " streamed does this, and so does a wrong count. They have no time per token, and their run has no token throughput."
                    + " Reach the engine directly, or have it report usage. In bench, see that --tokenizer is the model's own."),
    TOKENS_UNCHECKED(
            "The count of tokens could be checked only roughly",
            "In %d of %d answers the chunks may hold several tokens each; in the first, %s. The figures take the server's word. In English a count"
                    + " that is a third too high would show, and in other scripts it may not. bench checks it closely with the model's own --tokenizer."),
    HIDDEN_REASONING(
            "Reasoning was counted but not streamed",
            "That happened in %d of %d answers; in the first, %s. It counts towards the throughput. The time to first token includes the"
                    + " wait for any that came first. The time per token covers only what was streamed whole, and an answer whose reasoning may"
                    + " lie between its chunks has none. Have the server stream its reasoning."),
    UNSEEN_TOKENS(
            "The server counted tokens that were in no chunk",
            "That happened in %d of %d answers; in the first, %s. Special tokens and the marks around a tool call do this, and so does a wrong"
                    + " count. The throughput takes the server's word. They have a time per token only if the server counts in each chunk."),
    HELD_BACK(
            "Answers may have been held back",
            "In %d of %d answers the chunks came very fast after a long wait; in the first, %s. A very fast engine behind a queue does this."
                    + " So does a gateway that reads a whole answer before it sends any, and then only the latency and the throughput are the engine's."
                    + " Reach the engine directly."),
    BUNCHED_START(
            "The first chunk held many tokens",
            "That happened in %d of %d answers; in the first, %s. The time to first token includes the making of them all, and the time"
                    + " per token covers only those that came later. Have the server send each token as it is made."),
    LIMIT_IGNORED(
            "The server ignored the limit on an answer's length",
            "%d of %d answers were longer than was asked; in the first, %s. The figures are those of the longer answers. A server that"
                    + " reads only max_tokens, as Ollama does, gets that field from --backend openai or --extra-body."),
    SEVERAL_CHOICES(
            "Streams held several answers",
            "%d of %d requests got more than one choice.%s All their tokens count towards the throughput, but they have no time per token."
                    + " Leave n out of the request."),
    CACHE_UNKNOWN(
            "The cache may have been warm",
            "The engine does not report cached tokens, so the times to first token may be too good. Use an engine that does, with its prefix cache off."),
    SHORT_ANSWERS("Short answers", "%s. A larger model, or an engine that honours ignore_eos, gives full ones."),
    FAILED_REQUESTS("Failed requests", "%d of %d requests failed and are in no latency figure. %s"),
    OVERHEAD(
            "The client is a large part of this timing",
            "It adds %s ms with %s, over a tenth of the %s ms to the first token. Give it a core of its own."),
    PAUSES("The stopwatch paused", "%s Give the client a core of its own."),
    HELD_UP(
            "The client was held up",
            "For a while repro could not run, as when it is suspended or the machine is overloaded. In %.0f of %d answers, tokens that came"
                    + " meanwhile were timed up to %.0f ms late, and in %.0f the first token was among them. Give the client a core of its own, and run it again."),
    BUFFERED(
            "The stream was buffered",
            "%d of %d answers arrived in large bunches, a sign of buffering in a proxy or the server. Their times to first token and between tokens"
                    + " would be the buffer's, so they are left out; latency and throughput hold. Turn buffering off (nginx: proxy_buffering off), or reach the engine directly."),
    RESENT(
            "Requests were sent twice",
            "The server closed the connection of %d of %d requests without an answer, and each was sent once more. Their times count from the first send."
                    + " Look for a restart, or a short keep-alive time, in the server or its proxy."),
    RATE_LIMITED(
            "The server limited the rate",
            "It answered %d of %d requests with HTTP 429, so the run measures that limit and not the engine. Where the number at once is fixed,"
                    + " the next request waited for as long as Retry-After asked. Raise the limit or lower the load."),
    DROPPED_FIELDS(
            "The server refused a field",
            "The requests went without %s, so the workload may differ from the one that was asked for. Use an engine that accepts it."),
    GPU_NOT_SAMPLED("The GPU figures are missing or in doubt", "%s"),
    THROTTLED("The GPU was throttled", "It was slowed by %s. Check its cooling and power limit."),
    FOREIGN_PROCESS(
            "The GPU was shared", "%s used it too, and its figures include their work. Rerun on a card of your own."),
    MIXED_GPUS(
            "Unlike GPUs",
            "The runs used %s, so their pooled figures describe no one card. Pin a type, as in --sbatch=--gres=gpu:h100:1."),
    MIXED_ENGINES(
            "The engine changed during the run",
            "It was %s, so the figures describe no one server. Run it again from the start."),
    ONE_SERVER(
            "One server for all repeats",
            "They miss the variation between engine starts. Use --engine or --engine-cmd for fresh ones.");

    private final String title;
    private final String text;

    Warning(String title, String text) {
        this.title = title;
        this.text = text;
    }

    public Finding with(Object... values) {
        return new Finding(
                name().toLowerCase(Locale.ROOT).replace('_', '-'),
                Finding.Severity.WARNING,
                "Warning: " + Character.toLowerCase(title.charAt(0)) + title.substring(1),
                Fmt.of(text, values).strip());
    }
}
