package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import repro.base.Failure;
import repro.base.Json;
import repro.engine.Engine;
import repro.run.Bench;
import repro.run.Plan;
import repro.run.Station;
import repro.run.Unit;

/** Runs the pilot's four trials, and saves their audio. */
final class TtsReplay {
    private record Setting(int maxActive, boolean batchDecode) {}

    private static final List<Setting> TRIALS =
            List.of(new Setting(1, false), new Setting(3, true), new Setting(3, false), new Setting(3, true));
    private static final double ASSUMED_SECONDS = 15;

    private TtsReplay() {}

    static List<Unit> units(Plan plan) {
        return Unit.repeats(
                plan, "set", ASSUMED_SECONDS, Protocol.JOBS, (bench, n) -> set(bench, n == 1 ? "" : "set-" + n + "-"));
    }

    private static void set(Bench bench, String prefix) {
        Station station = bench.station();
        Protocol protocol = protocol(station.engine(), bench.plan());
        List<Take> takes = new ArrayList<>();
        bench.measure(
                "trials",
                station,
                () -> TRIALS.forEach(setting -> {
                    bench.status("trial %d", takes.size());
                    takes.add(protocol.trial(setting.maxActive(), setting.batchDecode()));
                }));
        for (int trial = 0; trial < takes.size(); trial++) {
            Take take = takes.get(trial);
            ObjectNode row = Json.object().put("sample_rate_assumed", take.rateAssumed);
            ObjectNode published = row.putObject("published")
                    .put("max_active", TRIALS.get(trial).maxActive())
                    .put("batch_decode", TRIALS.get(trial).batchDecode());
            published.put("temperature", 0).set("events", Json.tree(take.events));
            published.set("total_ms", take.events.getLast().get("at_ms"));
            ObjectNode extra = row.putObject("extra").set("submitted_ms", Json.tree(take.submittedMs));
            for (int index = 0; index < Protocol.JOBS; index++) {
                String job = "" + index;
                float[] wave = take.wave(job);
                if (wave.length == 0 || take.sampleRate <= 0) {
                    throw Failure.run("job %s of trial %d brought no audio", job, trial);
                }
                String file = "audio/" + prefix + "trial-" + trial + "-job-" + job + ".wav";
                Waves.save(wave, take.sampleRate, bench.folder().resolve(file));
                extra.withObjectProperty("wav").put(job, file);
                extra.withObjectProperty("sha256").put(job, Waves.sha256(wave));
                extra.withObjectProperty("chunk_samples").set(job, Json.tree(take.chunkSamples(job)));
                if (trial > 0) {
                    bench.log(
                            "comparison",
                            Json.object()
                                    .put("trial", trial)
                                    .put("job", job)
                                    .setAll(Waves.compare(takes.getFirst().wave(job), wave)));
                }
            }
            bench.log("trial", row);
        }
    }

    private static Protocol protocol(Engine engine, Plan plan) {
        if (!SocketProtocol.spokenBy(engine)) {
            return new HttpProtocol(engine, plan.work(), plan.requestLimitS());
        }
        SocketProtocol protocol = new SocketProtocol(engine, plan.requestLimitS());
        protocol.awaitIdle(plan.engine().launched() ? plan.startupLimitS() : plan.requestLimitS());
        return protocol;
    }
}
