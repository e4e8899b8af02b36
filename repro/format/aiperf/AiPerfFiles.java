package repro.format.aiperf;

import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.File;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.audit.JsonValues;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Node;
import repro.base.Source;
import repro.page.Invocation;

/** AIPerf writes a summary and, beside it, its rows. Given either, this finds the other. */
record AiPerfFiles(Node summary, List<Node> rows) {
    private static final int MOST_NEIGHBOURS = 20;

    static boolean isSummary(Source source) {
        if (!source.isJson()) {
            return false;
        }
        Node first = source.documents().getFirst();
        Node metrics = metrics(first);
        return (first.get("aiperf_version").exists()
                        && first.get("input_config").exists())
                || Stream.of("request_latency", "request_throughput", "request_count", "error_request_count")
                                .filter(name -> metrics.get(name).get("unit").exists()
                                        && metrics.get(name).get("avg").exists())
                                .count()
                        >= (first.get("input_config").exists() ? 1 : 2);
    }

    static boolean isRows(Source source) {
        return source.isJson()
                && source.documents()
                        .getFirst()
                        .at("/metadata/request_start_ns")
                        .exists();
    }

    /** The versions of 2025 keep their metrics under {@code records}. */
    private static Node metrics(Node summary) {
        return summary.get("records").json().isObject() ? summary.get("records") : summary;
    }

    Node metrics() {
        return metrics(summary);
    }

    /** The rows that the summary is made of; none if they are only some of those, as in a file that was cut short. */
    List<Node> measured() {
        List<Node> measured = rows.stream()
                .filter(row -> !row.at("/metadata/benchmark_phase").textOr("").equals("warmup"))
                .toList();
        double[] latencies = latencies(measured);
        double meanMs = JsonValues.number(metrics().at("/request_latency/avg"));
        boolean sample = latencies.length < JsonValues.number(metrics().at("/request_count/avg"))
                && Math.abs(Stats.mean(latencies) - meanMs) > 1e-9 * meanMs;
        return sample ? List.of() : measured;
    }

    private static double[] latencies(List<Node> rows) {
        return Stats.of(rows, row -> JsonValues.number(row.at("/metrics/request_latency/value")));
    }

    /** Whether its requests belong to conversations. Its concurrency and its count are then of those. */
    boolean hasConversations() {
        Node config = summary.get("input_config");
        return JsonValues.number(summary.at("/branch_stats/children_spawned")) > 0
                || config.get("scenario").present()
                || JsonValues.number(
                                JsonValues.first(config, "/input/conversation/turn/mean", "/datasets/0/turns/mean"))
                        > 1
                || rows.stream().anyMatch(row -> JsonValues.number(row.at("/metadata/turn_index")) > 0);
    }

    static AiPerfFiles of(Source source) {
        boolean rows = isRows(source);
        if (!rows && !isSummary(source)) {
            throw Failure.input("%s: neither a summary of AIPerf nor its rows", source.name());
        }
        List<Node> none = List.of();
        Node absent = new Node(source.name(), "", MissingNode.getInstance());
        return neighbours(source, rows ? ".json" : ".jsonl")
                .filter(other -> rows ? isSummary(other) && other.documents().size() == 1 : isRows(other))
                .filter(other -> paired(source, other).sameRun())
                .findFirst()
                .map(other -> {
                    Invocation.inputs()
                            .addNeighbour(
                                    source.path().orElseThrow(), other.path().orElseThrow());
                    return paired(source, other);
                })
                .orElseGet(() ->
                        rows ? new AiPerfFiles(absent, source.documents()) : new AiPerfFiles(source.json(), none));
    }

    private static AiPerfFiles paired(Source one, Source other) {
        return isRows(one)
                ? new AiPerfFiles(other.json(), one.documents())
                : new AiPerfFiles(one.json(), other.documents());
    }

    /** Rows of another run would make false mismatches. A few figures that no two runs share show that these belong together. */
    private boolean sameRun() {
        double[] latencies = latencies(rows);
        return Stream.of("min", "max")
                .map(key -> JsonValues.number(metrics().get("request_latency").get(key)))
                .anyMatch(stated ->
                        Arrays.stream(latencies).anyMatch(latency -> Math.abs(latency - stated) <= 1e-9 * stated));
    }

    private static Stream<Source> neighbours(Source source, String ending) {
        return source.path().stream()
                .flatMap(path -> Stream.ofNullable(
                                Disk.folderOf(path).toFile().listFiles((_, name) -> name.endsWith(ending)))
                        .flatMap(Arrays::stream))
                // AIPerf's own names first.
                .sorted(Comparator.comparing((File file) -> !file.getName().contains("profile_export"))
                        .thenComparing(File::getName))
                .limit(MOST_NEIGHBOURS)
                .flatMap(file -> {
                    try {
                        return Stream.of(Source.of(file.toPath()));
                    } catch (Failure e) {
                        return Stream.empty();
                    }
                });
    }
}
