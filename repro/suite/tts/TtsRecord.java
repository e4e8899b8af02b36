package repro.suite.tts;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Quantity;
import repro.analysis.Quantity.Faster;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Figure;
import repro.report.Finding;
import repro.study.LiveNotes;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** A record in the format of the speech pilot. */
final class TtsRecord implements Study {
    /** A step this many times the slowest of the later trials is out of the ordinary. */
    private static final double SLOW_STEP = 1.5;

    private final Node root;
    private final List<Trial> trials;
    private final List<Job> jobs;
    private final List<Claim> claims;

    private record Line(Job job, int index) {}

    /** The last batched trial, and the last that differs from it only in that. */
    private record Pair(Trial batched, Trial plain) {
        double saving() {
            return 1 - batched.totalMs() / plain.totalMs();
        }
    }

    TtsRecord(Node root) {
        this.root = root;
        trials = Trial.all(root);
        jobs = trials.stream().flatMap(trial -> trial.jobs().stream()).toList();
        claims = TtsClaims.of(root, trials);
    }

    @Override
    public String kind() {
        return TtsSuite.NAME;
    }

    @Override
    public String title() {
        return "tts-pilot: when the listener hears it";
    }

    @Override
    public String answer() {
        return pair().map(pair -> Fmt.of(
                                "With batched decoding, trial %d takes %.0f ms against %.0f ms in trial %d: %s %s time, from one trial each. ",
                                pair.batched().index(),
                                pair.batched().totalMs(),
                                pair.plain().totalMs(),
                                pair.plain().index(),
                                Fmt.percent(Math.abs(pair.saving())),
                                pair.saving() >= 0 ? "less" : "more"))
                        .orElseGet(() -> Fmt.of(
                                "Listeners wait %s ms for the first audio, and a job takes %s times as long as it plays. ",
                                range(jobs, Job::waitedMs),
                                Fmt.number(Stats.median(Stats.of(jobs, Job::realTimeFactor)))))
                + claimsSentence();
    }

    @Override
    public Map<String, Object> headline() {
        return Map.of(
                "batching_saves",
                pair().map(Pair::saving).orElse(Double.NaN),
                "total_ms",
                Stats.of(trials, Trial::totalMs),
                "longest_wait_ms",
                Stats.max(Stats.of(jobs, Job::waitedMs)),
                "real_time_factor",
                Stats.median(Stats.of(jobs, Job::realTimeFactor)),
                "same_audio",
                differing() == 0);
    }

