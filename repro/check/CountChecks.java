package repro.check;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import repro.analysis.Stats;
import repro.audit.Digits;
import repro.base.Fmt;
import repro.base.Secrets;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;

/** How many requests there were and how many failed, and whether the counts and totals add up. */
public final class CountChecks {
    /** A percentile needs about this many requests beyond it to be more than the maximum. */
    private static final int TAIL_REQUESTS = 5;
    /** How far apart a typed rate and its totals may be, beyond their last digits: "about 5000" may be 4600. */
    private static final double TYPED_FACTOR = 1.25;

    private CountChecks() {}

    /** Where several runs have failures, each is followed by the count over all runs. */
    static List<Caveat> failures(Result result) {
        List<Caveat> found = Check.ofEachRun((_, run) -> failures(run)).on(result);
        double failed = Stats.sum(result.runs().mapToDouble(Run::unfinished).toArray());
        double completed = Stats.sum(
                result.runs().mapToDouble(run -> run.value(Run.COMPLETED)).toArray());
        return found.size() < 2
                ? found
                : found.stream()
                        .map(one -> one.followedBy(
                                Fmt.of("Over all runs, %.0f of %.0f did not complete.", failed, failed + completed)))
                        .toList();
    }

    private static Optional<Caveat> failures(Run run) {
        long failed = Math.round(run.unfinished());
        long sent = failed + Math.round(run.value(Run.COMPLETED));
        if (failed == 0 || Double.isNaN(run.value(Run.COMPLETED))) {
            return Optional.empty();
        }
        String how = (run.value(Run.CANCELLED) > 0
                        ? Fmt.of(
                                " Of those, %.0f were only still running when the tool stopped.",
                                run.value(Run.CANCELLED))
                        : "")
                + causes(run);
        if (failed == sent) {
            return Warning.NOTHING_COMPLETED.found("%d of %d requests failed.%s", failed, sent, how);
        }
        String text = Fmt.of(
                "%d of %d requests failed and are in no latency figure.%s Requests that fail or are cut off tend to be the slow ones, so the rest look better.",
                failed, sent, how);
        return 2 * failed >= sent ? Warning.MOSTLY_FAILED.found("%s", text) : Warning.FAILED_REQUESTS.found("%s", text);
    }

    private static String causes(Run run) {
        List<Request> failed =
                run.requests().stream().filter(request -> !request.ok()).toList();
        Map<Request.Status, Long> counts =
                failed.stream().collect(groupingBy(Request::status, TreeMap::new, counting()));
        String byCause = counts.keySet().stream().allMatch(Request.Status.FAILED::equals)
                ? ""
                : counts.entrySet().stream()
                        .map(cause -> cause.getValue() + " " + cause.getKey())
                        .collect(joining(", ", " By cause: ", "."));
        return byCause
                + failed.stream()
                        .map(request -> Fmt.line(request.error()))
                        .filter(error -> !error.isEmpty())
                        .findFirst()
                        .map(error -> Fmt.of(
                                " The first error was \"%s\"%s.",
                                Secrets.hide(error),
                                error.contains("time limit") ? ": the engine could not keep up" : ""))
                        .orElse("");
    }

    /** The count to be sent is a setting and not a measurement, so an excess is no mismatch. */
    static Optional<Caveat> counts(Workload workload, Run run) {
        double completed = run.value(Run.COMPLETED);
        if (run.value(Run.CUT_SHORT) > completed) {
            return Optional.of(impossible(Fmt.of(
                    "It counts %s answers as cut short, of %s that completed.",
                    Fmt.number(run.value(Run.CUT_SHORT)), Fmt.number(completed))));
        }
        return accounted(workload, completed, run.value(Run.FAILED));
    }

    /** Holds these two counts against the count to be sent. {@code failed} is NaN if it is not known. */
    public static Optional<Caveat> accounted(Workload workload, double completed, double failed) {
        // A suite's count is that of its rows, and no setting.
        double toSend =
                workload.coversWholeRun() && workload.setting(Workload.SCALE).isEmpty() ? workload.count() : Double.NaN;
        double accounted = Stats.sum(completed, failed);
        if (accounted > toSend) {
            return Optional.of(impossible(Fmt.of(
                    "It was to send %s requests, but counts %s as completed%s.",
                    Fmt.number(toSend),
                    Double.isNaN(completed) ? "none" : Fmt.number(completed),
                    failed > 0 ? " and " + Fmt.number(failed) + " as failed" : "")));
        }
        return completed + failed < toSend
                ? Warning.UNACCOUNTED_REQUESTS.found(
                        "It was to send %s, and counts %s as completed or failed. A dataset with too few prompts can do that.",
                        Fmt.number(toSend), Fmt.number(accounted))
                : Optional.empty();
    }

    /** For figures that may have been rounded in unknown ways. Where a tool's own formula is known, this is a mismatch. */
    static Optional<Caveat> ratesAgainstTotals(Workload workload, Run run) {
        double durationS = run.stated().getOrDefault(Run.DURATION, Double.NaN);
        for (Map.Entry<Metric, String> pair : List.of(
                Map.entry(Metric.OUTPUT_THROUGHPUT, Run.OUTPUT_TOKENS),
                Map.entry(Metric.REQUEST_THROUGHPUT, Run.COMPLETED))) {
            double rate = run.stated().getOrDefault(pair.getKey().id(), Double.NaN);
            double total = run.value(pair.getValue());
            if (workload.coversWholeRun()
                    && Double.isFinite(rate + total)
                    && durationS > 0
                    && apart(rate, durationS, total)) {
                return Warning.RATE_AGAINST_TOTALS.found(
                        "Its %s is %s, but its %s of %s in %s s makes %s a second. Rounding cannot explain that.",
                        pair.getKey().id(),
                        Fmt.number(rate),
                        pair.getValue(),
                        Fmt.number(total),
                        Fmt.number(durationS),
                        Fmt.number(total / durationS));
            }
        }
        return Optional.empty();
    }

    static Optional<Caveat> tooFewRequests(Workload workload, Run run) {
        double completed = run.value(Run.COMPLETED);

        double percentile = Stats.known(
                run.value(Run.HIGHEST_PERCENTILE),
                Stats.max(Stats.of(
                        run.stated().keySet(),
                        key -> Metric.percentile(key) < 100 ? Metric.percentile(key) : Double.NaN)));
        return completed > 0 && percentile > 50 && completed < samplesNeeded(percentile)
                ? Warning.TOO_FEW_REQUESTS.found(
                        "A p%s from %s is little more than their maximum. It would take about %.0f.",
                        Fmt.number(percentile), Fmt.count(Math.round(completed), "request"), samplesNeeded(percentile))
                : Optional.empty();
    }

    /** 50 for p90 and 500 for p99. The median and the extremes need no more than one. */
    public static double samplesNeeded(double percentile) {
        double tail = Math.min(percentile, 100 - percentile);
        return tail > 0 && tail < 50 ? Math.rint(100 * TAIL_REQUESTS / tail) : 1;
    }

    private static Caveat impossible(String how) {
        return Warning.IMPOSSIBLE_COUNTS.of("%s One of these counts is wrong, or they are not of the same run.", how);
    }

    private static boolean apart(double rate, double durationS, double total) {
        return (rate - Digits.half(rate)) * (durationS - Digits.half(durationS)) > TYPED_FACTOR * total
                || (rate + Digits.half(rate)) * (durationS + Digits.half(durationS)) < total / TYPED_FACTOR;
    }
}
