package bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Node;
import repro.base.Source;
import repro.client.Client;
import repro.client.HttpCall;
import repro.study.Study;
import tech.tablesaw.api.Table;

/** Runs one client once, and takes its measure from the server's log, its own result and its memory. */
record Trial(Client server, int port, Path scratch) {
    Map<String, Double> run(Contender contender, Scenario scenario) throws IOException {
        Path out = Files.createTempDirectory(scratch, scenario.name());
        server.call(HttpCall.get("/script/" + scenario.ttftUs() + "/" + scenario.gapUs()), 10);
        ProcessBuilder builder = new ProcessBuilder(contender.command(scenario, port, out))
                .redirectErrorStream(true)
                .redirectOutput(out.resolve("output.txt").toFile());
        builder.environment().put("VLLM_NO_USAGE_STATS", "1");
        // Reading a process's memory disturbs it a little, so only the scenarios that report memory do.
        boolean watched = scenario == Scenario.STREAMS || scenario == Scenario.LONG;
        TreeMap<Long, Double> memoryMb = new TreeMap<>();
        long startMs = System.currentTimeMillis();

        try (Child child = Child.start(builder)) {
            while (child.process().isAlive() && System.currentTimeMillis() - startMs < 600_000) {
                memoryMb.put(System.currentTimeMillis(), watched ? memoryMb(child.process()) : 0);
                Clock.sleep(0.25);
            }
        }
        double wallS = (System.currentTimeMillis() - startMs) / 1e3;
        JsonNode log = server.call(HttpCall.get("/log"), 30).json();
        if (log.get("answered").asInt() == 0) {
            throw Failure.run("%s sent nothing; see %s", contender, out);
        }
        long firstMs = log.get("first_epoch_ms").asLong();
        double spanS = log.get("span_s").asDouble();
        Map<String, Double> measures = new TreeMap<>(Map.of(
                "tokens_per_s",
                log.get("answered").asDouble() * Answer.TOKENS / spanS,
                "requests",
                log.get("answered").asDouble(),
                "first_request_s",
                (firstMs - startMs) / 1e3,
                "wall_s",
                wallS,
                "server_cpu",
                log.get("busy").asDouble(),
                "peak_mb",
                Stats.max(Stats.of(memoryMb.values(), Double::doubleValue)),
                "early_mb",
                memoryMb.floorEntry(firstMs + Math.round(300 * spanS)).getValue(),
                "late_mb",
                memoryMb.floorEntry(firstMs + Math.round(950 * spanS)).getValue()));
        measures.putAll(own(contender, out));
        measures.put("added_ms", measures.get("ttft_ms") - log.get("ttft_ms").asDouble());
        Disk.delete(out);
        return measures;
    }

    /** What the client itself reports. */
    private static Map<String, Double> own(Contender contender, Path out) {
        if (contender == Contender.FLOOR) {
            Node result = Source.of(out.resolve("output.txt")).json();
            return Map.of(
                    "ttft_ms",
                    result.get("ttft_ms").number(),
                    "late_ms",
                    result.get("late_ms").numberOrNaN());
        }
        Source file = Source.of(out.resolve(contender.result));
        Study study = repro.Repro.read(out.resolve(contender.result));
        if (contender.peer()) {
            return Map.of("ttft_ms", study.number("ttft_ms"));
        }
        Table requests = study.table("requests");
        double[] lateMs = requests.doubleColumn("late_ms").asDoubleArray();
        return Map.of(
                "ttft_ms",
                Stats.median(requests.doubleColumn("ttft_ms").asDoubleArray()),
                "late_ms",
                Stats.percentile(lateMs, 99),
                "late_first_half_ms",
                Stats.percentile(Arrays.copyOfRange(lateMs, 0, lateMs.length / 2), 99),
                "late_second_half_ms",
                Stats.percentile(Arrays.copyOfRange(lateMs, lateMs.length / 2, lateMs.length), 99),
                "sent",
                (double) requests.rowCount(),
                "timed_tokens",
                file.json()
                        .at("/repro/runs")
                        .members()
                        .values()
                        .iterator()
                        .next()
                        .get("timed_tokens")
                        .number());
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
