package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import java.util.Random;
import repro.base.Json;

/**
 * One streamed answer in vLLM's dialect, encoded ahead so that sending it costs the server next to nothing. Its id,
 * words and token ids are its own, and some of its words need escapes or are not ASCII.
 *
 * @param ends where each token's chunk ends; the first has the headers before it, and the last has the usage after it
 */
record Answer(ByteBuf bytes, int[] ends) {
    private static final List<String> WORDS = List.of(
            " the",
            " lighthouse",
            " keeper",
            ",",
            " who",
            " had",
            " never",
            " seen",
            " a",
            " storm",
            ".\n\n",
            " \"",
            " like",
            " it",
            " climbed",
            " 212",
            " steps",
            " to",
            " café",
            " and");

    static Answer of(int seed, int tokens) {
        Random random = new Random(seed);
        ObjectNode chunk = Json.object()
                .put("id", "chatcmpl-" + Long.toHexString(random.nextLong()))
                .put("object", "chat.completion.chunk")
                .put("created", 1_700_000_000 + seed)
                .put("model", "m");
        HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
        head.headers().set("Content-Type", "text/event-stream").set("Transfer-Encoding", "chunked");
        EmbeddedChannel encoder = new EmbeddedChannel(new HttpResponseEncoder());
        ByteBuf bytes = Unpooled.directBuffer();
        encode(encoder, head, bytes);
        int[] ends = new int[tokens];
        for (int i = 0; i < tokens; i++) {
            ObjectNode choice = chunk.putArray("choices").addObject().put("index", 0);
            choice.putObject("delta").put("content", WORDS.get(random.nextInt(WORDS.size())));
            choice.putNull("logprobs").put("finish_reason", i == tokens - 1 ? "length" : null);
            choice.putArray("token_ids").add(random.nextInt(50_000));
            ends[i] = encode(encoder, new DefaultHttpContent(event(chunk)), bytes);
        }
        chunk.putArray("choices");
        chunk.putObject("usage")
                .put("prompt_tokens", 16)
                .put("completion_tokens", tokens)
                .put("total_tokens", 16 + tokens);
        encode(encoder, new DefaultHttpContent(event(chunk)), bytes);
        ends[tokens - 1] = encode(encoder, new DefaultLastHttpContent(event("[DONE]")), bytes);
        return new Answer(Unpooled.unreleasableBuffer(bytes), ends);
    }

    int tokens() {
        return ends.length;
    }

    /** The chunks of the tokens from {@code from} up to {@code to}. */
    ByteBuf slice(int from, int to) {
        int start = from == 0 ? 0 : ends[from - 1];
        return bytes.slice(start, ends[to - 1] - start);
    }

    private static ByteBuf event(Object data) {
        return Unpooled.copiedBuffer("data: " + data + "\n\n", UTF_8);
    }

    private static int encode(EmbeddedChannel encoder, HttpObject message, ByteBuf into) {
        encoder.writeOutbound(message);
        for (ByteBuf part = encoder.readOutbound(); part != null; part = encoder.readOutbound()) {
            into.writeBytes(part);
            part.release();
        }
        return into.writerIndex();
    }
}
