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
import repro.report.FirstScreen.Tone;
import repro.report.Section;
import repro.report.Units;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Gist;
import repro.study.LiveNotes;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** A record in the format of the speech pilot. */
final class TtsRecord implements Study {

    private final Node root;
    private final List<Trial> trials;
    private final List<Job> jobs;
    private final List<Claim> claims;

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
        return "Does a speech model save time by batching its jobs?";
    }

    @Override
    public String answer() {
        return gist().says() + " " + claimsSentence();
    }

    @Override
    public Gist gist() {
        String know = TtsFindings.queue(trials, jobs).map(Finding::text).orElse("");
        return Batching.of(trials)
                .map(pair -> Gist.of(
                                Fmt.of(
                                        "Turning %s into speech at once takes %s with batching: %s against %s.",
                                        Fmt.count(pair.batched().jobs().size(), "sentence"),
                                        pair.change(),
                                        TtsFindings.ms(pair.batched().totalMs()),
                                        TtsFindings.ms(pair.plain().totalMs())),
                                know)
                        .judged(
                                Tone.UNSURE,
                                notes().isPresent()
                                        ? "It rests on one trial each way"
                                        : "It holds, but on one trial each way",
                                "The recorded times give that figure, but nothing says how much of it is chance."
                                        + pair.contrary(trials)))
                .orElseGet(() -> Gist.of(
                        Fmt.of(
                                "Listeners wait %s for the first audio, and a job typically takes %s as long as its audio plays.",
                                TtsFindings.range(jobs, Job::waitedMs),
                                Units.times(Stats.median(Stats.of(jobs, Job::realTimeFactor)))),
                        "This server has no switch for batching, so the run cannot show what batching saves."));
    }

    @Override
    public Section numbers() {
        return TtsTables.shown(trials, jobs)
                .stated(root, "started", "scope")
                .text(
                        "Every chunk and step is in the CSV files. Left out are the names of the server's scheduler and voice, and"
                                + " the events that only open and close a session.");
    }

    @Override
    public Map<String, Object> headline() {
        return Map.of(
                "batching_saves",
                Batching.of(trials).map(Batching::saving).orElse(Double.NaN),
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
                                Batching.of(trials)
                                        .map(pair -> 1 - pair.saving())
                                        .orElse(Double.NaN))
                        .labelled("time with batching as a share of the time without")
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
                List<String> texts =
                        trials.get(job.trial()).performance().present() ? SocketProtocol.SENTENCES : HttpProtocol.TEXTS;
                int index = job.id().matches("\\d") ? Integer.parseInt(job.id()) : texts.size();
                clips.put(
                        file.text(),
                        job.label(trials) + (index < texts.size() ? ": \"" + texts.get(index) + "\"" : ""));
            }
        }
        return clips;
    }
}