    @Override
    public List<Finding> findings() {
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
        unfairStart().ifPresent(findings::add);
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
                    differing() == 0 ? "The audio is the same in every trial" : "The audio differs between trials",
                    "%d of %d later waves match the first trial's, sample by sample, within 0.0001.%s",
                    compared - differing(),
                    compared,
                    notes().isPresent() ? "" : " That is the publisher's word: the audio is not in the record."));
        }
        return findings;
    }

    @Override
    public List<Figure> figures() {
        return TtsFigures.of(trials, jobs);
    }

    @Override
    public List<Table> tables() {
        return List.of(
                Columns.of("trials", trials)
                        .integer("trial", Trial::index)
                        .integer("max_active", Trial::maxActive)
                        .flag(
                                "batch_decode",
                                trial -> trial.batched() && trial.performance().present())
                        .number("total_ms", Trial::totalMs)
                        .number("longest_wait_ms", trial -> Stats.max(Stats.of(trial.jobs(), Job::waitedMs)))
                        .number("buffer_ms", trial -> Stats.max(Stats.of(trial.jobs(), Job::bufferMs)))
                        .integer(
                                "stalls",
                                trial -> trial.jobs().stream()
                                        .mapToInt(job -> job.stallsMs().length)
                                        .sum())
                        .number("real_time_factor", trial -> Stats.median(Stats.of(trial.jobs(), Job::realTimeFactor)))
                        .table(),
                Columns.of("jobs", jobs)
                        .integer("trial", Job::trial)
                        .text("job", Job::id)
                        .number("submitted_ms", Job::submittedMs)
                        .number("reported_ms", Job::reportedMs)
                        .number("waited_ms", Job::waitedMs)
                        .number("audio_ms", Job::audioMs)
                        .number("real_time_factor", Job::realTimeFactor)
                        .integer("stalls", job -> job.stallsMs().length)
                        .number("buffer_ms", Job::bufferMs)
                        .table(),
                Columns.of(
                                "chunks",
                                jobs.stream()
                                        .flatMap(job -> IntStream.range(
                                                        0, job.chunks().size())
                                                .mapToObj(i -> new Line(job, i)))
                                        .toList())
                        .integer("trial", line -> line.job().trial())
                        .text("job", line -> line.job().id())
                        .integer("chunk", line -> line.index() + 1)
                        .number(
                                "at_ms",
                                line -> line.job().chunks().get(line.index()).atMs())
                        .number(
                                "audio_ms",
                                line -> line.job().chunks().get(line.index()).audioMs())
                        .table(),
                Columns.of(
                                "steps",
                                trials.stream()
                                        .flatMap(trial -> trial.steps().stream())
                                        .toList())
                        .integer("trial", Trial.Step::trial)
                        .integer("step", Trial.Step::index)
                        .number("ms", Trial.Step::ms)
                        .flag("codec", Trial.Step::codec)
                        .table());
    }

    @Override
    public List<Claim> claims() {
        return claims;
    }

    @Override
    public List<Quantity> quantities() {
        Trial last = trials.getLast();
        return List.of(
                Quantity.of(
                                "batched over plain time",
                                "",
                                Faster.LOWER,
                                pair().map(pair -> 1 - pair.saving()).orElse(Double.NaN))
                        .asHeadline(Optional.empty()),
                Quantity.of(
                        "real-time factor", "", Faster.LOWER, Stats.median(Stats.of(last.jobs(), Job::realTimeFactor))),
                Quantity.of(
                        "wait for first audio", "ms", Faster.LOWER, Stats.median(Stats.of(last.jobs(), Job::waitedMs))),
                Quantity.of("time of the last trial", "ms", Faster.LOWER, last.totalMs()));
    }

    @Override
    public Map<String, String> facts() {
        Node frames = jobs.getFirst().done().get("frames");
        return Map.of(
                "workload: jobs",
                frames.present()
                        ? frames.textOr("") + " frames, over the publisher's WebSocket"
                        : "whole texts, over /v1/audio/speech");
    }

    @Override
    public Optional<LiveNotes> notes() {
        return LiveNotes.of(root);
    }

    @Override
    public double ttftMs(String unit) {
        return Stats.median(Stats.of(jobs, Job::waitedMs));
    }

    @Override
    public Map<String, String> audio() {
        Map<String, String> clips = new LinkedHashMap<>();
        for (Job job : jobs) {
            Node file = root.at("/repro/trials").get(job.trial()).get("wav").get(job.id());
            if (file.textOr("").matches("audio/[\\w-]+\\.wav")) {
                clips.put(file.text(), job.label());
            }
        }
        return clips;
    }

    private Optional<Pair> pair() {
        return trials.reversed().stream()
                .filter(trial -> trial.batched() && trial.performance().present())
                .findFirst()
                .flatMap(batched -> trials.reversed().stream()
                        .filter(trial -> !trial.batched() && trial.maxActive() == batched.maxActive())
                        .findFirst()
                        .map(plain -> new Pair(batched, plain)));
    }

    private Optional<Finding> unfairStart() {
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

    private long differing() {
        return root.get("audio_comparisons").listOrEmpty().stream()
                .filter(comparison -> !comparison.get("allclose_1e_4").flag())
                .count();
    }

    private static <T> String range(List<T> rows, ToDoubleFunction<T> value) {
        String low = Fmt.of("%.0f", Stats.min(Stats.of(rows, value)));
        String high = Fmt.of("%.0f", Stats.max(Stats.of(rows, value)));
        return low.equals(high) ? low : low + " to " + high;
    }
}
