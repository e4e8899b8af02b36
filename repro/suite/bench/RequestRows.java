package repro.suite.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.base.Json;
import repro.base.Node;
import repro.client.Completion;
import repro.client.Speech;
import repro.engine.speech.Sound;
import repro.result.Playback;
import repro.result.Request;

/** A request as the journal and the record keep it. Its times count from the start of its run. */
final class RequestRows {
    private RequestRows() {}

    /** @param sentTokens the prompt's length by our own tokenizer, which stands in where the server gives no count */
    static Request timed(Completion answer, int turn, int sentTokens, double requiredTokens, double startS) {
        Request timed = answer.request(requiredTokens);
        Request.Tokens tokens = timed.tokens();
        return new Request(
                timed.status(),
                timed.error(),
                timed.send().since(startS),
                timed.times(),
                new Request.Tokens(
                        Stats.known(tokens.input(), sentTokens),
                        tokens.output(),
                        tokens.required(),
                        tokens.paced(),
                        sentTokens,
                        tokens.cached(),
                        tokens.timed()),
                turn,
                Playback.NONE);
    }

    /** A row of speech has no tokens. */
    static Request read(Node row) {
        boolean text = !row.get("speech").flag();
        double doneS = seconds(row.get("latency_us"));
        return new Request(
                row.get("status").as(Request.Status.class),
                row.get("error").textOr(""),
                new Request.Send(
                        seconds(row.get("planned_us")), seconds(row.get("sent_us")), seconds(row.get("queued_us"))),
                Request.Times.ofChunks(text ? chunksS(row) : new double[0], doneS),
                text ? tokens(row) : Request.Tokens.of(Double.NaN, Double.NaN),
                row.get("turn").present() ? row.get("turn").integer() : 1,
                row.get("chunk_samples").present() ? playback(row) : Playback.NONE);
    }

    private static double[] chunksS(Node row) {
        Node chunks = row.get("chunks_us");
        chunks.require(
                chunks.json().isArray() && chunks.json().valueStream().allMatch(JsonNode::isNumber),
                "a list of numbers");
        return chunks.json()
                .valueStream()
                .mapToDouble(us -> us.doubleValue() / 1e6)
                .toArray();
    }

    private static Request.Tokens tokens(Node row) {
        double output = row.get("tokens_in_doubt").flag()
                ? Double.NaN
                : row.get("output_tokens").number();
        return new Request.Tokens(
                row.get("input_tokens").number(),
                output,
                row.get("required_tokens").numberOrNaN(),
                row.get("paced_tokens").present() ? row.get("paced_tokens").number() : output - 1,
                row.get("prompt_tokens").integer(),
                row.get("cached_tokens").numberOrNaN(),
                row.get("timed_tokens").integer());
    }

    private static Playback playback(Node row) {
        double[] atS = chunksS(row);
        double[] samples = row.get("chunk_samples").numbers();
        double rate = row.get("sample_rate").number();
        row.get("chunk_samples").require(samples.length == atS.length, "one count for each chunk");
        row.get("sample_rate").require(rate > 0, "above 0");
        return Playback.of(
                IntStream.range(0, atS.length)
                        .mapToObj(i -> new Playback.Piece(1e3 * atS[i], 1e3 * samples[i] / rate))
                        .toList(),
                0,
                row.get("silence_ms").numberOrNaN());
    }

    /** What every row starts with. */
    static ObjectNode sent(int index, Request.Send send, double doneS) {
        return Json.object()
                .put("index", index)
                .put("planned_us", micros(send.plannedS()))
                .put("queued_us", micros(send.queuedS()))
                .put("sent_us", micros(send.sentS()))
                .put("latency_us", micros(doneS));
    }

    static ObjectNode ended(ObjectNode row, Request.Status status, String error) {
        row.put("ok", status == Request.Status.OK).put("status", status.toString());
        return status == Request.Status.OK ? row : row.put("error", error);
    }

    /** Adds when each piece of audio came, and what is in the whole. */
    static void heard(ObjectNode row, List<Speech.Arrival> arrivals, int rate, Sound sound) {
        row.put("sample_rate", rate).put("flaw", sound.flaw()).set("silence_ms", Json.tree(sound.silenceMs()));
        for (Speech.Arrival arrival : arrivals) {
            row.withArrayProperty("chunks_us").add(micros(arrival.offsetS()));
            row.withArrayProperty("chunk_samples").add(arrival.samples());
        }
    }

    /**
     * Times are whole microseconds, which are shorter and quicker to write than fractions of a second.
     *
     * @param unshownChunks how many of its first chunks vLLM's client would not have timed
     */
    static ObjectNode write(int index, Request request, int unshownChunks, String text) {
        ObjectNode row = ended(sent(index, request.send(), request.times().doneS()), request.status(), request.error())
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
        if (request.turn() > 1) {
            row.put("turn", request.turn());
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
