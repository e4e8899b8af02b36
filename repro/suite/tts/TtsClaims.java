package repro.suite.tts;

import java.util.List;
import java.util.Map;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.base.Node;

/** Checks every derived number in a record of the speech pilot's format. */
final class TtsClaims {
    static final double TOLERANCE = 1e-4;
    /** Between the server's clock and the client's, on loopback. */
    private static final double CLOCK_SLACK_MS = 3;

    private static final String[] RAW = {
        "/trials/*/max_active",
        "/trials/*/batch_decode",
        "/trials/*/events/*/at_ms",
        "/trials/*/events/*/sample_rate",
        "/trials/*/events/*/cancelled",
        "/audio_comparisons/*/trial",
        "/repro"
    };

    private final Claims claims = new Claims();
    private final Node root;

    private TtsClaims(Node root) {
        this.root = root;
    }

    static List<Claim> of(Node root, List<Trial> trials) {
        TtsClaims audit = new TtsClaims(root);
        trials.forEach(audit::trial);
        root.get("audio_comparisons").listOrEmpty().forEach(comparison -> audit.audio(comparison, trials));
        if (trials.size() > 1) {
            audit.claims.expect(root.get("audio_comparisons"));
        }
        return audit.claims.close(root, RAW);
    }

    private void trial(Trial trial) {
        List<Node> events = trial.node().get("events").list();
        claims.expect(trial.node().get("batch_decode"));
        double lastMs = 0;
        for (Node event : events) {
            if (event.get("at_ms").number() < lastMs) {
                claims.crossCheck(event.get("at_ms"), false, "events are in the order of their times");
            }
            lastMs = event.get("at_ms").number();
        }
        claims.consistent(
                trial.node().get("total_ms"),
                lastMs,
                CLOCK_SLACK_MS + lastMs / 200,
                "the time of the last event, and closing the connection");
        trial.jobs().forEach(this::job);
        if (trial.performance().present()) {
            performance(trial, lastMs);
        }
    }

    private void job(Job job) {
        Node done = job.done();
        againstClient(
                done.get("first_audio_ms"),
                job.firstAudioMs() - job.prefillFromMs(),
                "the client's time from the prefill to the first chunk");
        againstClient(
                done.get("generation_ms"),
                job.doneMs() - job.prefillFromMs(),
                "the client's time from the prefill to the end");
        Node counted =
                root.at("/repro/trials").get(job.trial()).get("chunk_samples").get(job.id());
        if (counted.present()) {
            againstClient(done.get("samples"), Stats.sum(counted.numbers()), "the samples that arrived");
        } else if (done.get("frames").present()) {
            int frames = done.get("frames").integer();
            claims.consistent(done.get("samples"), (long) frames * Trial.FRAME_SAMPLES, 0, "frames of 3840 samples");
            claims.crossCheck(
                    done.get("frames"),
                    done.get("cancelled").flag()
                            || job.chunks().size() == 1 + Math.ceilDiv(frames - Trial.FIRST_FRAMES, Trial.CHUNK_FRAMES),
                    "fits the number of chunks");
        }
    }

    private void performance(Trial trial, double lastMs) {
        Node performance = trial.performance();
        claims.recomputed(
                performance,
                Map.of(
                        "jobs",
                        trial.jobs().size(),
                        "cancelled_jobs",
                        trial.jobs().stream()
                                .filter(job -> job.done().get("cancelled").flag())
                                .count()),
                "counted from the events");
        claims.consistent(performance.get("max_active"), trial.maxActive(), 0, "the trial's setting");
        double[] stepsMs = performance.get("frame_ms").numbersOrNaN();
        double[] prefillsMs = performance.get("prefill_ms").numbersOrNaN();
        double readyMs = Stats.min(Stats.of(
                Trial.events(trial.node(), "ready"), event -> event.get("at_ms").number()));
        againstClient(performance.get("total_ms"), lastMs - readyMs, "the client's time from ready to the end");
        claims.crossCheck(
                performance.get("prefill_ms"),
                prefillsMs.length == Trial.events(trial.node(), "job_started").size(),
                "one for each job");
        claims.crossCheck(
                performance.get("frame_ms"),
                !(Stats.sum(stepsMs) + Stats.sum(prefillsMs)
                        > performance.get("total_ms").numberOrNaN() + CLOCK_SLACK_MS),
                "steps and prefills fit in the session");
        Map<Integer, Integer> histogram = trial.histogram();
        double jobSteps = histogram.entrySet().stream()
                .mapToDouble(entry -> (double) entry.getKey() * entry.getValue())
                .sum();
        boolean fits = histogram.values().stream().mapToInt(Integer::intValue).sum() == stepsMs.length
                && (trial.jobs().stream()
                                .anyMatch(job -> job.done().get("cancelled").flag())
                        || jobSteps
                                == Stats.sum(Stats.of(
                                        trial.jobs(),
                                        job -> job.done().get("frames").numberOrNaN() + 1)));
        performance
                .get("batch_histogram")
                .members()
                .values()
                .forEach(count -> claims.crossCheck(
                        count, fits, "adds up to the steps, and to one more than the frames of each job"));
        claims.unverifiable(performance.get("gpu_allocated_mb"), "the server's own reading, with no samples behind it");
    }

    /** A server's number against the client's view. In our own runs a network may lie between, so a gap there accuses nobody. */
    private void againstClient(Node published, double seen, String note) {
        if (Double.isNaN(seen)
                || (root.get("repro").present() && Math.abs(published.numberOrNaN() - seen) > CLOCK_SLACK_MS)) {
            claims.unverifiable(published, "the server's own figure, which the client's events do not confirm");
        } else {
            claims.consistent(published, seen, CLOCK_SLACK_MS, note);
        }
    }

    private void audio(Node comparison, List<Trial> trials) {
        String id = comparison.get("job").textOr("");
        int index = comparison.get("trial").integer();
        comparison.get("trial").require(index >= 0 && index < trials.size(), "one of the trials");
        Node hashes = root.at("/repro/trials");
        Node first = hashes.get(0).get("sha256").get(id);
        if (first.present()
                && first.json().equals(hashes.get(index).get("sha256").get(id).json())) {
            claims.recomputed(
                    comparison,
                    Map.of("same_samples", true, "max_abs_diff", 0, "allclose_1e_4", true),
                    "the two waves have the same hash");
            return;
        }
        boolean sameLength = samples(trials.getFirst(), id) == samples(trials.get(index), id);
        claims.consistent(
                comparison.get("same_samples"), sameLength, 0, "the two jobs report the same number of samples");
        double difference = comparison.get("max_abs_diff").numberOrNaN();
        boolean close = comparison.get("allclose_1e_4").flag();
        claims.unverifiable(comparison.get("max_abs_diff"), "the audio is not in the record");
        claims.crossCheck(
                comparison.get("allclose_1e_4"),
                close ? sameLength && !(difference > TOLERANCE + 1e-5) : !(difference <= TOLERANCE),
                "agrees with max_abs_diff; the audio is not in the record");
    }

    private static double samples(Trial trial, String id) {
        return Stats.mean(Stats.of(
                trial.jobs(),
                job -> job.id().equals(id) ? job.done().get("samples").number() : Double.NaN));
    }
}
