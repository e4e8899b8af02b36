package repro.check;

import static repro.analysis.Stats.known;

import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.audit.Digits;
import repro.audit.JsonValues;
import repro.base.Fmt;
import repro.result.Metric;
import repro.result.Run;
import repro.result.Workload;

/**
 * Holds a run's rates and times against the load that it names. The mean number of requests in flight is their rate times
 * their mean latency (Little's law). A claim may state only a few figures, so each limit uses the bound that those give.
 */
record LoadChecks(Workload workload, Run run) {
    /** A product of means is not the mean of the products, so an estimate from them may be this many times off. */
    static final double ESTIMATE_FACTOR = 1.5;

    /** A first token that is sooner than this, with further tokens at a tenth of it, is hardly a model's over HTTP. */
    static final double LEAST_FIRST_MS = 2;

    /** Below this share of what was asked for, a rate or a concurrency describes another load. */
    private static final double REACHED = 0.7;

    /** Below this share of the requests that must be in flight, an idle client is no longer the likely cause. */
    private static final double NEARLY_IDLE = 0.01;

    /** With fewer requests, the wait for the last answer is too much of the duration to judge a rate by. */
    private static final int ENOUGH_FOR_A_RATE = 10;

    /** A claim with no count is given the chance variation of a run as short as this. */
    private static final int SHORT_RUN = 30;

    /** A load that counts conversations says nothing of how many requests are in flight or sent a second. */
    static BiFunction<Workload, Run, Optional<Caveat>> of(Function<LoadChecks, Optional<Caveat>> check) {
        return (workload, run) -> run.value(Run.COMPLETED) == 0
                ? Optional.empty()
                : check.apply(new LoadChecks(workload.conversations() ? Workload.UNKNOWN : workload, run));
    }

    /** How far rounding may have moved the rate of requests. One that was typed as 0.02 may have been 0.015. */
    private static double slack(Run run) {
        Double stated = run.stated().get(Metric.REQUEST_THROUGHPUT.id());
        return stated == null || run.rounding() > 0 ? run.rounding() : Digits.half(stated);
    }

    /** The mean length of the answers that came, which may be under the length asked for. */
    static double tokens(Run run) {
        double requests = run.value(Metric.REQUEST_THROUGHPUT);
        return known(
                run.mean(Run.OUTPUT_TOKENS),
                requests > 10 * slack(run) ? run.value(Metric.OUTPUT_THROUGHPUT) / requests : Double.NaN);
    }

    /** The mean latency as first token plus time per token, by the mean of that time and by its median. */
    static double[] estimatesMs(Run run) {
        return Stream.of("mean", "median")
                .mapToDouble(statistic ->
                        run.value(Metric.TTFT.key("mean")) + (tokens(run) - 1) * run.value(Metric.TPOT.key(statistic)))
                .toArray();
    }

    private double meanMs() {
        return run.value(Metric.E2EL.key("mean"));
    }

    private double perSecond() {
        return known(run.value(Metric.REQUEST_THROUGHPUT), run.value(Metric.OUTPUT_THROUGHPUT) / tokens(run));
    }

    /** The mean latency with answers of this length, or less where a part of it is not stated. */
    private double partsMs(double tokens) {
        return Stats.sum(
                known(run.value(Metric.TTFT.key("mean")), run.value(Metric.TTFT)),
                (tokens - 1) * Stats.min(run.value(Metric.TPOT.key("mean")), run.value(Metric.TPOT)));
    }

    /** A mean of times is at least half of their median. */
    private double leastMs(double tokens) {
        return known(meanMs(), Stats.max(run.value(Metric.E2EL) / 2, partsMs(tokens) / ESTIMATE_FACTOR));
    }

    /** The most requests that its means can put in flight. */
    private double mostInFlight() {
        return (perSecond() + slack(run)) * known(meanMs(), Stats.max(estimatesMs(run)) * ESTIMATE_FACTOR) / 1e3;
    }

