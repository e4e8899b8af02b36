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
        Node first = source.documents().getFirst();
        return first.get("aiperf_version").exists()
                || (first.at("/request_latency/unit").exists()
                        && first.get("input_config").exists());
    }

    static boolean isRows(Source source) {
        return source.documents().getFirst().at("/metadata/request_start_ns").exists();
    }

    static AiPerfFiles of(Source source) {
        boolean summary = isSummary(source);
        List<Node> none = List.of();
        Node absent = new Node(source.name(), "", MissingNode.getInstance());
        return neighbours(source, summary ? ".jsonl" : ".json")
                .filter(other -> summary ? isRows(other) : isSummary(other))
                .map(other -> summary
                        ? new AiPerfFiles(source.json(), other.documents())
                        : new AiPerfFiles(other.json(), source.documents()))
                .filter(AiPerfFiles::sameRun)
                .findFirst()
                .orElseGet(() ->
                        summary ? new AiPerfFiles(source.json(), none) : new AiPerfFiles(absent, source.documents()));
    }

    /** Rows of another run would make false mismatches. A few figures that no two runs share show that these belong together. */
    private boolean sameRun() {
        double[] latencies =
                Stats.of(rows, row -> row.at("/metrics/request_latency/value").numberOrNaN());
        return Stream.of("min", "max")
                .map(key -> summary.get("request_latency").get(key).numberOrNaN())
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
                        Source other = Source.of(file.toPath());
                        other.documents();
                        return Stream.of(other);
                    } catch (Failure e) {
                        return Stream.empty();
                    }
                });
    }
}
