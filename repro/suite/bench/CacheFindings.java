package repro.suite.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Finding;
import repro.report.Finding.Severity;
import repro.result.Run;

/** Says whether the prefix cache served prompts that the workload did not mean it to. */
final class CacheFindings {
    /** Random prompts meet by chance in a few percent of cases, as they do in vLLM's own runs. */
    private static final double NOTICED_SHARE = 0.05;

    /** The number in front of a file's prompt, which the prompts of one run share, is at most this many tokens. */
    private static final int MARK_TOKENS = 8;

    private static final String REMEDY =
            " Restart the server or turn its prefix cache off; another --seed also gives new random prompts.";

    private CacheFindings() {}

    static List<Finding> of(BenchRecord record) {
        List<Finding> findings = new ArrayList<>();
        List<BenchRun> runs = record.runs();
        BenchRun worst = runs.stream()
                .max(Comparator.comparingDouble(CacheFindings::unplannedShare))
                .orElseThrow();
        String dataset = worst.point().dataset();
        double share = unplannedShare(worst);
        boolean reported = runs.stream()
                .flatMap(run -> run.requests().stream())
                .anyMatch(request -> !Double.isNaN(request.cachedTokens()));
        double most = Stats.max(Stats.of(runs, CacheFindings::cachedShare));
        if (most > 0 && dataset.equals("timed_trace")) {
            findings.add(Finding.of(
                    "The trace's shared prefixes",
                    "%s%s of a run's prompt tokens came from the prefix cache, as a trace with shared prefixes means them to.",
                    runs.size() > 1 ? "Up to " : "",
                    Fmt.percent(most)));
        } else if (share > NOTICED_SHARE) {
            findings.add(Finding.of(
                    "cache-hits",
                    Severity.WARNING,
                    "Prompts came from the prefix cache",
                    "In %s, %s of the prompt tokens were cached%s. The times to first token are too good for new prompts.%s",
                    worst.unit(),
                    Fmt.percent(cachedShare(worst)),
                    share < cachedShare(worst)
                            ? ". At least " + Fmt.percent(share) + " lay beyond any beginning that all prompts share"
                            : "",
                    record.freshEngines()
                            ? " The engine was fresh, so the workload's own prompts begin alike."
                            : REMEDY));
        } else if (!reported && !record.freshEngines()) {
            findings.add(Finding.of(
                    "cache-unknown",
                    Severity.NOTE,
                    "The server does not report cached tokens",
                    "Each run here sent prompts of its own. But if an earlier command sent this workload to the same server, its prefix cache may have served them.%s",
                    REMEDY));
        }
        runs.stream()
                .filter(run -> run.node().get("repeated_prompts").number()
                        > NOTICED_SHARE * run.node().get("offered").number())
                .findFirst()
                .ifPresent(run -> findings.add(Finding.of(
                        "repeated-prompts",
                        Severity.WARNING,
                        "Prompts were sent more than once",
                        "%d of a run's %d prompts repeat an earlier one, and a prefix cache can serve those. Give a larger dataset, or --no-oversample.",
                        run.node().get("repeated_prompts").integer(),
                        run.node().get("offered").integer())));
        return findings;
    }

    private static double cachedShare(BenchRun run) {
        return run.total(BenchRequest::cachedTokens) / run.figures().value(Run.INPUT_TOKENS);
    }

    /** The share of the prompt tokens that were cached, apart from the prefix and whatever the server put around them. */
    private static double unplannedShare(BenchRun run) {
        int shared = run.point().dataset().equals("random") ? PreparedRequests.prefixTokens(run.point()) : MARK_TOKENS;
        // As in vLLM, --num-warmups sends the first prompt.
        int first = run.point().numWarmups() > 0 ? 1 : 0;
        double unplanned = run.total(request -> request.index() < first
                ? 0
                : Math.max(
                        0,
                        request.cachedTokens()
                                - shared
                                - Math.max(0, request.request().tokens().input() - request.promptTokens())));
        return unplanned > 0 ? unplanned / run.figures().value(Run.INPUT_TOKENS) : 0;
    }
}