    Optional<Caveat> overTheCap() {
        // The length asked for is safe to divide a rate of tokens by: shorter answers only put more requests in flight.
        double tokens = Double.isNaN(perSecond()) ? known(tokens(run), workload.outputLen()) : tokens(run);
        double perSecond = known(perSecond(), run.value(Metric.OUTPUT_THROUGHPUT) / tokens);
        double least = (perSecond - slack(run)) * leastMs(tokens) / 1e3;
        double about = perSecond * known(meanMs(), Stats.max(run.value(Metric.E2EL), partsMs(tokens))) / 1e3;
        if (Double.isNaN(perSecond)) {
            // Whatever the length, at least half of an answer's tokens each take a time per token.
            about = run.value(Metric.OUTPUT_THROUGHPUT) * run.typical(Metric.TPOT) / 1e3;
            least = about / 2 / ESTIMATE_FACTOR;
        }
        return least > 1.1 * workload.maxConcurrency()
                ? Warning.OVER_THE_CAP.found(
                        "Its rate times its latency puts about %s requests in flight on average (Little's law), under a cap of %s."
                                + " The cap, the rate or the latency is not what it seems.",
                        Fmt.number(about), Fmt.number(workload.maxConcurrency()))
                : Optional.empty();
    }

    /** Whether the client sent each request as soon as it could and then stopped, and the figures cover all of them. */
    private boolean isClosedLoop() {
        boolean idles = !workload.setting(Workload.WINDOW).isEmpty() && Double.isInfinite(workload.maxConcurrency());
        return !workload.scheduled() && !idles && !(run.unfinished() > 0);
    }

    Optional<Caveat> underTheCap() {
        double cap = workload.maxConcurrency();
        return isClosedLoop()
                        && Double.isFinite(cap)
                        && mostInFlight() < REACHED * cap
                        && tooShort().isEmpty()
                ? Warning.UNDER_THE_CAP.found(
                        "Its rate times its latency puts about %s requests in flight on average (Little's law), not %s."
                                + " %s, so its throughput is that of a lighter load.",
                        Fmt.number(perSecond() * known(meanMs(), estimatesMs(run)[0]) / 1e3),
                        Fmt.number(cap),
                        workload.count() < 5 * cap
                                ? "It sent only " + Fmt.number(workload.count())
                                : "Its client was idle for part of the time")
                : Optional.empty();
    }

    /** Times that are far too short or too long for the throughput, as when they are in another unit. */
    Optional<Caveat> timesDoNotFit() {
        return tooShort().or(this::tooLong).or(this::tooFastForAModel);
    }

    private Optional<Caveat> tooShort() {
        double tokens = known(tokens(run), workload.outputLen());
        double latencyMs = known(
                meanMs(),
                Stats.max(estimatesMs(run)),
                run.value(Metric.E2EL),
                run.typical(Metric.TTFT) + (tokens - 1) * run.typical(Metric.TPOT));
        double inFlight =
                (known(perSecond(), run.value(Metric.OUTPUT_THROUGHPUT) / tokens) + slack(run)) * latencyMs / 1e3;
        // With no cap, a client's own limit on connections may be one, so only a single request is certain.
        double due = Double.isFinite(workload.maxConcurrency())
                ? Stats.min(workload.maxConcurrency(), workload.count(), run.value(Run.COMPLETED))
                : 1;
        return isClosedLoop() && latencyMs > 0 && inFlight < NEARLY_IDLE * due
                ? Warning.TIMES_DO_NOT_FIT.found(
                        "At its rate, with %s in flight, a request takes about %s ms, but its times make %s ms. Check the units:"
                                + " seconds may stand under keys for milliseconds. Otherwise its client was idle nearly all the time.",
                        Fmt.number(due), Fmt.number(latencyMs * due / inFlight), Fmt.number(latencyMs))
                : Optional.empty();
    }

