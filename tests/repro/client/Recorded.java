package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpHeaders;

/** An exchange on a fake clock. */
final class Recorded {
    final Exchange exchange = new Exchange();

    Recorded(String contentType) {
        exchange.status = 200;
        exchange.headers = new DefaultHttpHeaders().set("Content-Type", contentType);
    }

    Recorded() {
        this("text/event-stream");
    }

    Recorded bytes(int atMs, byte[] bytes) {
        byte[] read = new byte[Body.LABEL_BYTES + bytes.length];
        System.arraycopy(bytes, 0, read, Body.LABEL_BYTES, bytes.length);
        exchange.append(read, bytes.length, atMs * 1_000_000L);
        exchange.endedNs = atMs * 1_000_000L;
        return this;
    }

    /** Single quotes stand for double ones. */
    Recorded event(int atMs, String json) {
        return bytes(atMs, ("data: " + json.replace('\'', '"') + "\n\n").getBytes(UTF_8));
    }

    Recorded delta(int atMs, String delta) {
        return event(atMs, "{'choices':[{'delta':" + delta + "}]}");
    }

    Completion finish(int atMs) {
        return event(atMs, "{'choices':[{'delta':{},'finish_reason':'stop'}]}")
                .event(atMs, "[DONE]")
                .completion();
    }

    Completion completion() {
        return Completion.of(exchange);
    }
}
