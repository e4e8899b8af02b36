package repro.suite.tts;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Caveat;
import repro.check.Warning;
import repro.engine.speech.Sound;
import repro.report.Finding;
import repro.result.LiveNotes;

/** What a careful reader finds in a speech record. */
final class TtsFindings {
    /** A step this many times the slowest of the later trials is out of the ordinary. */
    private static final double SLOW_STEP = 1.5;

    private TtsFindings() {}

    static List<Finding> of(Node root, List<Trial> trials, List<Job> jobs) {
        List<Finding> findings = new ArrayList<>();

        if (Stats.max(Stats.of(jobs, Job::firstSoundMs)) >= 0) {
            findings.add(Finding.of(
                    "When the first sound is heard",
                    "The first audio arrives after %s, and opens with %s of silence. A player that starts at once makes its first sound after %s.",
                    range(jobs, Job::waitedMs),
                    range(jobs, job -> job.sound().map(Sound::silenceMs).orElse(Double.NaN)),
                    range(jobs, Job::firstSoundMs)));
        }
        LiveNotes.of(root)
                .ifPresent(notes -> Trial.events(trials.getFirst().node(), "ready").stream()
                        .map(ready -> Fmt.line(ready.get("model").textOr("")))
                        .filter(name -> !name.isEmpty())
                        .forEach(name -> findings.add(Finding.of(
                                "The server names its model",
                                "It calls it '%s', which is %sthe name in the published record.",
                                name,
                                name.equals(SocketProtocol.MODEL) ? "" : "not "))));
        if (!trials.getFirst().performance().present()) {
            findings.add(Finding.of(
                    "What this engine cannot do",
                    "Its API, /v1/audio/speech, has no batched decode, frames or server-side times, so those parts of the pilot do not apply. The client keeps to each"
                            + " trial's number of jobs at once; trials with the same number differ only by chance (%s).",
                    range(
                            trials.stream()
                                    .filter(trial -> trial.maxActive()
                                            == trials.getLast().maxActive())
                                    .toList(),
                            Trial::totalMs)));
        }

        queue(trials, jobs).ifPresent(findings::add);
        unfairStart(trials).ifPresent(findings::add);
        findings.add(
                Stats.max(Stats.of(jobs, Job::bufferMs)) > 0
                        ? Finding.of(
                                "A listener needs a buffer",
                                "To play without a stall, a player must hold the first audio back by %s.",
                                trials.stream()
                                        .map(trial -> range(trial.jobs(), Job::bufferMs) + " in " + trial.label())
                                        .collect(joining("; ")))
                        : new Finding(
                                "A listener needs no buffer",
                                "Every chunk came before the audio ahead of it had run out."));
        int compared = root.get("audio_comparisons").listOrEmpty().size();
        if (compared > 0) {
            findings.add(Finding.of(
                    differing(root) == 0 ? "The audio is the same in every trial" : "The audio differs between trials",
                    "%d of %d later waves match the first trial's: no sample of their sound differs by over 0.0001 of full scale.%s",
                    compared - differing(root),
                    compared,
                    LiveNotes.of(root).isPresent()
                            ? ""
                            : " That is the publisher's word: the audio is not in the record."));
        }
        return findings;
    }

    static Optional<Caveat> flawed(List<Trial> trials, List<Job> jobs) {
        List<Job> flawed = jobs.stream().filter(job -> !job.flaw().isEmpty()).toList();
        return flawed.stream()
                .findFirst()
                .map(first -> Warning.AUDIO_UNUSABLE.of(
                        "The audio of %s %s. In all, %d of %d jobs are faulty, so the times below say only when bytes arrived, and are compared with nothing.",
                        first.label(trials), first.flaw(), flawed.size(), jobs.size()));
    }

    static Finding otherTexts() {
        return Finding.of(
                "The texts are not the publisher's",
                "The work of a job depends on its sentence, cue and voice prompt, so this is not the published workload. --texts chooses them.");
    }

    /** The job whose wait the server's own figure understates most. */
    static Optional<Finding> queue(List<Trial> trials, List<Job> jobs) {
        return jobs.stream()
                .filter(job -> job.waitedMs() > 2 * job.reportedMs())
                .max(Comparator.comparingDouble(job -> job.waitedMs() - job.reportedMs()))
                .map(job -> Finding.of(
                        "The server's clock leaves out the queue",
                        "The server's times leave out the wait in its queue. In %s it reports first audio after %s for a listener who waited %s.",
                        trials.get(job.trial()).label(),
                        ms(job.reportedMs()),
                        ms(job.waitedMs())));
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
                        "Steps of %s occur in %s, while no later step takes over %s. The likely cause is code that runs for the first time, but the"
                                + " record does not say. Measured against the first trial, the last would seem to save %s.",
                        range(slow, Trial.Step::ms),
                        slow.stream()
                                .map(step -> trials.get(step.trial()).label())
                                .distinct()
                                .collect(joining(" and ")),
                        ms(usualMs),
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
        return Units.range(Stats.of(rows, value), TtsFindings::ms);
    }

    /** No listener hears a fraction of a millisecond, so this suite's times are whole numbers everywhere. */
    static String ms(double time) {
        return Units.ms(Math.rint(time));
    }
}
