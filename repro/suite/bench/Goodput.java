package repro.suite.bench;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import repro.base.Fmt;
import repro.result.Request;

/** The limits of --goodput, in milliseconds by "ttft", "tpot" or "e2el". */
record Goodput(Map<String, Double> limitsMs) {
    boolean given() {
        return !limitsMs.isEmpty();
    }

    /** Whether the request met the limits, timed from its send as vLLM times it. */
    boolean met(Request request) {
        return met(request, 0);
    }

    /** The same as its user would see it, with the wait behind the cap counted in. */
    boolean metWithWait(Request request) {
        return met(request, 1e3 * request.send().queuedS());
    }

    /**
     * An answer of one token has no time per token, and so cannot miss that limit. A buffered one has no time to first
     * token, and only its end is sure to have come by then.
     */
    private boolean met(Request request, double waitedMs) {
        return request.ok()
                && !exceeds(
                        "ttft", waitedMs + (Double.isNaN(request.ttftMs()) ? request.latencyMs() : request.ttftMs()))
                && !exceeds("tpot", request.tpotMs())
                && !exceeds("e2el", waitedMs + request.latencyMs());
    }

    private boolean exceeds(String key, double ms) {
        return ms > limitsMs.getOrDefault(key, Double.POSITIVE_INFINITY);
    }

    /** Such as "1000 ms to the first token and 50 ms a token". */
    String words() {
        return limitsMs.entrySet().stream()
                .map(limit -> Fmt.number(limit.getValue())
                        + switch (limit.getKey()) {
                            case "ttft" -> " ms to the first token";
                            case "tpot" -> " ms a token";
                            default -> " ms in all";
                        })
                .collect(joining(" and "));
    }
}
