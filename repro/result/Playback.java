package repro.result;

import java.util.List;
import java.util.stream.DoubleStream;
import repro.analysis.Stats;

/**
 * What a listener gets of one spoken answer, with a player that starts at the first audio and goes on whenever it can.
 * Times count from the request. NaN means unknown.
 *
 * @param firstSoundMs when the silence with which the audio opens has been played
 * @param stallMs how long the player had nothing to play, in all. Holding the first audio back by as much avoids that
 */
public record Playback(double firstAudioMs, double firstSoundMs, double audioMs, double stallMs) {
    /** Of a request that is not speech, or brought none. */
    public static final Playback NONE = new Playback(Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    /** A stream that is without audio for longer than this has stalled. It is vLLM-Omni's threshold. */
    public static final double STALLED_MS = 100;

    /** A chunk of audio: when it came, and how long it plays. */
    public record Piece(double atMs, double audioMs) {}

    /**
     * That of these chunks.
     *
     * @param askedMs when it was asked for, on the chunks' clock
     * @param silenceMs how long it plays before its first sound; NaN if none is known
     */
    public static Playback of(List<Piece> chunks, double askedMs, double silenceMs) {
        if (chunks.isEmpty()) {
            return NONE;
        }
        return new Playback(
                chunks.getFirst().atMs() - askedMs,
                playedAtMs(chunks, silenceMs) - askedMs,
                chunks.stream().mapToDouble(Piece::audioMs).sum(),
                Stats.sum(stallsMs(chunks)));
    }

    /** Each silence of the player. */
    public static double[] stallsMs(List<Piece> chunks) {
        DoubleStream.Builder stalls = DoubleStream.builder();
        double dryAtMs = chunks.isEmpty() ? 0 : chunks.getFirst().atMs();
        for (Piece chunk : chunks) {
            if (chunk.atMs() > dryAtMs) {
                stalls.add(chunk.atMs() - dryAtMs);
            }
            dryAtMs = Math.max(dryAtMs, chunk.atMs()) + chunk.audioMs();
        }
        return stalls.build().toArray();
    }

    public boolean stalled() {
        return stallMs > STALLED_MS;
    }

    private static double playedAtMs(List<Piece> chunks, double placeMs) {
        double leftMs = placeMs;
        double dryAtMs = chunks.getFirst().atMs();
        for (Piece chunk : chunks) {
            double fromMs = Math.max(dryAtMs, chunk.atMs());
            // The slack is far below one sample, and keeps a sound that opens a chunk out of the chunk before.
            if (leftMs < chunk.audioMs() - 1e-6) {
                return fromMs + leftMs;
            }
            leftMs -= chunk.audioMs();
            dryAtMs = fromMs + chunk.audioMs();
        }
        return Double.NaN;
    }
}
