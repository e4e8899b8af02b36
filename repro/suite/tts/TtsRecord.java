package repro.suite.tts;

import com.fasterxml.jackson.databind.node.NullNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.LiveNotes;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** A record in the format of the speech pilot. */
final class TtsRecord implements Study {

    private final Node root;
    private final List<Trial> trials;
    private final List<Job> jobs;
    private final List<Claim> claims;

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
                                TtsFindings.range(jobs, Job::waitedMs),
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
                root.get("audio_comparisons").listOrEmpty().isEmpty()
                        ? NullNode.instance
                        : (Object) (TtsFindings.differing(root) == 0));
    }

    @Override
    public List<Finding> findings() {
        return TtsFindings.of(root, trials, jobs);
    }

    @Override
    public List<Figure> figures() {
        return TtsFigures.of(trials, jobs);
    }

    @Override
    public List<Table> tables() {
        return TtsTables.of(trials, jobs);
    }

    @Override
    public List<Claim> claims() {
        return claims;
    }

    /** Speech has rows of its own, so its point has headlines and no runs. */
    @Override
    public Result result() {
        Node frames = jobs.getFirst().done().get("frames");
        Workload workload = Workload.UNKNOWN.stated(
                "jobs",
                frames.present()
                        ? frames.textOr("") + " frames, over the publisher's WebSocket"
                        : "whole texts, over /v1/audio/speech");
        return new Result(
                kind(), List.of(LiveNotes.point(root, new Point(workload, Setup.UNKNOWN, List.of(), headlines()))));
    }

    private List<Quantity> headlines() {
        Trial last = trials.getLast();
        return List.of(
                Quantity.of(
                                "batched over plain time",
                                "",
                                Faster.LOWER,
                                pair().map(pair -> 1 - pair.saving()).orElse(Double.NaN))
                        .deciding(true),
                Quantity.of(
                        "real-time factor", "", Faster.LOWER, Stats.median(Stats.of(last.jobs(), Job::realTimeFactor))),
                Quantity.of(
                        "wait for first audio", "ms", Faster.LOWER, Stats.median(Stats.of(last.jobs(), Job::waitedMs))),
                Quantity.of("time of the last trial", "ms", Faster.LOWER, last.totalMs()));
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
}
