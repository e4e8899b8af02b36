package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Json;
import repro.base.Node;
import repro.engine.Engine;
import repro.engine.speech.Sound;
import repro.result.Wave;
import repro.runner.MeasuredEngine;
import repro.runner.Plan;
import repro.runner.Runner;
import repro.runner.Unit;

/** Runs the pilot's four trials, and saves their audio. */
final class TtsReplay {
    private record Setting(int maxActive, boolean batchDecode) {}

    private static final List<Setting> TRIALS =
            List.of(new Setting(1, false), new Setting(3, true), new Setting(3, false), new Setting(3, true));
    private static final double ASSUMED_SECONDS = 15;

    private TtsReplay() {}

    static List<Unit> units(Plan plan) {
        return Unit.repeats(
                plan,
                "set",
                ASSUMED_SECONDS,
                Protocol.JOBS,
                (runner, n) -> set(runner, n == 1 ? "" : "set-" + n + "-"));
    }

    private static void set(Runner runner, String prefix) {
        MeasuredEngine measured = runner.measuredEngine();
        Protocol protocol = protocol(measured.engine(), runner.plan());
        List<TrialRecording> recordings = new ArrayList<>();
        runner.measure(
                "trials",
                measured,
                () -> TRIALS.forEach(setting -> {
                    runner.status("trial %d", recordings.size());
                    recordings.add(protocol.trial(setting.maxActive(), setting.batchDecode()));
                }));
        for (int trial = 0; trial < recordings.size(); trial++) {
            TrialRecording recording = recordings.get(trial);
            ObjectNode row = Json.object().put("sample_rate_assumed", recording.rateAssumed);
            ObjectNode published = row.putObject("published")
                    .put("max_active", TRIALS.get(trial).maxActive())
                    .put("batch_decode", TRIALS.get(trial).batchDecode());
            published.put("temperature", 0).set("events", Json.tree(recording.events));
            published.set("total_ms", recording.events.getLast().get("at_ms"));
            ObjectNode extra = row.putObject("extra").set("submitted_ms", Json.tree(recording.submittedMs));
            extra.set("texts", Json.tree(protocol.texts()));
            for (int index = 0; index < Protocol.JOBS; index++) {
                String job = "" + index;
                float[] wave = recording.wave(job);
                int rate = recording.sampleRates.getOrDefault(job, 0);
                if (wave.length == 0 || rate <= 0) {
                    throw Failure.run("job %s of trial %d brought no audio", job, trial);
                }
                String file = "audio/" + prefix + "trial-" + trial + "-job-" + job + ".wav";
                Sound.save(wave, rate, runner.folder().resolve(file));
                extra.withObjectProperty("wav").put(job, file);
                extra.withObjectProperty("sha256").put(job, Waves.sha256(wave));
                extra.withObjectProperty("chunk_samples").set(job, Json.tree(recording.chunkSamples(job)));
                Sound sound = Sound.of(Wave.of(wave), rate);
                extra.withObjectProperty("silence_ms").set(job, Json.tree(sound.silenceMs()));
                extra.withObjectProperty("flaw").put(job, recording.flaws.getOrDefault(job, sound.flaw()));
                if (trial > 0) {
                    runner.log(
                            "comparison",
                            Json.object()
                                    .put("trial", trial)
                                    .put("job", job)
                                    .setAll(Waves.compare(recordings.getFirst().wave(job), wave)));
                }
            }
            runner.log("trial", row);
        }
    }

    private static Protocol protocol(Engine engine, Plan plan) {
        if (!SocketProtocol.spokenBy(engine)) {
            return new HttpProtocol(engine, texts(plan, Texts.ENGLISH, false), plan.work(), plan.requestLimitS());
        }
        SocketProtocol.awaitIdle(engine, plan.engine().launched() ? plan.startupLimitS() : plan.requestLimitS());
        return new SocketProtocol(engine, texts(plan, Texts.GERMAN, true), plan.requestLimitS());
    }

    /** A plan of an earlier release names no texts, and goes on with the stand-ins. */
    private static Texts texts(Plan plan, Texts standIn, boolean publishersServer) {
        Node choice = plan.work().get("texts");
        if (choice.json().isObject()) {
            return Texts.read(choice);
        }
        return choice.textOr("").equals("published") || (choice.textOr("").equals("default") && publishersServer)
                ? PublishedTexts.pinned()
                        .download(Disk.cache().resolve("prompts").resolve(TtsSuite.NAME))
                        .orElse(standIn)
                : standIn;
    }
}
