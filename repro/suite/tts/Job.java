package repro.suite.tts;

import java.util.List;
import java.util.Optional;
import repro.analysis.Stats;
import repro.base.Node;
import repro.engine.speech.Sound;
import repro.result.Playback;
import repro.result.Playback.Piece;

/**
 * One text to be spoken. Times are milliseconds on the client's clock; NaN where the server does not say.
 *
 * @param startedMs when its prefill ended
 * @param done its job_done event
 * @param sound absent where the audio was not examined, as in the published record
 */
record Job(
        int trial,
        String id,
        double submittedMs,
        double startedMs,
        double prefillMs,
        List<Piece> chunks,
        Node done,
        Optional<Sound> sound) {
    Playback playback() {
        return Playback.of(chunks, submittedMs, sound.map(Sound::silenceMs).orElse(Double.NaN));
    }

    double prefillFromMs() {
        return startedMs - prefillMs;
    }

    double firstAudioMs() {
        return chunks.isEmpty() ? Double.NaN : chunks.getFirst().atMs();
    }

    /** From the submission until the first audio arrived, which may be silence. */
    double waitedMs() {
        return playback().firstAudioMs();
    }

    /** From the submission until a player that starts at once has played the opening silence; NaN if no sound is known. */
    double firstSoundMs() {
        return playback().firstSoundMs();
    }

    /** Why its audio is no whole piece of speech; empty if nothing shows that. */
    String flaw() {
        return sound.map(Sound::flaw).orElse("");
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
        return Playback.stallsMs(chunks);
    }

    String label(List<Trial> trials) {
        return trials.get(trial).label() + ", job " + id;
    }
}
