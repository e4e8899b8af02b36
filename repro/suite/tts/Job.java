package repro.suite.tts;

import java.util.List;
import java.util.stream.DoubleStream;
import repro.analysis.Stats;
import repro.base.Node;

/**
 * One text to be spoken. Times are milliseconds on the client's clock; NaN where the server does not say.
 *
 * @param startedMs when its prefill ended
 * @param done its job_done event
 */
record Job(
        int trial, String id, double submittedMs, double startedMs, double prefillMs, List<Piece> chunks, Node done) {
    /** A chunk of audio: when it came, and how long it plays. */
    record Piece(double atMs, double audioMs) {}

    double prefillFromMs() {
        return startedMs - prefillMs;
    }

    double firstAudioMs() {
        return chunks.isEmpty() ? Double.NaN : chunks.getFirst().atMs();
    }

    /** What the listener waited, from the submission. */
    double waitedMs() {
        return firstAudioMs() - submittedMs;
    }

    /** What the server reports: from the start of the prefill, without the wait in the queue. */
    double reportedMs() {
        return done.get("first_audio_ms").numberOrNaN();
    }

    double doneMs() {
        return done.get("at_ms").numberOrNaN();
    }

    double audioMs() {
        return chunks.stream().mapToDouble(Piece::audioMs).sum();
    }

    /** Time taken over time played; under 1 is faster than real time. */
    double realTimeFactor() {
        return audioMs() > 0 ? (doneMs() - submittedMs) / audioMs() : Double.NaN;
    }

    /** How long to hold the first chunk back to play without a stall: the largest lateness of a chunk against the audio before it. */
    double bufferMs() {
        return Stats.sum(stallsMs());
    }

    /** The silences of a player that starts at once, and goes on whenever it can. */
    double[] stallsMs() {
        DoubleStream.Builder stalls = DoubleStream.builder();
        double dryAtMs = firstAudioMs();
        for (Piece chunk : chunks) {
            if (chunk.atMs() > dryAtMs) {
                stalls.add(chunk.atMs() - dryAtMs);
            }
            dryAtMs = Math.max(dryAtMs, chunk.atMs()) + chunk.audioMs();
        }
        return stalls.build().toArray();
    }

    String label(List<Trial> trials) {
        return trials.get(trial).label() + ", job " + id;
    }
}
