package repro.suite.pareton;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Strings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import repro.analysis.Columns;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;
import tech.tablesaw.api.Table;

/** A patch's files, by the part of the tree that they are in. */
final class Areas {
    private static final int MOST_BARS = 30;

    private Areas() {}

    static Table table(List<String> paths, PathRules rules) {
        UnaryOperator<String> area = area(paths);
        return Columns.of("files", paths)
                .text("path", path -> path)
                .text("area", area)
                .text("gate", path -> rules.refusal(path).orElse("allowed"))
                .table();
    }

    static Optional<Figure> figure(List<String> paths) {
        Map<String, Double> counts = new LinkedHashMap<>();
        paths.stream().collect(groupingBy(area(paths), TreeMap::new, Collectors.counting())).entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_BARS)
                .forEach(entry -> counts.put(entry.getKey(), (double) entry.getValue()));
        return paths.isEmpty()
                ? Optional.empty()
                : Optional.of(Plot.bars(
                                "The patch changes " + Fmt.count(paths.size(), "file") + " in "
                                        + Fmt.count(
                                                paths.stream()
                                                        .map(area(paths))
                                                        .distinct()
                                                        .count(),
                                                "part") + " of the code",
                                "files (count)",
                                counts,
                                "%.0f")
                        .figure(
                                "files",
                                "A part is the first folder below "
                                        + (shared(paths).isEmpty() ? "the root" : shared(paths)) + "."));
    }

    private static UnaryOperator<String> area(List<String> paths) {
        int cut = shared(paths).length();
        return path -> path.indexOf('/', cut) < 0 ? "(no folder)" : path.substring(cut, path.indexOf('/', cut));
    }

    /** The folder that all the paths are in. */
    private static String shared(List<String> paths) {
        String prefix = paths.stream().reduce(Strings::commonPrefix).orElse("");
        return prefix.substring(0, prefix.lastIndexOf('/') + 1);
    }
}
