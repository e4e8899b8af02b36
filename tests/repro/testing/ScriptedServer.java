package repro.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import repro.base.Clock;
import repro.base.Json;

/** A server on loopback that does as a test says. It stands in for no engine outside tests. */
public final class ScriptedServer implements AutoCloseable {
    /** A request, and the means to answer it. */
    public record Call(HttpExchange http, JsonNode body) {
        public void send(int status, String type, byte[] bytes) throws IOException {
            start(status, type);
            write(bytes);
        }

        public void json(Object value) throws IOException {
            send(200, "application/json", Json.tree(value).toString().getBytes(UTF_8));
        }

        public void start(int status, String type) throws IOException {
            http.getResponseHeaders().set("Content-Type", type);
            http.sendResponseHeaders(status, 0);
        }

        public void write(byte[] bytes) throws IOException {
            http.getResponseBody().write(bytes);
            http.getResponseBody().flush();
        }

        public void event(String data) throws IOException {
            write(("data: " + data + "\n\n").getBytes(UTF_8));
        }

        /** A whole answer in vLLM's manner, on absolute deadlines. */
        public void tokens(int count, double gapS, String word, int cached) throws IOException {
            start(200, "text/event-stream");
            double startS = Clock.now();
            for (int i = 0; i < count; i++) {
                Clock.sleepUntil(startS + (i + 1) * gapS);
                String text = body.has("messages")
                        ? "\"delta\":{\"content\":" + Json.tree(word) + "}"
                        : "\"text\":" + Json.tree(word);
                event("{\"id\":\"x\",\"choices\":[{" + text + ",\"token_ids\":[7],\"finish_reason\":"
                        + (i == count - 1 ? "\"length\"" : "null") + "}]}");
            }
            event("{\"choices\":[],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":" + count
                    + ",\"prompt_tokens_details\":{\"cached_tokens\":" + cached + "}}}");
            event("[DONE]");
        }

        public int maxTokens() {
            return body.path("max_tokens").asInt();
        }

        public boolean warmUp() {
            return body.toString().contains("Warm-up");
        }
    }

    /** Answers a call. */
    public interface Script {
        void answer(Call call) throws IOException;
    }

    /** The POSTs so far. */
    public final List<Call> posts = new CopyOnWriteArrayList<>();

    private final Map<String, Script> pages = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    public ScriptedServer(Script script) {
        this(0, script);
    }

    public ScriptedServer(int port, Script script) {
        this(port, null, script);
    }

    /** Speaks HTTPS if given a context. */
    public ScriptedServer(int port, @Nullable SSLContext tls, Script script) {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", "1000");
        try {
            InetSocketAddress address = new InetSocketAddress(Inet4Address.ofLiteral("127.0.0.1"), port);
            server = tls == null ? HttpServer.create(address, 1024) : HttpsServer.create(address, 1024);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        page("/v1/models", call -> call.json(Map.of("data", List.of(Map.of("id", "scripted")))));
        server.createContext("/", http -> {
            try (http) {
                Call call = new Call(
                        http, Json.MAPPER.readTree(http.getRequestBody().readAllBytes()));
                if (http.getRequestMethod().equals("POST")) {
                    posts.add(call);
                    script.answer(call);
                } else {
                    pages.getOrDefault(
                                    http.getRequestURI().getPath(),
                                    missing -> missing.send(404, "text/plain", new byte[0]))
                            .answer(call);
                }
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    /** Gives every request the tokens that it asks for, at this pace. */
    public static ScriptedServer steady(double gapS) {
        return new ScriptedServer(call -> call.tokens(call.maxTokens(), call.warmUp() ? 0 : gapS, " word", 0));
    }

    public ScriptedServer page(String path, Script script) {
        pages.put(path, script);
        return this;
    }

    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
