package repro.builtin.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options and routes that both built-in engines have. It listens on loopback only. */
public final class Front {
    public static final ObjectMapper JSON = new ObjectMapper();
    private static final int LIMIT_BYTES = 1 << 20;

    /** Answers a POST. An IllegalArgumentException thrown before the reply starts is a 400. */
    public interface Route {
        void answer(JsonNode request, Reply reply) throws IOException;
    }

    @Option(names = "--model", required = true, description = "The model's file.")
    private Path model = Path.of("");

    @Option(names = "--name", description = "The name to serve it under.")
    private String name = "builtin";

    @Option(names = "--port", required = true, description = "The port on 127.0.0.1.")
    private int port;

    @Option(
            names = "--end-with-input",
            description = "Exit when standard input closes, as it does when the parent dies.")
    private boolean endWithInput;

    public Front() {}

    /** Runs an engine's command line. A later flag replaces an earlier one. */
    public static void run(Callable<Integer> engine, String... args) {
        System.exit(new CommandLine(engine)
                .setOverwrittenOptionsAllowed(true)
                .setExecutionExceptionHandler((error, _, _) -> {
                    System.err.println("error: " + error.getMessage());
                    return 1;
                })
                .execute(args));
    }

    public Path model() {
        return model;
    }

    public String name() {
        return name;
    }

    /** Serves until the process is ended. A route of /metrics gets a GET, and so an empty request. */
    public int serve(String version, Map<String, Route> routes) throws IOException, InterruptedException {
        // Nagle's algorithm would hold a token back for 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(Inet4Address.ofLiteral("127.0.0.1"), port), 4096);
        Map<String, Object> pages = Map.of(
                "/health", Map.of("status", "ok"),
                "/builtin", Map.of("version", version),
                "/v1/models", Map.of("object", "list", "data", List.of(Map.of("id", name, "object", "model"))));
        server.createContext("/", exchange -> handle(exchange, pages, routes));
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
        System.out.println("Serving " + name + " on 127.0.0.1:" + port);
        if (endWithInput) {
            System.in.transferTo(OutputStream.nullOutputStream());
            return 0;
        }
        Thread.currentThread().join();
        return 0;
    }

    private static void handle(HttpExchange exchange, Map<String, Object> pages, Map<String, Route> routes)
            throws IOException {
        try (exchange) {
            Reply reply = new Reply(exchange);
            String path = exchange.getRequestURI().getPath();
            byte[] body = exchange.getRequestBody().readNBytes(LIMIT_BYTES + 1);
            Route route = routes.get(path);
            try {
                if (pages.containsKey(path)) {
                    reply.json(200, pages.get(path));
                } else if (route == null) {
                    reply.error(404, "no such route");
                } else if (body.length > LIMIT_BYTES) {
                    reply.error(413, "a request may be 1 MiB at most");
                } else {
                    route.answer(JSON.readTree(body), reply);
                }
            } catch (JsonProcessingException e) {
                reply.error(400, "the request is not JSON");
            } catch (IllegalArgumentException e) {
                reply.error(400, String.valueOf(e.getMessage()));
            } catch (RuntimeException e) {
                reply.error(500, e.toString());
            }
        }
    }
}
