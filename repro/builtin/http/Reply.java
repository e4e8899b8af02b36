package repro.builtin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.Map;

/** The answer to one request: a JSON value or a stream. */
public final class Reply {
    private final HttpExchange exchange;
    private boolean started;

    Reply(HttpExchange exchange) {
        this.exchange = exchange;
    }

    public void json(int status, Object value) throws IOException {
        start(status, "application/json");
        bytes(Front.JSON.writeValueAsBytes(value));
    }

    public void start(int status, String contentType) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", contentType);
        exchange.sendResponseHeaders(status, 0);
        started = true;
    }

    public void bytes(byte[] bytes) throws IOException {
        exchange.getResponseBody().write(bytes);
        exchange.getResponseBody().flush();
    }

    /** Sends one server-sent event. A string goes as it is; anything else as JSON. */
    public void event(Object data) throws IOException {
        bytes(("data: " + (data instanceof String text ? text : Front.JSON.writeValueAsString(data)) + "\n\n")
                .getBytes(UTF_8));
    }

    void error(int status, String message) throws IOException {
        Object error = Map.of("error", Map.of("message", message));
        if (started) {
            event(error);
        } else {
            json(status, error);
        }
    }
}
