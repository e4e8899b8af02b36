package repro.suite.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import repro.analysis.Stats;
import repro.base.Json;
import repro.base.Node;
import repro.client.Completion;
import repro.result.Request;

/** A request as the journal and the record keep it. Its times count from the start of its run. */
final class RequestRows {
    private RequestRows() {}

    /** @param sentTokens the prompt's length by our own tokenizer, which stands in where the server gives no count */
    static Request timed(Completion answer, int sentTokens, double requiredTokens, double startS) {
        Request timed = answer.request(requiredTokens);
        Request.Send send = timed.send();
        Request.Tokens tokens = timed.tokens();
        return new Request(
                timed.status(),
                timed.error(),
                new Request.Send(send.plannedS() - startS, send.sentS() - startS, send.queuedS()),
                timed.times(),
                new Request.Tokens(
                        Stats.known(tokens.input(), sentTokens),
                        tokens.output(),
                        tokens.required(),
                        tokens.paced(),
                        sentTokens,
                        tokens.cached(),
                        tokens.timed()));
    }

    static Request read(Node row) {
        Node chunks = row.get("chunks_us");
        chunks.require(
                chunks.json().isArray() && chunks.json().valueStream().allMatch(JsonNode::isNumber),
                "a list of numbers");
        double output = row.get("tokens_in_doubt").flag()
                ? Double.NaN
                : row.get("output_tokens").number();
        return new Request(
                row.get("status").as(Request.Status.class),
                row.get("error").textOr(""),
                new Request.Send(
                        seconds(row.get("planned_us")), seconds(row.get("sent_us")), seconds(row.get("queued_us"))),
                Request.Times.ofChunks(
                        chunks.json()
                                .valueStream()
                                .mapToDouble(us -> us.doubleValue() / 1e6)
                                .toArray(),
                        seconds(row.get("latency_us"))),
                new Request.Tokens(
                        row.get("input_tokens").number(),
                        output,
                        row.get("required_tokens").numberOrNaN(),
                        row.get("paced_tokens").present()
                                ? row.get("paced_tokens").number()
                                : output - 1,
                        row.get("prompt_tokens").integer(),
                        row.get("cached_tokens").numberOrNaN(),
                        row.get("timed_tokens").integer()));
    }

    /**
     * Times are whole microseconds, which are shorter and quicker to write than fractions of a second.
     *
     * @param unshownChunks how many of its first chunks vLLM's client would not have timed
     */
    static ObjectNode write(int index, Request request, int unshownChunks, String text) {
        ObjectNode row = Json.object()
                .put("index", index)
                .put("ok", request.ok())
                .put("status", request.status().toString())
                .put("planned_us", micros(request.send().plannedS()))
                .put("queued_us", micros(request.send().queuedS()))
                .put("sent_us", micros(request.send().sentS()))
                .put("latency_us", micros(request.times().doneS()))
                .put("prompt_tokens", (int) request.tokens().sent())
                .put("input_tokens", (int) request.tokens().input())
                .put("timed_tokens", (int) request.tokens().timed());
        putIfKnown(row, "output_tokens", request.tokens().output());
        if (Double.isNaN(request.tokens().output())) {
            row.put("tokens_in_doubt", true);
        }
        if (request.ok() && request.tokens().paced() != request.tokens().output() - 1) {
            row.put("paced_tokens", (int) request.tokens().paced());
        }
        putIfKnown(row, "required_tokens", request.tokens().required());
        putIfKnown(row, "cached_tokens", request.tokens().cached());
        if (unshownChunks > 0) {
            row.put("unshown_chunks", unshownChunks);
        }
        if (!request.ok()) {
            row.put("error", request.error());
        }
        double[] chunksS = request.times().chunksS();
        long[] chunksUs = new long[chunksS.length];
        for (int i = 0; i < chunksUs.length; i++) {
            chunksUs[i] = micros(chunksS[i]);
        }
        return row.putPOJO("chunks_us", chunksUs).put("text", text);
    }

    private static void putIfKnown(ObjectNode row, String key, double count) {
        if (!Double.isNaN(count)) {
            row.put(key, (int) count);
        }
    }

    private static long micros(double seconds) {
        return Math.round(seconds * 1e6);
    }

    private static double seconds(Node micros) {
        return micros.number() / 1e6;
    }
}
