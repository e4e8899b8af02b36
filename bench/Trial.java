package bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Json;
import repro.client.Client;
import repro.client.HttpCall;

/** Runs one client once, and judges each time that it reports against the server's log of the same request. */
record Trial(Client server, int port, Path scratch) {
    private static final int LIMIT_MS = 900_000;

    /** The part of a result in vLLM's shape that is judged, in seconds. The server's log has the same shape. */
    private record Times(double[] ttfts, double[][] itls) {}

    Map<String, Double> run(Contender contender, Scenario scenario) throws IOException {
        Path out = Files.createTempDirectory(scratch, scenario.name());
        Path output = scratch.resolve("output.txt");
        server.call(
                HttpCall.get(Fmt.of(
                        "/script/%d/%d/%d/%d",
                        scenario.ttftUs(), scenario.gapUs(), scenario.outputTokens(), scenario.requests())),
                60);
        ProcessBuilder builder = new ProcessBuilder(contender.command(scenario, port, out))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("VLLM_NO_USAGE_STATS", "1");
        if (scenario.secure()) {
            builder.environment()
                    .put(
                            "SSL_CERT_FILE",
                            scratch.resolve(TimingServer.CERTIFICATE).toString());
        }
        TreeMap<Long, Double> memoryMb = new TreeMap<>();
        long startMs = System.currentTimeMillis();
        try (Child child = Child.start(builder)) {
            while (child.process().isAlive() && System.currentTimeMillis() - startMs < LIMIT_MS) {
                memoryMb.put(System.currentTimeMillis(), scenario.watchesMemory() ? memoryMb(child.process()) : 0);
                Clock.sleep(scenario.watchesMemory() ? 0.02 : 0.1);
            }
        }
        JsonNode log = server.call(HttpCall.get("/log"), 60).json();
        if (log.get("answered").asInt() != scenario.requests() || !Files.exists(out.resolve(Contender.RESULT))) {
            throw Failure.run("%s did not finish %s; see %s", contender, scenario.name(), output);
        }
        long firstMs = log.get("first_epoch_ms").asLong();
        double spanS = log.get("span_s").asDouble();
        Map<String, Double> measures = new TreeMap<>();
        measures.put("tokens_per_s", scenario.requests() * scenario.outputTokens() / spanS);
        measures.put("first_request_s", (firstMs - startMs) / 1e3);
        measures.put("server_cpu", log.get("busy").asDouble());
        if (scenario.watchesMemory()) {
            measures.put("peak_mb", Stats.max(Stats.of(memoryMb.values(), Double::doubleValue)));
            measures.put(
                    "sending_mb",
                    Stats.max(Stats.of(
                            memoryMb.subMap(firstMs, firstMs + Math.round(1e3 * spanS))
                                    .values(),
                            Double::doubleValue)));
        }
        Times told = Json.MAPPER.readValue(out.resolve(Contender.RESULT).toFile(), Times.class);
        if (scenario.gapUs() >= 0) {
            measures.putAll(errors(told, Json.MAPPER.treeToValue(log, Times.class)));
        }
        measures.put(
                "untimed_chunks",
                (double) scenario.requests() * (scenario.outputTokens() - 1)
                        - Stream.of(told.itls).mapToInt(gaps -> gaps.length).sum());
        if (contender == Contender.REPRO || contender == Contender.UNPOLLED) {
            double[] pausesMs = Json.MAPPER.readTree(out.resolve("run.json").toFile()).findValues("pauses").stream()
                    .flatMap(JsonNode::valueStream)
                    .mapToDouble(pause -> pause.get("ms").asDouble())
                    .toArray();
            measures.put("pauses", (double) pausesMs.length);
            measures.put("longest_pause_ms", DoubleStream.of(pausesMs).max().orElse(0));
        }
        Disk.delete(out);
        return measures;
    }

    private static Map<String, Double> errors(Times told, Times truth) {
        double[] firstMs = errorsMs(told.ttfts, truth.ttfts).toArray();
        double[] gapsMs = IntStream.range(0, truth.itls.length)
                .boxed()
                .flatMapToDouble(i -> errorsMs(told.itls[i], truth.itls[i]))
                .toArray();
        return Map.of(
                "first_median_ms", Stats.median(firstMs),
                "first_p99_ms", Stats.percentile(firstMs, 99),
                "p99_gap_ms", 1e3 * Math.abs(p99(told.itls) - p99(truth.itls)),
                "each_gap_p99_ms", Stats.percentile(gapsMs, 99));
    }

    private static DoubleStream errorsMs(double[] toldS, double[] trueS) {
        return IntStream.range(0, Math.min(toldS.length, trueS.length))
                .mapToDouble(i -> 1e3 * Math.abs(toldS[i] - trueS[i]));
    }

    private static double p99(double[][] gaps) {
        return Stats.percentile(
                Stream.of(gaps).flatMapToDouble(DoubleStream::of).toArray(), 99);
    }

    /** The proportional set size of a process tree, which counts shared pages once. */
    private static double memoryMb(Process root) {
        return Stream.concat(Stream.of(root.toHandle()), root.descendants())
                .mapToDouble(process -> {
                    try {
                        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/smaps_rollup")).stream()
                                .filter(line -> line.startsWith("Pss:"))
                                .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) / 1024)
                                .sum();
                    } catch (IOException e) {
                        return 0;
                    }
                })
                .sum();
    }
}
