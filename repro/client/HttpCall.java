package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import repro.base.Failure;
import repro.base.Fmt;

/**
 * An HTTP request whose body is already encoded. One without a body is a GET.
 *
 * @param length how much of {@code body} is sent. The client copies that at once, so one array may serve for every request
 * @param headers added to the usual ones, or sent in place of one with the same name
 */
public record HttpCall(String path, byte[] body, int length, Map<String, String> headers, Limit limit) {
    private static final Pattern UNSAFE_IN_ID = Pattern.compile("[^A-Za-z0-9_.:-]+");

    /** The most tokens that the body asks for, and the field that says so. */
    public record Limit(String field, int tokens) {
        public static final Limit NONE = new Limit("", 0);

        public static Limit in(JsonNode body) {
            String field = body.has("max_completion_tokens") ? "max_completion_tokens" : "max_tokens";
            return new Limit(field, body.path(field).asInt());
        }
    }

    public HttpCall(String path, byte[] body, Map<String, String> headers) {
        this(path, body, body.length, headers, Limit.NONE);
    }

    public static HttpCall get(String path) {
        return new HttpCall(path, new byte[0], Map.of());
    }

    public static HttpCall post(String path, JsonNode body) {
        byte[] bytes = body.toString().getBytes(UTF_8);
        return new HttpCall(path, bytes, bytes.length, Map.of(), Limit.in(body));
    }

    /** The bytes are JSON, and are sent as they are. */
    public static HttpCall post(String path, byte[] body) {
        return new HttpCall(path, body, Map.of());
    }

    /** Sets X-Request-Id, keeping only what a header can safely hold. */
    public HttpCall withId(String text) {
        String safe = UNSAFE_IN_ID.matcher(text).replaceAll("-");
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.put("X-Request-Id", safe.substring(0, Math.min(180, safe.length())));
        return new HttpCall(path, body, length, all, limit);
    }

    public Optional<String> id() {
        return Optional.ofNullable(headers.get("X-Request-Id"));
    }

    /** Adds headers of the user's. A message never quotes a value, which may be a key. */
    public HttpCall withHeaders(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(headers);
        more.forEach((name, value) -> {
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || name.matches("(?i)content-length|transfer-encoding")) {
                throw Failure.input("'%s' is not the name of a header that can be set", Fmt.line(name));
            }
            if (!value.matches("[\\p{Print}\\t]*")) {
                throw Failure.input("the header %s holds a line break or a character that is not ASCII", name);
            }
            all.put(name, value.strip());
        });
        return new HttpCall(path, body, length, all, limit);
    }
}
