package repro.format;

import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.File;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Node;
import repro.base.Source;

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

    /** The rows that the summary is made of. */
    List<Node> measured() {
        return rows.stream()
                .filter(row -> !row.at("/metadata/benchmark_phase").textOr("").equals("warmup"))
                .toList();
    }

    static AiPerfFiles of(Source source) {
        boolean rows = isRows(source);
        List<Node> none = List.of();
        Node absent = new Node(source.name(), "", MissingNode.getInstance());
        return neighbours(source, rows ? ".json" : ".jsonl")
                .filter(other -> rows ? isSummary(other) && other.documents().size() == 1 : isRows(other))
                .map(other -> rows
                        ? new AiPerfFiles(other.json(), source.documents())
                        : new AiPerfFiles(source.json(), other.documents()))
                .filter(AiPerfFiles::sameRun)
                .findFirst()
                .orElseGet(() ->
                        rows ? new AiPerfFiles(absent, source.documents()) : new AiPerfFiles(source.json(), none));
    }

    /** Rows of another run would make false mismatches. A few figures that no two runs share show that these belong together. */
    private boolean sameRun() {
        double[] latencies = Stats.of(rows, row -> JsonValues.number(row.at("/metrics/request_latency/value")));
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
