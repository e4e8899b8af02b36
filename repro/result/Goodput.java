package repro.result;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import repro.analysis.Stats;
import repro.base.Fmt;

/** The limits of --goodput, in milliseconds by the id of a time: ttft, tpot or e2el, and for speech audio_ttfp, first_sound or stall. */
public record Goodput(Map<String, Double> limitsMs) {
    /** So many tokens may come in one step. */
    private static final int ONE_STEP = 8;

    private static final Pattern LIMIT = Pattern.compile("(ttft|tpot|e2el):(\\d*\\.?\\d+(?:[eE][-+]?\\d+)?)");

    /** The limits among a workload's settings. What cannot be read as one is passed over. */
    public static Goodput of(Workload workload) {
        Map<String, Double> limits = new LinkedHashMap<>();
        LIMIT.matcher(workload.setting("goodput"))
                .results()
                .forEach(limit -> limits.put(limit.group(1), Double.valueOf(limit.group(2))));
        return new Goodput(limits);
    }

    public boolean given() {
        return !limitsMs.isEmpty();
    }

    /** Whether the request met the limits, timed from its send as vLLM times it. */
    public boolean met(Request request) {
        return met(request, 0);
    }

    /** The same as its user would see it, with the wait behind the cap counted in. */
    public boolean metWithWait(Request request) {
        return met(request, 1e3 * request.send().queuedS());
    }

    /**
     * Whether it has no time per token, and its whole latency does not prove that it kept to that limit. An answer that is
     * over in one step cannot miss it.
     */
    public boolean unproven(Request request) {
        double tokens = request.tokens().output();
        return request.ok()
                && request.tokens().paced() == 0
                && limitsMs.containsKey("tpot")
                && (Double.isNaN(tokens) || (tokens > ONE_STEP && exceeds("tpot", request.latencyMs() / (tokens - 1))));
    }

    /** A buffered answer has no time to first token, and only its end is sure to have come by then. */
    private boolean met(Request request, double waitedMs) {
        return request.ok()
                && !exceeds(
                        "ttft", waitedMs + (Double.isNaN(request.ttftMs()) ? request.latencyMs() : request.ttftMs()))
                && !exceeds("tpot", request.tpotMs())
                && !unproven(request)
                && heard(request.playback(), waitedMs)
                && !exceeds("e2el", waitedMs + request.latencyMs());
    }

    /** Audio with no sound in it meets no limit on the first sound. */
    private boolean heard(Playback playback, double waitedMs) {
        return !exceeds("audio_ttfp", waitedMs + playback.firstAudioMs())
                && !exceeds("first_sound", waitedMs + Stats.known(playback.firstSoundMs(), Double.MAX_VALUE))
                && !exceeds("stall", playback.stallMs());
    }

    private boolean exceeds(String key, double ms) {
        return ms > limitsMs.getOrDefault(key, Double.POSITIVE_INFINITY);
    }

    /** Such as "1000 ms to the first token and 50 ms a token". */
    public String words() {
        return limitsMs.entrySet().stream()
                .map(limit -> Fmt.number(limit.getValue())
                        + switch (limit.getKey()) {
                            case "ttft" -> " ms to the first token";
                            case "tpot" -> " ms a token";
                            case "audio_ttfp" -> " ms to the first audio";
                            case "first_sound" -> " ms to the first sound";
                            case "stall" -> " ms of stalls";
                            default -> " ms in all";
                        })
                .collect(joining(" and "));
    }
}
