package repro.format.reading;

import static repro.format.reading.LoadChecks.ESTIMATE_FACTOR;
import static repro.report.Finding.Severity.NOTE;
import static repro.report.Finding.Severity.SERIOUS;
import static repro.report.Finding.Severity.WARNING;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Lateness;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Finding;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Run;
import repro.result.Workload;
import repro.study.Warning;

/**
 * What can be wrong with a run, whichever tool made it. None of these is proof that a figure is false, so each is a
 * finding and not a mismatch, and each limit leaves room for the ordinary causes of a small difference.
 */
public final class RunFindings {
    /** A percentile needs about this many requests beyond it to be more than the maximum. */
    private static final int TAIL_REQUESTS = 5;

    /** The key of a run's count of requests that were still running when its tool stopped. They are not failures. */
    public static final String CANCELLED = "cancelled";

    private RunFindings() {}

    /** The requests that failed or were cancelled, which the column {@code failed} has always counted together. */
    static double unfinished(Run run) {
        return run.value(Run.FAILED) + Stats.sum(run.value(CANCELLED));
    }

    static List<Finding> of(Benchmark entry) {
        Run run = entry.run();
        if (run.value(Run.COMPLETED) == 0) {
            return failures(run).stream().toList();
        }
        // A load that counts conversations says nothing of how many requests are in flight or sent a second.
        Workload workload =
                entry.workload().setting(Workloads.CONVERSATIONS).isEmpty() ? entry.workload() : Workload.UNKNOWN;
        LoadChecks load = new LoadChecks(workload, run);
        return Stream.of(
                        failures(run),
                        shortAnswers(run),
                        notStreamed(run),
                        load.timesDoNotFit(),
                        load.overTheCap(),
                        load.underTheCap(),
                        latencyAgainstItsParts(run),
                        load.rateExceeded(),
                        load.rateNotReached(),
                        lateness(run),
                        tooFewRequests(run.value(Run.COMPLETED), entry.percentile()),
                        chunks(tokensPerChunk(run)))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> failures(Run run) {
        long failed = Math.round(unfinished(run));
        long sent = failed + Math.round(run.value(Run.COMPLETED));
        long empty = run.requests().stream()
                .filter(request -> request.status() == Request.Status.EMPTY)
                .count();
        // The tools count an empty answer as a success, so its reader says what that does to their figures.
        if (failed == empty || Double.isNaN(run.value(Run.COMPLETED))) {
            return Optional.empty();
        }
        String cancelled = run.value(CANCELLED) > 0
                ? Fmt.of(" Of those, %.0f were only still running when the tool stopped.", run.value(CANCELLED))
                : "";
        if (failed == sent) {
            return found(
                    "nothing-completed",
                    SERIOUS,
                    "Nothing completed",
                    "%d of %d requests failed.%s",
                    failed,
                    sent,
                    cancelled);
        }
        String bias = (cancelled
                        + " Requests that fail or are cut off tend to be the slow ones, so the rest look better.")
                .strip();
        return 2 * (failed - empty) >= sent
                ? found(
                        "mostly-failed",
                        SERIOUS,
                        "Mostly failed requests",
                        "%d of %d requests failed and are in no latency figure. %s",
                        failed - empty,
                        sent,
                        bias)
                : Optional.of(Warning.FAILED_REQUESTS.with(failed - empty, sent, bias));
    }

    private static Optional<Finding> shortAnswers(Run run) {
        return run.value(Run.CUT_SHORT) > 0
                ? Optional.of(Warning.SHORT_ANSWERS.with(Fmt.of(
                        "%.0f of %.0f answers have fewer tokens than were asked for",
                        run.value(Run.CUT_SHORT), run.value(Run.COMPLETED))))
                : Optional.empty();
    }

    /** A long prompt with a short answer also has its first token near its end, so the tokens must be too fast too. */
    private static boolean isUnstreamed(Run run) {
        double tokens = LoadChecks.tokens(run);
        double firstMs = typical(run, Metric.TTFT);
        // A median time per token of 0 is not kept, and a few failed streams can leave the mean well above it.
        double stepMs = JsonValues.known(
                run.value(Metric.TPOT),
                (typical(run, Metric.E2EL) - firstMs) / (tokens - 1),
                typical(run, Metric.TPOT));
        // A whole answer in under 2 ms is a matter of units, not of streaming.
        return tokens > 2
                && firstMs >= LoadChecks.LEAST_FIRST_MS
                && stepMs < 0.05
                && stepMs * (tokens - 1) < 0.02 * firstMs;
    }

    private static Optional<Finding> notStreamed(Run run) {
        return isUnstreamed(run)
                ? found(
                        "not-streamed",
                        SERIOUS,
                        "The run was not streamed",
                        "The first token equals the latency, at %s ms: each answer came in one piece. So its time to first token is the time of"
                                + " the whole answer, and it has no time per token. That does not affect its throughput.",
                        Fmt.number(typical(run, Metric.TTFT)))
                : Optional.empty();
    }

    private static Optional<Finding> latencyAgainstItsParts(Run run) {
        double latencyMs = run.value(Metric.E2EL.key("mean"));
        double[] estimatesMs = LoadChecks.estimatesMs(run);
        boolean apart = latencyMs > ESTIMATE_FACTOR * Stats.max(estimatesMs)
                || latencyMs < Stats.min(estimatesMs) / ESTIMATE_FACTOR;
        return apart && run.requests().isEmpty() && !isUnstreamed(run)
                ? found(
                        "latency-against-parts",
                        WARNING,
                        "Its latency is not the sum of its parts",
                        "The mean latency is %s ms, but the first token and %s more at its time per token make %s ms."
                                + " Answers of very unequal length can do that; otherwise one of these figures is off.",
                        Fmt.number(latencyMs),
                        Fmt.number(LoadChecks.tokens(run) - 1),
                        Fmt.number(estimatesMs[0]))
                : Optional.empty();
    }

    private static Optional<Finding> lateness(Run run) {
        return Lateness.fault(Stats.of(run.requests(), Request::lateMs)).map(RunFindings::fellBehind);
    }

    public static Finding fellBehind(String how) {
        return Finding.of(
                "client-fell-behind",
                WARNING,
                "Warning: the client fell behind",
                "Its client sent requests late, so the load was lighter than planned and the waiting is in no latency: %s.",
                how);
    }

    private static Optional<Finding> tooFewRequests(double completed, double percentile) {
        double needed = TAIL_REQUESTS / (1 - percentile / 100);
        return completed < Math.rint(needed) && percentile > 50
                ? found(
                        "too-few-requests",
                        NOTE,
                        "Too few requests for its percentiles",
                        "A p%s from %s is little more than their maximum. It would take about %.0f.",
                        Fmt.number(percentile),
                        Fmt.count(Math.round(completed), "request"),
                        needed)
                : Optional.empty();
    }

    private static double tokensPerChunk(Run run) {
        return run.requests().isEmpty()
                // A mean gap can also exceed the time per token because long answers weigh more in it.
                ? Stream.of("mean", "median")
                        .mapToDouble(of -> run.value(Metric.ITL.key(of)) / run.value(Metric.TPOT.key(of)))
                        .map(ratio -> ratio > ESTIMATE_FACTOR ? ratio : Double.NaN)
                        .reduce(Double.POSITIVE_INFINITY, Math::min)
                : Stats.median(Stats.of(
                        run.requests(),
                        request -> request.tokens().output() / request.times().chunksS().length));
    }

    public static Optional<Finding> chunks(double tokensPerChunk) {
        return tokensPerChunk > 1.1
                ? found(
                        "chunks-are-not-tokens",
                        NOTE,
                        "Chunks are not tokens here",
                        "A chunk carries about %.2f tokens, so a gap between chunks overstates the time per token by that factor.",
                        tokensPerChunk)
                : Optional.empty();
    }

    /** The median, or failing that the mean. */
    static double typical(Run run, Metric time) {
        return JsonValues.known(run.value(time), run.value(time.key("mean")));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static Optional<Finding> found(
            String id, Finding.Severity severity, String title, String format, Object... values) {
        return Optional.of(Finding.of(id, severity, title, format, values));
    }
}
