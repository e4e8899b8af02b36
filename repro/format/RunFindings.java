package repro.format;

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
final class RunFindings {
    /** A percentile needs about this many requests beyond it to be more than the maximum. */
    private static final int TAIL_REQUESTS = 5;

    /** Below this share of what was asked for, a rate or a concurrency describes another load. */
    private static final double REACHED = 0.7;

    /** A product of means is not the mean of the products, so an estimate from them may be this many times off. */
    private static final double ESTIMATE_FACTOR = 1.5;

    /** With fewer requests, the wait for the last answer is too much of the duration to judge a rate by. */
    private static final int ENOUGH_FOR_A_RATE = 10;

    /** The key of a run's count of requests that were still running when its tool stopped. They are not failures. */
    static final String CANCELLED = "cancelled";

    private RunFindings() {}

    /** The requests that failed or were cancelled, which the column {@code failed} has always counted together. */
    static double unfinished(Run run) {
        return run.value(Run.FAILED) + Stats.sum(run.value(CANCELLED));
    }

    static List<Finding> of(Entry entry) {
        Run run = entry.run();
        if (run.value(Run.COMPLETED) == 0) {
            return failures(run).stream().toList();
        }
        // A load that counts conversations says nothing of how many requests are in flight or sent a second.
        Workload workload =
                entry.workload().setting(Workloads.CONVERSATIONS).isEmpty() ? entry.workload() : Workload.UNKNOWN;
        return Stream.of(
                        failures(run),
                        shortAnswers(run),
                        notStreamed(run),
                        littlesLaw(workload, run),
                        latencyAgainstItsParts(run),
                        rateNotReached(workload, run),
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
        double tokens = Workloads.mean(run, Run.OUTPUT_TOKENS);
        double firstMs = typical(run, Metric.TTFT);
        // A median time per token of 0 is not kept, and a few failed streams can leave the mean well above it.
        double stepMs = JsonValues.known(
                run.value(Metric.TPOT),
                (typical(run, Metric.E2EL) - firstMs) / (tokens - 1),
                typical(run, Metric.TPOT));
        return tokens > 2 && stepMs < 0.05 && stepMs * (tokens - 1) < 0.02 * firstMs;
    }

    private static Optional<Finding> notStreamed(Run run) {
        return isUnstreamed(run)
                ? found(
                        "not-streamed",
                        SERIOUS,
                        "The run was not streamed",
                        "The first token equals the latency, at %s ms: each answer came in one piece. So its time to first token is the time of"
                                + " the whole answer, and it has no time per token. Its throughput stands.",
                        Fmt.number(typical(run, Metric.TTFT)))
                : Optional.empty();
    }

    /** The mean number of requests in flight is the sum of their latencies over the duration. */
    private static Optional<Finding> littlesLaw(Workload workload, Run run) {
        double cap = workload.maxConcurrency();
        double exactMs = run.value(Metric.E2EL.key("mean"));
        double lowMs = JsonValues.known(exactMs, Stats.min(estimatesMs(run)) / ESTIMATE_FACTOR);
        double highMs = JsonValues.known(exactMs, Stats.max(estimatesMs(run)) * ESTIMATE_FACTOR);
        double perMs = run.value(Metric.REQUEST_THROUGHPUT) / 1e3;
        String inFlight = Fmt.number(perMs * JsonValues.known(exactMs, estimatesMs(run)[0]));
        if ((perMs - run.rounding() / 1e3) * lowMs > 1.1 * cap) {
            return found(
                    "over-the-cap",
                    SERIOUS,
                    "More requests in flight than the cap allows",
                    "Its rate times its latency puts about %s requests in flight on average (Little's law), under a cap of %s."
                            + " The cap, the rate or the latency is not what it seems.",
                    inFlight,
                    Fmt.number(cap));
        }
        boolean closedLoop = Double.isFinite(cap) && Double.isInfinite(workload.requestRate());
        return closedLoop && !(unfinished(run) > 0) && (perMs + run.rounding() / 1e3) * highMs < REACHED * cap
                ? found(
                        "under-the-cap",
                        WARNING,
                        "The concurrency asked for was not reached",
                        "Its rate times its latency puts about %s requests in flight on average (Little's law), not %s."
                                + " %s, so its throughput is that of a lighter load.",
                        inFlight,
                        Fmt.number(cap),
                        workload.count() < 5 * cap
                                ? "It sent only " + Fmt.number(workload.count())
                                : "Its client was idle for part of the time")
                : Optional.empty();
    }

    private static Optional<Finding> latencyAgainstItsParts(Run run) {
        double latencyMs = run.value(Metric.E2EL.key("mean"));
        double[] estimatesMs = estimatesMs(run);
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
                        Fmt.number(Workloads.mean(run, Run.OUTPUT_TOKENS) - 1),
                        Fmt.number(estimatesMs[0]))
                : Optional.empty();
    }

    /** The mean latency as first token plus time per token, by the mean of that time and by its median. */
    private static double[] estimatesMs(Run run) {
        double steps = Workloads.mean(run, Run.OUTPUT_TOKENS) - 1;
        return Stream.of("mean", "median")
                .mapToDouble(
                        statistic -> run.value(Metric.TTFT.key("mean")) + steps * run.value(Metric.TPOT.key(statistic)))
                .toArray();
    }

    private static Optional<Finding> rateNotReached(Workload workload, Run run) {
        double offered = workload.requestRate();
        double completed = run.value(Run.COMPLETED);
        double sent = Stats.sum(completed, run.value(Run.FAILED));
        double reached = run.value(Metric.REQUEST_THROUGHPUT);
        // Poisson arrivals may by chance take three standard deviations longer than their mean.
        boolean beyondChance = completed / reached > (sent + 3 * Math.sqrt(sent)) / offered;
        if (!Double.isFinite(offered)
                || completed < ENOUGH_FOR_A_RATE
                || !beyondChance
                || reached * sent / completed >= REACHED * offered) {
            return Optional.empty();
        }
        double cap = workload.maxConcurrency();
        double latencyMs = JsonValues.known(run.value(Metric.E2EL.key("mean")), estimatesMs(run)[0]);
        return found(
                "rate-not-reached",
                WARNING,
                "The rate asked for was not reached",
                reached * latencyMs / 1e3 > REACHED * cap
                        ? "It asked for %s a second but, capped at %3$s at once, reached %2$s. It measures the cap, and the wait behind the cap is in no latency."
                        : "It asked for %s a second and reached %s. Either the server fell behind, or the run was short beside its answers; it does not show that the server sustains that rate.",
                Fmt.number(offered) + (offered == 1 ? " request" : " requests"),
                reached < 0.1 || reached >= 10 ? Fmt.number(reached) : Fmt.of("%.2f", reached),
                Fmt.number(cap));
    }

    private static Optional<Finding> lateness(Run run) {
        return Lateness.fault(Stats.of(run.requests(), Request::lateMs)).map(RunFindings::fellBehind);
    }

    static Finding fellBehind(String how) {
        return Finding.of(
                "client-fell-behind",
                WARNING,
                "Warning: the client fell behind",
                "The load was lighter than planned, and the waiting is in no latency: %s.",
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

    static Optional<Finding> chunks(double tokensPerChunk) {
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
    private static Optional<Finding> found(
            String id, Finding.Severity severity, String title, String format, Object... values) {
        return Optional.of(Finding.of(id, severity, title, format, values));
    }
}
