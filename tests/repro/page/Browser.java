package repro.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import repro.base.Json;

/** Headless Chromium, driven through ChromeDriver on loopback. */
final class Browser implements AutoCloseable {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process driver;
    private String session = "";

    Browser(Path profile) throws IOException, InterruptedException {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root with its sandbox on.
            flags.add("--no-sandbox");
        }
        driver = new ProcessBuilder("chromedriver", "--port=0")
                .redirectErrorStream(true)
                .start();
        try {
            String port = driver.inputReader()
                    .lines()
                    .filter(line -> line.contains("started successfully on port"))
                    .findFirst()
                    .orElseThrow()
                    .replaceAll("\\D", "");
            session = "http://127.0.0.1:" + port + "/session";
            JsonNode started = post(
                    "",
                    Map.of("capabilities", Map.of("alwaysMatch", Map.of("goog:chromeOptions", Map.of("args", flags)))));
            session += "/" + started.get("sessionId").asText();
        } catch (IOException | RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    void open(Path page, int width, int height) throws IOException, InterruptedException {
        post(
                "/goog/cdp/execute",
                Map.of(
                        "cmd",
                        "Emulation.setDeviceMetricsOverride",
                        "params",
                        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false)));
        post("/url", Map.of("url", page.toUri().toString()));
    }

    /** Runs a script in the page, and returns what it passes to its first argument. */
    JsonNode run(String script) throws IOException, InterruptedException {
        return post("/execute/async", Map.of("script", script, "args", List.of()));
    }

    @Override
    public void close() {
        if (!session.endsWith("/session") && !session.isEmpty()) {
            // Ending the session lets Chromium remove its temporary files.
            http.sendAsync(
                            HttpRequest.newBuilder(URI.create(session))
                                    .timeout(Duration.ofSeconds(20))
                                    .DELETE()
                                    .build(),
                            HttpResponse.BodyHandlers.discarding())
                    .exceptionally(_ -> null)
                    .join();
        }
        List<ProcessHandle> processes = new ArrayList<>(driver.descendants().toList());
        processes.add(driver.toHandle());
        processes.forEach(ProcessHandle::destroyForcibly);
        driver.onExit().join();
        http.close();
    }

    private JsonNode post(String path, Object body) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create(session + path))
                        .timeout(Duration.ofMinutes(2))
                        .POST(HttpRequest.BodyPublishers.ofString(
                                Json.tree(body).toString()))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Json.MAPPER.readTree(response.body()).get("value");
    }
}
