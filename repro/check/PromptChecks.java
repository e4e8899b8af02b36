package repro.check;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import repro.analysis.Stats;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;

/** Whether the server read the prompts that were sent: all of each, and not from its cache. */
public final class PromptChecks {
    /** Another tokenizer rarely counts less than this share of our count, or we of its. */
    public static final double TOKENIZERS_AGREE = 0.6;
    /** The same tokenizer may differ by the marks around a prompt. */
    private static final double SAME = 0.97;
    /** Random prompts meet by chance in a few percent of cases, as they do in vLLM's own runs. */
    private static final double NOTICED_SHARE = 0.05;
    /** The number in front of a file's prompt, which the prompts of one run share, is at most this many tokens. */
    private static final int MARK_TOKENS = 8;

    private static final String REMEDY =
            " Restart the server or turn its prefix cache off; another --seed also gives new random prompts.";

    private PromptChecks() {}

    /** Whether the prefix cache served prompts that the workload did not mean it to. It is told of the worst run. */
    public static Optional<Caveat> cache(Result result) {
        record Use(String dataset, Run run, double cached, double unplanned) {}
        // A suite has prompts of its own and no dataset, and says itself what the cache means for it.
        List<Use> uses = result.points().stream()
                .filter(point -> !point.workload().setting(Workload.DATASET).isEmpty()
                        && !point.workload().speech())
                .flatMap(point -> point.runs().stream()
                        .map(run -> new Use(
                                point.workload().setting(Workload.DATASET),
                                run,
                                run.tokens(Request.Tokens::cached) / run.value(Run.INPUT_TOKENS),
                                unplannedShare(point.workload(), run))))
                .toList();
        if (uses.isEmpty()) {
            return Optional.empty();
        }
        Use worst = Collections.max(uses, Comparator.comparingDouble(Use::unplanned));
        boolean running = result.notes().stream().anyMatch(notes -> !notes.freshEngines());
        double most = Stats.max(Stats.of(uses, Use::cached));
        if (most > 0 && worst.dataset().endsWith("_trace")) {
            return Warning.SHARED_PREFIXES.found(
                    "%s%s of a run's prompt tokens came from the prefix cache, as a trace with shared prefixes means them to.",
                    uses.size() > 1 ? "Up to " : "", Fmt.percent(most));
        }
        if (worst.unplanned() > NOTICED_SHARE) {
            return Warning.CACHE_HITS.found(
                    "In %s, %s of the prompt tokens were cached%s. The times to first token are too good for new prompts.%s",
                    worst.run().name(),
                    Fmt.percent(worst.cached()),
                    worst.unplanned() < worst.cached()
                            ? ". At least " + Fmt.percent(worst.unplanned())
                                    + " lay beyond any beginning that all prompts share"
                            : "",
                    running ? REMEDY : " The engine was fresh, so the workload's own prompts begin alike.");
        }
        boolean reported = result.runs()
                .flatMap(run -> run.requests().stream())
                .anyMatch(request -> request.tokens().cached() >= 0);
        return running && !reported
                ? Optional.of(Warning.CACHE_UNKNOWN
                        .of(
                                "Each run here sent prompts of its own. But if an earlier command sent this workload to the same server, its prefix cache may have served them.%s",
                                REMEDY)
                        .as(Severity.NOTE)
                        .titled("The server does not report cached tokens"))
                : Optional.empty();
    }

    /** The share of the prompt tokens that were cached, apart from the prefix and whatever the server put around them. */
    private static double unplannedShare(Workload workload, Run run) {
        double shared = workload.setting(Workload.DATASET).equals("random")
                ? Stats.sum(
                        JsonValues.number(workload.setting("random-prefix-len").strip()))
                : MARK_TOKENS;
        double unplanned = Stats.sum(run.requests().stream()
                // As in vLLM, --num-warmups sends the first prompt.
                .skip(JsonValues.number(workload.setting("num-warmups").strip()) > 0 ? 1 : 0)
                // A later turn is meant to find the earlier ones there.
                .filter(request -> request.ok() && request.turn() == 1)
                .map(Request::tokens)
                .mapToDouble(tokens ->
                        Math.max(0, tokens.cached() - shared - Math.max(0, tokens.input() - tokens.sent())))
                .toArray());
        return unplanned > 0
                ? unplanned
                        / Stats.sum(Stats.of(
                                run.completed(),
                                request ->
                                        request.turn() == 1 ? request.tokens().input() : 0))
                : 0;
    }

    static Optional<Caveat> repeated(Workload workload, Run run) {
        double repeated = run.value(Run.REPEATED_PROMPTS);
        return repeated > NOTICED_SHARE * workload.count()
                ? Warning.REPEATED_PROMPTS.found(
                        "%.0f of a run's %.0f prompts repeat an earlier one, and a prefix cache can serve those. Give a larger dataset, or --no-oversample.",
                        repeated, workload.count())
                : Optional.empty();
    }

    /** Another tokenizer gives each prompt a count of its own. A cut gives all the long ones the same, and none more. */
    public static Optional<Caveat> cut(Workload workload, Run run) {
        List<Request.Tokens> all = run.completed().stream()
                .map(Request::tokens)
                .filter(tokens -> tokens.sent() >= 0)
                .toList();
        List<Request.Tokens> shorter = all.stream()
                .filter(tokens -> tokens.input() < SAME * tokens.sent() - 2)
                .toList();
        double kept = Stats.max(Stats.of(all, Request.Tokens::input));
        double sent = Stats.mean(Stats.of(shorter, Request.Tokens::sent));
        boolean several = shorter.size() >= 3 && run.value(Run.REPEATED_PROMPTS) == 0;
        boolean far = kept < TOKENIZERS_AGREE * sent;
        boolean alike = Stats.min(Stats.of(shorter, Request.Tokens::input)) >= (far ? SAME : 1) * kept;
        if (alike && (several || far)) {
            return Warning.PROMPTS_CUT.found(
                    "By its own count, it cut the prompts to %.0f tokens: %d of %d, which had %.0f on average. The times are those of the"
                            + " shorter prompts. Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH).",
                    kept, shorter.size(), all.size(), sent);
        }
        double ours = run.tokens(Request.Tokens::sent);
        double theirs = run.tokens(Request.Tokens::input);
        return theirs < TOKENIZERS_AGREE * ours && run.value(Run.STAND_IN_TOKENIZER) != 1
                ? Warning.PROMPTS_CUT.found(
                        "It counted %.0f prompt tokens where we counted %.0f. Either it cuts long prompts, or its tokenizer is another one.",
                        theirs, ours)
                : Optional.empty();
    }
}