    private Optional<Caveat> tooLong() {
        double durationS = run.value(Run.DURATION);
        // A tool that cuts a warm-up from the duration may keep the whole of a request that began in it.
        return workload.coversWholeRun() && durationS > 0 && leastMs(tokens(run)) > 2e3 * (durationS + run.rounding())
                ? Warning.TIMES_DO_NOT_FIT.found(
                        "By its times a request takes about %s s, but the whole run took %s s. Check the units.",
                        Fmt.number(known(meanMs(), run.value(Metric.E2EL), partsMs(tokens(run))) / 1e3),
                        Fmt.number(durationS))
                : Optional.empty();
    }

    /** At a set rate a server may be idle for any share of the time, so only the size of the times can show their unit. */
    private Optional<Caveat> tooFastForAModel() {
        double firstMs = run.typical(Metric.TTFT);
        double stepMs = run.typical(Metric.TPOT);
        return firstMs > 0 && firstMs < LEAST_FIRST_MS && stepMs > 0 && stepMs < LEAST_FIRST_MS / 10
                ? Warning.TIMES_TOO_SHORT.found(
                        "The first token takes %s ms and each further one %s ms. Either these are seconds, or the server was a simulator.",
                        Fmt.number(firstMs), Fmt.number(stepMs))
                : Optional.empty();
    }

    private double completed() {
        return known(run.value(Run.COMPLETED), workload.count(), SHORT_RUN);
    }

    /** Requests cannot complete faster than they arrive, but random arrivals may by chance come early. */
    Optional<Caveat> rateExceeded() {
        double offered = workload.requestRate();
        double reached = known(perSecond(), run.value(Metric.OUTPUT_THROUGHPUT) / workload.outputLen());
        // The gaps add up to a gamma variable. This is Wilson and Hilferty's value for its lowest 1 in 30,000.
        double gaps = completed() - 1;
        double shape = gaps * Stats.min(1, JsonValues.number(workload.setting("burstiness")));
        double earliest = gaps / completed() * Math.pow(1 - 1 / (9 * shape) - 4 / (3 * Math.sqrt(shape)), 3);
        return offered > 0 && (offered + run.rounding()) < Math.min(0.8, earliest) * (reached - slack(run))
                ? Warning.RATE_EXCEEDED.found(
                        "It names a rate of %s a second, but completed %s a second, which is too many for chance."
                                + " Requests cannot complete faster than they are sent, so its figures are not those of that rate.",
                        requests(offered), rate(reached))
                : Optional.empty();
    }

    Optional<Caveat> rateNotReached() {
        double offered = workload.requestRate();
        double completed = completed();
        double sent = Stats.sum(completed, run.value(Run.FAILED));
        double reached = perSecond();
        // Poisson arrivals may by chance take three standard deviations longer than their mean.
        boolean beyondChance = completed / reached > (sent + 3 * Math.sqrt(sent)) / offered;
        if (!Double.isFinite(offered)
                || completed < ENOUGH_FOR_A_RATE
                || !beyondChance
                || (reached + slack(run)) * sent / completed >= REACHED * offered) {
            return Optional.empty();
        }
        double cap = workload.maxConcurrency();
        return Warning.RATE_NOT_REACHED.found(
                reached * known(meanMs(), estimatesMs(run)[0]) / 1e3 > REACHED * cap
                        ? "It asked for %s a second but, capped at %3$s at once, reached %2$s. It measures the cap, and the wait behind the cap is in no latency."
                        : "It asked for %s a second and reached %s. Either the server fell behind, or the run was short beside its answers; it does not show that the server sustains that rate.",
                requests(offered),
                rate(reached),
                Fmt.number(cap));
    }

    private static String requests(double number) {
        return Fmt.number(number) + (number == 1 ? " request" : " requests");
    }

    private static String rate(double perSecond) {
        return perSecond < 0.1 || perSecond >= 10 ? Fmt.number(perSecond) : Fmt.of("%.2f", perSecond);
    }
}
