package repro.check;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;

/** Whether the answers came whole and token by token, as the figures take them to have. */
public final class TokenChecks {
    private TokenChecks() {}

    static Optional<Caveat> shortAnswers(Workload workload, Run run) {
        return run.value(Run.CUT_SHORT) > 0
                ? Optional.of(tooShort(Fmt.of(
                        "%.0f of %.0f answers ended before the length that was asked for, which flatters the latency and the goodput",
                        run.value(Run.CUT_SHORT), run.value(Run.COMPLETED))))
                : Optional.empty();
    }

    /** A long prompt with a short answer also has its first token near its end, so the tokens must be too fast too. */
    private static boolean isUnstreamed(Run run) {
        double tokens = LoadChecks.tokens(run);
        double firstMs = run.typical(Metric.TTFT);
        // A median time per token of 0 is not kept, and a few failed streams can leave the mean well above it.
        double stepMs = Stats.known(
                run.value(Metric.TPOT), (run.typical(Metric.E2EL) - firstMs) / (tokens - 1), run.typical(Metric.TPOT));
        // A whole answer in under 2 ms is a matter of units, not of streaming.
        return tokens > 2
                && firstMs >= LoadChecks.LEAST_FIRST_MS
                && stepMs < 0.05
                && stepMs * (tokens - 1) < 0.02 * firstMs;
    }

    static Optional<Caveat> notStreamed(Workload workload, Run run) {
        return isUnstreamed(run)
                ? Warning.NOT_STREAMED.found(
                        "The first token equals the latency, at %s ms: each answer came in one piece. So its time to first token is the time of"
                                + " the whole answer, and it has no time per token. That does not affect its throughput.",
                        Fmt.number(run.typical(Metric.TTFT)))
                : Optional.empty();
    }

    static Optional<Caveat> latencyAgainstItsParts(Workload workload, Run run) {
        double latencyMs = run.value(Metric.E2EL.key("mean"));
        double[] estimatesMs = LoadChecks.estimatesMs(run);
        boolean apart = latencyMs > LoadChecks.ESTIMATE_FACTOR * Stats.max(estimatesMs)
                || latencyMs < Stats.min(estimatesMs) / LoadChecks.ESTIMATE_FACTOR;
        return apart && run.requests().isEmpty() && !isUnstreamed(run)
                ? Warning.LATENCY_AGAINST_PARTS.found(
                        "The mean latency is %s ms, but the first token and %s more at its time per token make %s ms."
                                + " Answers of very unequal length can do that; otherwise one of these figures is off.",
                        Fmt.number(latencyMs), Fmt.number(LoadChecks.tokens(run) - 1), Fmt.number(estimatesMs[0]))
                : Optional.empty();
    }

    private static double tokensPerChunk(Run run) {
        return run.requests().isEmpty()
                // A mean gap can also exceed the time per token because long answers weigh more in it.
                ? Stream.of("mean", "median")
                        .mapToDouble(of -> run.value(Metric.ITL.key(of)) / run.value(Metric.TPOT.key(of)))
                        .map(ratio -> ratio > LoadChecks.ESTIMATE_FACTOR ? ratio : Double.NaN)
                        .reduce(Double.POSITIVE_INFINITY, Math::min)
                : Stats.median(Stats.of(
                        run.completed(),
                        request -> request.tokens().output() / request.times().chunksS().length));
    }

    public static Optional<Caveat> chunks(double tokensPerChunk) {
        return tokensPerChunk > 1.1
                ? Warning.CHUNKS_ARE_NOT_TOKENS.found(
                        "A chunk carries about %.2f tokens, so a gap between chunks overstates the time per token by that factor.",
                        tokensPerChunk)
                : Optional.empty();
    }

    static Optional<Caveat> chunks(Workload workload, Run run) {
        return chunks(tokensPerChunk(run));
    }

    static Optional<Caveat> chunkTiming(Result result) {
        List<Request.Tokens> answers = result.runs()
                .flatMap(run -> run.completed().stream())
                .map(Request::tokens)
                .filter(tokens -> tokens.timed() >= 0)
                .toList();
        double timed = Stats.sum(Stats.of(answers, Request.Tokens::timed));
        double tokens = Stats.sum(Stats.of(answers, Request.Tokens::output));
        return timed < 0.9 * tokens ? Optional.of(timedByChunk((long) timed, (long) tokens)) : Optional.empty();
    }

    /** A suite whose formula counts to a certain token says this of any answer that was timed by chunk. */
    public static Caveat timedByChunk(long chunks, long tokens) {
        return Warning.CHUNK_TIMING.of(
                "The engine does not say how many tokens each chunk holds, so no single token was timed: %d chunks carried %d tokens."
                        + " vLLM, SGLang and llama-server do say.",
                chunks, tokens);
    }

    /** {@code which} says how many answers are short, and of what. */
    public static Caveat tooShort(String which) {
        return Warning.SHORT_ANSWERS.of(
                "%s. A larger model, or an engine that honours ignore_eos, gives full ones.", which);
    }
}
