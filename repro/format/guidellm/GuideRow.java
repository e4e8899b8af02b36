package repro.format.guidellm;

import java.util.Map;
import java.util.TreeMap;
import repro.audit.JsonValues;
import repro.base.Node;
import repro.result.Request;

/**
 * One request of GuideLLM, whose raw times are in epoch seconds.
 *
 * @param old whether it is in the unversioned schema, which lasted until 0.3
 */
record GuideRow(Node node, boolean old) {
    private double time(String oldKey, String key) {
        return JsonValues.number(
                old ? node.at(oldKey) : node.at("/info/timings").get(key));
    }

    double startS() {
        return time("/start_time", "request_start");
    }

    double endS() {
        return time("/end_time", "request_end");
    }

    double firstS() {
        return time("/first_token_time", "first_token_iteration");
    }

    double lastS() {
        return time("/last_token_time", "last_token_iteration");
    }

    double promptTokens() {
        return JsonValues.number(node.get("prompt_tokens"));
    }

    double tokens() {
        return JsonValues.number(node.get("output_tokens"));
    }

    double tokensPerChunk() {
        return tokens() / JsonValues.number(node.at("/info/timings/token_iterations"));
    }

    /** @param scheduled whether its sends had planned times; otherwise the tool plans them all for the start */
    Request request(double originS, boolean scheduled) {
        double plannedS = time("/scheduler_info/targeted_start_time", "targeted_start");
        return Request.ok(
                new Request.Send(scheduled ? plannedS - originS : Double.NaN, startS() - originS, 0),
                Request.Times.of(firstS() - startS(), lastS() - startS(), endS() - startS()),
                Request.Tokens.of(promptTokens(), tokens()));
    }

    /** Its derived fields, by the tool's definitions. */
    Map<String, Double> metrics() {
        double fromS = old ? firstS() : startS();
        double toS = old || Double.isFinite(lastS()) ? lastS() : endS();
        return new TreeMap<>(Map.of(
                "request_latency",
                endS() - startS(),
                "time_to_first_token_ms",
                1e3 * (firstS() - startS()),
                "time_per_output_token_ms",
                1e3 * (toS - fromS) / tokens(),
                "inter_token_latency_ms",
                tokens() > 1 ? 1e3 * (lastS() - firstS()) / (tokens() - 1) : Double.NaN));
    }
}
