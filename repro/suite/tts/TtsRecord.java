package repro.suite.tts;

import com.fasterxml.jackson.databind.node.NullNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Caveat;
import repro.check.Warning;
import repro.page.FirstScreen.Tone;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.LiveNotes;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Gist;
import repro.study.Reading;
import tech.tablesaw.api.Table;

/** A record in the format of the speech pilot. */
final class TtsRecord implements Reading {

    private final Node root;
    private final List<Trial> trials;
    private final List<Job> jobs;
    private final List<Claim> claims;
    /** Whether the audio was examined. That of the published record and of earlier releases was not. */
    private final boolean heard;

    private final Optional<Caveat> flawed;

    TtsRecord(Node root) {
        this.root = root;
        trials = Trial.all(root);
        jobs = trials.stream().flatMap(trial -> trial.jobs().stream()).toList();
        claims = TtsClaims.of(root, trials);
        heard = jobs.getFirst().sound().isPresent();
        flawed = TtsFindings.flawed(trials, jobs);
    }

    @Override
    public String title() {
        return "Does a speech model save time by batching its jobs?";
    }

    @Override
    public Gist gist() {
        if (flawed.isPresent()) {
            return Gist.of("The server's audio is not whole speech, so this run says nothing about its speed.", "")
                    .judged(Tone.BAD, "No result", flawed.get().text());
        }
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
                                LiveNotes.of(root).isPresent()
                                        ? "It rests on one trial each way"
                                        : "It holds, but on one trial each way",
                                "The recorded times give that figure, but nothing says how much of it is chance."
                                        + pair.contrary(trials)))
                .orElseGet(() -> Gist.of(
                        Fmt.of(
                                "Listeners wait %s for the first %s, and a job typically takes %s as long as its audio plays.",
                                TtsFindings.range(jobs, heard ? Job::firstSoundMs : Job::waitedMs),
                                heard ? "sound" : "audio",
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
        Map<String, Object> headline = new HashMap<>(Map.of(
                "batching_saves",
                usable(Batching.of(trials).map(Batching::saving).orElse(Double.NaN)),
                "total_ms",
                Stats.of(trials, Trial::totalMs),
                "longest_wait_ms",
                usable(Stats.max(Stats.of(jobs, Job::waitedMs))),
                "real_time_factor",
                usable(Stats.median(Stats.of(jobs, Job::realTimeFactor))),
                "same_audio",
                root.get("audio_comparisons").listOrEmpty().isEmpty()
                        ? NullNode.instance
                        : (Object) (TtsFindings.differing(root) == 0)));
        if (heard) {
            headline.put("first_sound_ms", usable(Stats.max(Stats.of(jobs, Job::firstSoundMs))));
        }
        return headline;
    }

    @Override
    public List<Finding> notes() {
        List<Finding> findings = new ArrayList<>(TtsFindings.of(root, trials, jobs));
        if (!prompts().isEmpty() && !prompts().equals(PublishedTexts.NAME)) {
            findings.add(TtsFindings.otherTexts());
        }
        return findings;
    }

    @Override
    public List<Caveat> caveats() {
        Optional<Caveat> rate = root.at("/repro/sample_rate_assumed").flag()
                ? Warning.SAMPLE_RATE_ASSUMED.found(
                        "The server does not state it. If the clips sound too high or low, give --sample-rate.")
                : Optional.empty();
        return Stream.concat(flawed.stream(), rate.stream()).toList();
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
        Workload workload = Workload.UNKNOWN
                .stated(
                        "jobs",
                        frames.present()
                                ? frames.textOr("") + " frames, over the publisher's WebSocket"
                                : "whole texts, over /v1/audio/speech")
                .stated("prompts", prompts());
        return LiveNotes.result(
                TtsSuite.NAME, LiveNotes.of(root), List.of(new Point(workload, Setup.UNKNOWN, List.of(), headlines())));
    }

    /** What a live run said. Earlier releases did not note it, and had only the stand-ins. */
    private Texts texts() {
        Node noted = root.at("/repro/trials/0/texts");
        return noted.present()
                ? Texts.read(noted)
                : trials.getFirst().performance().present() ? Texts.GERMAN : Texts.ENGLISH;
    }

    /** Empty for an earlier release's run over HTTP, whose jobs already tell it from the pilot. */
    private String prompts() {
        if (LiveNotes.of(root).isEmpty()) {
            return PublishedTexts.NAME;
        }
        return heard || trials.getFirst().performance().present()
                ? PublishedTexts.pinned().name(texts())
                : "";
    }

    private List<Quantity> headlines() {
        List<Quantity> headlines = new ArrayList<>(List.of(
                Quantity.of(
                                "batched over plain time",
                                "",
                                Faster.LOWER,
                                usable(Batching.of(trials)
                                        .map(pair -> 1 - pair.saving())
                                        .orElse(Double.NaN)))
                        .labelled("time with batching as a share of the time without")
                        .deciding(true),
                ofLastTrial("real-time factor", "", Job::realTimeFactor),
                ofLastTrial(Quantity.FIRST_AUDIO, "ms", Job::waitedMs),
                Quantity.of(
                        "time of the last trial",
                        "ms",
                        Faster.LOWER,
                        usable(trials.getLast().totalMs()))));
        if (heard) {
            headlines.add(ofLastTrial("wait for first sound", "ms", Job::firstSoundMs));
        }
        return headlines;
    }

    private Quantity ofLastTrial(String name, String unit, ToDoubleFunction<Job> value) {
        return Quantity.of(
                name,
                unit,
                Faster.LOWER,
                usable(Stats.median(Stats.of(trials.getLast().jobs(), value))));
    }

    /** The speed at which a server sends silence or half an answer is no result. */
    private double usable(double figure) {
        return flawed.isPresent() ? Double.NaN : figure;
    }

    @Override
    public Map<String, String> audio() {
        Map<String, String> clips = new LinkedHashMap<>();
        for (Job job : jobs) {
            Node file = root.at("/repro/trials").get(job.trial()).get("wav").get(job.id());
            if (file.textOr("").matches("audio/[\\w-]+\\.wav")) {
                List<String> texts = texts().sentences();
                int index = job.id().matches("\\d") ? Integer.parseInt(job.id()) : texts.size();
                clips.put(
                        file.text(),
                        job.label(trials) + (index < texts.size() ? ": \"" + texts.get(index) + "\"" : ""));
            }
        }
        return clips;
    }
}
