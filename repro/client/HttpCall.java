package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** An HTTP request, encoded before it is due. One without a body is a GET. */
public record HttpCall(String path, byte[] body, Optional<String> id) {
    public static HttpCall get(String path) {
        return new HttpCall(path, new byte[0], Optional.empty());
    }

    public static HttpCall post(String path, JsonNode body) {
        return new HttpCall(path, body.toString().getBytes(UTF_8), Optional.empty());
    }

    /** Sets X-Request-Id, keeping only what a header can safely hold. */
    public HttpCall withId(String text) {
        String safe = text.replaceAll("[^A-Za-z0-9_.:-]+", "-");
        return new HttpCall(path, body, Optional.of(safe.substring(0, Math.min(180, safe.length()))));
    }
}
