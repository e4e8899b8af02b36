package repro.suite.tts;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import repro.result.Playback;

/** The pictures of a speech record. Those of the scheduler are left out where the server does not report one. */
final class TtsFigures {
    private final List<Trial> trials;
    private final List<Job> jobs;

    private TtsFigures(List<Trial> trials, List<Job> jobs) {
        this.trials = trials;
        this.jobs = jobs;
    }

    static List<Figure> of(List<Trial> trials, List<Job> jobs) {
        TtsFigures figures = new TtsFigures(trials, jobs);
        return Stream.of(
                        figures.totals(),
                        figures.timeline(),
                        figures.firstAudio(),
                        figures.buffer(),
                        figures.steps(),
                        figures.batches())
                .filter(figure -> !figure.isEmpty())
                .toList();
    }

    private Figure totals() {
        Optional<Batching> batching = Batching.of(trials);
        Plot plot = byTrial(
                batching.map(pair -> "With batching, trial " + pair.batched().index() + " takes " + pair.change()
                                + " than trial " + pair.plain().index())
                        .orElse("A trial's jobs take " + TtsFindings.range(trials, Trial::totalMs)),
                "time for all of a trial's jobs (ms)");
        for (Trial trial : trials) {
            boolean compared = batching.filter(pair -> pair.has(trial)).isPresent();
            plot.bar(compared ? "the two that are compared" : "", trial.index(), 0, trial.totalMs())
                    .note(trial.index(), TtsFindings.ms(trial.totalMs()));
        }
        return plot.figure(
                "totals", "Each trial was run once, so the figure cannot show how much a repeat would differ.");
    }

    private Figure timeline() {
        Plot plot = byJob(
                "A job takes " + TtsFindings.range(jobs, job -> job.doneMs() - job.submittedMs())
                        + " from its submission to its last audio",
                "time since the trial began (ms)");
        for (int row = 0; row < jobs.size(); row++) {
            Job job = jobs.get(row);
            boolean told = Double.isFinite(job.prefillFromMs());
            plot.whisker(
                            told ? "in the queue" : "no audio yet",
                            row,
                            job.submittedMs(),
                            told ? job.prefillFromMs() : job.firstAudioMs())
                    .bar("prefill", row, job.prefillFromMs(), job.startedMs())
                    .faintLine(
                            "generating",
                            new double[] {told ? job.startedMs() : job.firstAudioMs(), job.doneMs()},
                            new double[] {-row, -row})
                    .dot("a chunk of audio", row, Stats.of(job.chunks(), Playback.Piece::atMs));
        }
        return plot.figure("timeline", "Job 0 is submitted first, and the others when its first audio arrives.");
    }

    private Figure firstAudio() {
        double reportedMs = Stats.max(Stats.of(jobs, Job::reportedMs));
        Plot plot = byJob(
                (jobs.getFirst().sound().isPresent() ? "It takes up to " : "A listener waits up to ")
                        + TtsFindings.ms(Stats.max(Stats.of(jobs, Job::waitedMs)))
                        + (jobs.getFirst().sound().isPresent()
                                ? " for the first audio, silent or not, to arrive"
                                : " for the first audio")
                        + (Double.isNaN(reportedMs)
                                ? ""
                                : "; the server reports at most " + TtsFindings.ms(reportedMs)),
                "wait for the first audio (ms)");
        for (int row = 0; row < jobs.size(); row++) {
            Job job = jobs.get(row);
            plot.bar("", row, 0, job.waitedMs())
                    .dot("what the server reports", row, job.reportedMs())
                    .note(row, TtsFindings.ms(job.waitedMs()));
        }
        return plot.figure(
                "first-audio",
                "Each bar is the wait from the job's submission."
                        + (Double.isNaN(reportedMs)
                                ? ""
                                : " The server's own figure leaves out the time in its queue."));
    }

    /** Empty where no job needs a buffer. */
    private Figure buffer() {
        Map<String, Double> buffers = new LinkedHashMap<>();
        double mostMs = Stats.max(Stats.of(jobs, Job::bufferMs));
        jobs.stream().filter(_ -> mostMs > 0).forEach(job -> buffers.put(job.label(trials), job.bufferMs()));
        return Plot.bars(
                        "To play without a stall, a listener must buffer up to " + TtsFindings.ms(mostMs),
                        "buffer (ms)",
                        buffers,
                        TtsFindings::ms)
                .figure(
                        "buffer",
                        "The buffer is the longest that a chunk came after the audio before it would have run out.");
    }

    private Figure steps() {
        List<Trial.Step> all =
                trials.stream().flatMap(trial -> trial.steps().stream()).toList();
        double plainMs = Stats.median(Stats.of(all, step -> step.codec() ? Double.NaN : step.ms()));
        double codecMs = Stats.median(Stats.of(all, step -> step.codec() ? step.ms() : Double.NaN));
        Plot plot = byTrial(
                Double.isNaN(plainMs + codecMs)
                        ? "The server's steps take " + TtsFindings.range(all, Trial.Step::ms)
                        : "A step of the server typically takes " + TtsFindings.ms(plainMs) + ", or "
                                + TtsFindings.ms(codecMs) + " when it runs the codec",
                "length of a step (ms)");
        all.forEach(step -> plot.strip(step.codec() ? "with the codec" : "without", step.trial(), step.ms()));
        return plot.logX()
                .figure(
                        "steps",
                        "One mark for each step. Which steps ran the codec is inferred from when the chunks arrived.");
    }

    private Figure batches() {
        double[] counts = Stats.of(trials, Trial::stepCount);
        Plot plot = byTrial(
                Stats.min(counts) < Stats.max(counts)
                        ? Fmt.of(
                                "Where jobs share steps, a trial takes %.0f steps in place of %.0f",
                                Stats.min(counts), Stats.max(counts))
                        : Fmt.of("Every trial takes %.0f steps", Stats.max(counts)),
                "steps (count)");
        for (Trial trial : trials) {
            double from = 0;
            for (Map.Entry<Integer, Integer> size : trial.histogram().entrySet()) {
                plot.bar(Fmt.count(size.getKey(), "job") + " in the step", trial.index(), from, from + size.getValue());
                from += size.getValue();
            }
            plot.note(trial.index(), Fmt.count(Math.round(from), "step"));
        }
        return plot.figure("batches", "A step makes one frame of audio for each job that is in it.");
    }

    private Plot byTrial(String title, String axis) {
        return Plot.rows(title, axis, trials.stream().map(Trial::label).toList());
    }

    private Plot byJob(String title, String axis) {
        return Plot.rows(
                title, axis, jobs.stream().map(job -> job.label(trials)).toList());
    }
}
