package repro.format.reading;

import static repro.report.Finding.Severity.SERIOUS;
import static repro.report.Finding.Severity.WARNING;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Finding;
import repro.result.Metric;
import repro.result.Run;
import repro.result.Workload;

/** Counts and totals that do not add up, where no formula of a tool proves which of them is false. */
public final class TotalsFindings {
    /** How far apart a typed rate and its totals may be, beyond their last digits: "about 5000" may be 4600. */
    private static final double TYPED_FACTOR = 1.25;

    private TotalsFindings() {}

    /**
     * The count to be sent is a setting and not a measurement, so an excess is no mismatch.
     *
     * @param failed NaN if it is not stated
     */
    public static List<Finding> counts(Workload workload, double completed, double failed) {
        // In conversations of several turns, the count to be sent is that of the conversations.
        double toSend = workload.setting(Workloads.CONVERSATIONS).isEmpty() ? workload.count() : Double.NaN;
        double accounted = Stats.sum(completed, failed);
        if (accounted > toSend) {
            return List.of(impossible(Fmt.of(
                    "It was to send %s requests, but counts %s as completed%s.",
                    Fmt.number(toSend),
                    Double.isNaN(completed) ? "none" : Fmt.number(completed),
                    failed > 0 ? " and " + Fmt.number(failed) + " as failed" : "")));
        }
        return completed + failed < toSend
                ? List.of(Finding.of(
                        "unaccounted-requests",
                        WARNING,
                        "Some requests are unaccounted for",
                        "It was to send %s, and counts %s as completed or failed. A dataset with too few prompts can do that.",
                        Fmt.number(toSend),
                        Fmt.number(accounted)))
                : List.of();
    }

    private static Finding impossible(String how) {
        return Finding.of(
                "impossible-counts",
                SERIOUS,
                "Its counts cannot all be true",
                "%s One of these counts is wrong, or they are not of the same run.",
                how);
    }

    /** The figures of a claim file, which were rounded in unknown ways and may be of any tool. */
    public static List<Finding> typed(Workload workload, Run run) {
        double completed = run.value(Run.COMPLETED);
        List<Finding> findings =
                new ArrayList<>(counts(workload, completed, JsonValues.known(run.value(Run.FAILED), 0)));
        if (run.value(Run.CUT_SHORT) > completed) {
            findings.add(impossible(Fmt.of(
                    "It counts %s answers as cut short, of %s that completed.",
                    Fmt.number(run.value(Run.CUT_SHORT)), Fmt.number(completed))));
        }
        double durationS = run.value(Run.DURATION);
        for (Map.Entry<Metric, String> pair : List.of(
                Map.entry(Metric.OUTPUT_THROUGHPUT, Run.OUTPUT_TOKENS),
                Map.entry(Metric.REQUEST_THROUGHPUT, Run.COMPLETED))) {
            double rate = run.stated().getOrDefault(pair.getKey().id(), Double.NaN);
            double total = run.value(pair.getValue());
            if (Double.isFinite(rate + total + durationS) && durationS > 0 && apart(rate, durationS, total)) {
                findings.add(Finding.of(
                        "rate-against-totals",
                        SERIOUS,
                        "A rate does not follow from its totals",
                        "Its %s is %s, but its %s of %s in %s s makes %s a second. Rounding cannot explain that.",
                        pair.getKey().id(),
                        Fmt.number(rate),
                        pair.getValue(),
                        Fmt.number(total),
                        Fmt.number(durationS),
                        Fmt.number(total / durationS)));
            }
        }
        return findings;
    }

    private static boolean apart(double rate, double durationS, double total) {
        return (rate - Digits.half(rate)) * (durationS - Digits.half(durationS)) > TYPED_FACTOR * total
                || (rate + Digits.half(rate)) * (durationS + Digits.half(durationS)) < total / TYPED_FACTOR;
    }
}
