package repro.suite.tts;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Finding;
import repro.study.LiveNotes;

/** What a careful reader finds in a speech record. */
final class TtsFindings {
    /** A step this many times the slowest of the later trials is out of the ordinary. */
    private static final double SLOW_STEP = 1.5;

    private TtsFindings() {}

    static List<Finding> of(Node root, List<Trial> trials, List<Job> jobs) {
        List<Finding> findings = new ArrayList<>();
        if (!trials.getFirst().performance().present()) {
            findings.add(Finding.of(
                    "What this engine cannot do",
                    "/v1/audio/speech has no batched decode, frames or server-side times, so those parts of the pilot do not apply. The client keeps to each"
                            + " trial's number of jobs at once; trials with the same number differ only by chance (%s ms).",
                    range(
                            trials.stream()
                                    .filter(trial -> trial.maxActive()
                                            == trials.getLast().maxActive())
                                    .toList(),
                            Trial::totalMs)));
        }
        if (root.at("/repro/sample_rate_assumed").flag()) {
            findings.add(new Finding(
                    "Warning: the sample rate is assumed",
                    "The server does not state it. If the clips sound too high or low, give --sample-rate."));
        }
        unfairStart(trials).ifPresent(findings::add);
        jobs.stream()
                .filter(job -> job.waitedMs() > 2 * job.reportedMs())
                .max(Comparator.comparingDouble(job -> job.waitedMs() - job.reportedMs()))
                .ifPresent(job -> findings.add(Finding.of(
                        "The server's clock leaves out the queue",
                        "In %s, it reports first audio after %.0f ms, but the listener waited %.0f ms from submission.",
                        job.label(),
                        job.reportedMs(),
                        job.waitedMs())));
        findings.add(Finding.of(
                "The buffer that a listener needs",
                "To play without a stall: %s.",
                trials.stream()
                        .map(trial -> range(trial.jobs(), Job::bufferMs) + " ms in trial " + trial.index())
                        .collect(joining(", "))));
        int compared = root.get("audio_comparisons").listOrEmpty().size();
        if (compared > 0) {
            findings.add(Finding.of(
                    differing(root) == 0 ? "The audio is the same in every trial" : "The audio differs between trials",
                    "%d of %d later waves match the first trial's, sample by sample, within 0.0001.%s",
                    compared - differing(root),
                    compared,
                    LiveNotes.of(root).isPresent()
                            ? ""
                            : " That is the publisher's word: the audio is not in the record."));
        }
        return findings;
    }

    private static Optional<Finding> unfairStart(List<Trial> trials) {
        int half = trials.size() / 2;
        double usualMs = Stats.max(Stats.of(
                trials.subList(half, trials.size()).stream()
                        .flatMap(trial -> trial.steps().stream())
                        .toList(),
                Trial.Step::ms));
        List<Trial.Step> slow = trials.subList(0, half).stream()
                .flatMap(trial -> trial.steps().stream())
                .filter(step -> step.ms() > SLOW_STEP * usualMs)
                .toList();
        return slow.stream()
                .findFirst()
                .map(first -> Finding.of(
                        "Trial " + first.trial() + " is no fair baseline",
                        "Steps of %s ms occur in trial %s, while no later one exceeds %.0f ms. We assume that they are first uses. Against the first trial, the last would seem to save %s.",
                        range(slow, Trial.Step::ms),
                        slow.stream().map(step -> "" + step.trial()).distinct().collect(joining(" and ")),
                        usualMs,
                        Fmt.percent(1
                                - trials.getLast().totalMs() / trials.getFirst().totalMs())));
    }

    /** How many later waves are not the first trial's. */
    static long differing(Node root) {
        return root.get("audio_comparisons").listOrEmpty().stream()
                .filter(comparison -> !comparison.get("allclose_1e_4").flag())
                .count();
    }

    static <T> String range(List<T> rows, ToDoubleFunction<T> value) {
        String low = Fmt.of("%.0f", Stats.min(Stats.of(rows, value)));
        String high = Fmt.of("%.0f", Stats.max(Stats.of(rows, value)));
        return low.equals(high) ? low : low + " to " + high;
    }
}
