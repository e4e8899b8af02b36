package repro.suite.tts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;

/** The pictures of a speech record. Those of the scheduler are left out where the server does not report one. */
final class TtsFigures {
    private TtsFigures() {}

    static List<Figure> of(List<Trial> trials, List<Job> jobs) {
        List<Figure> figures = new ArrayList<>(List.of(timeline(jobs), firstAudio(jobs)));
        if (trials.getFirst().performance().present()) {
            figures.addAll(List.of(steps(trials), batches(trials)));
        }
        Map<String, Double> buffers = new LinkedHashMap<>();
        jobs.forEach(job -> buffers.put(job.label(), job.bufferMs()));
        figures.add(Plot.bars("The buffer needed to play without a stall", "buffer (ms)", buffers, "%.0f ms")
                .figure("buffer", "The largest lateness of a chunk against the audio before it."));
        return figures;
    }

    private static Figure timeline(List<Job> jobs) {
        Plot plot = Plot.rows(
                "Each trial, job by job",
                "time since the trial began (ms)",
                jobs.stream().map(Job::label).toList());
        for (int row = 0; row < jobs.size(); row++) {
            Job job = jobs.get(row);
            boolean told = Double.isFinite(job.prefillFromMs());
            plot.whisker(
                            told ? "queue" : "no audio yet",
                            row,
                            job.submittedMs(),
                            told ? job.prefillFromMs() : job.firstAudioMs())
                    .bar("prefill", row, job.prefillFromMs(), job.startedMs())
                    .faintLine(
                            "generating",
                            new double[] {told ? job.startedMs() : job.firstAudioMs(), job.doneMs()},
                            new double[] {-row, -row})
                    .dot("chunk of audio", row, Stats.of(job.chunks(), Job.Piece::atMs));
        }
        return plot.figure("timeline", "Job 0 is submitted first; the others when its first audio arrives.");
    }

    private static Figure firstAudio(List<Job> jobs) {
        Plot plot = Plot.rows(
                "The wait for the first audio",
                "time (ms)",
                jobs.stream().map(Job::label).toList());
        for (int row = 0; row < jobs.size(); row++) {
            Job job = jobs.get(row);
            plot.bar("the listener, from submission", row, 0, job.waitedMs())
                    .dot("the server, from the prefill", row, job.reportedMs())
                    .note(row, Fmt.of("%.0f ms", job.waitedMs()));
        }
        return plot.figure(
                "first-audio",
                "Where the server reports a time of its own, the rest of the bar is the wait in its queue.");
    }

    private static Figure steps(List<Trial> trials) {
        Plot plot = Plot.rows(
                "The scheduler's steps",
                "length of a step (ms)",
                trials.stream().map(Trial::label).toList());
        for (Trial trial : trials) {
            // A little apart within their row, so that steps of equal length do not hide each other.
            trial.steps()
                    .forEach(step -> plot.points(
                            step.codec() ? "with a codec decode" : "without",
                            new double[] {step.ms()},
                            new double[] {-trial.index() + (step.index() % 5 - 2) * 0.1}));
        }
        return plot.figure(
                "steps", "One mark for each step. Which steps ran the codec is inferred from when the chunks arrived.");
    }

    private static Figure batches(List<Trial> trials) {
        Map<String, Double> counts = new LinkedHashMap<>();
        trials.forEach(trial -> trial.histogram()
                .forEach((size, steps) -> counts.put(
                        "trial " + trial.index() + ": " + Fmt.count(size, "job") + " in the step", (double) steps)));
        return Plot.bars("How many jobs shared a step", "steps (count)", counts, "%.0f")
                .figure("batches", "Batching does the same work in fewer steps.");
    }
}
