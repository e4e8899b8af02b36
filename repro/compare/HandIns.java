package repro.compare;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.runner.UsersFiles;
import repro.summary.SummaryFile;

/** Finds the runs in a class's folder, however deep an unpacked archive has left them. */
public final class HandIns {
    static final int MOST = 2000;

    /** Deep enough for {@code ada/unzipped/runs/bench-1}. */
    private static final int DEEPEST = 4;

    /** One file or run folder, named by its place in the class's folder. */
    record HandIn(String name, Path path) {}

    private HandIns() {}

    /** Whether a folder is one run's own, finished or not. */
    public static boolean isRun(Path folder) {
        return Stream.of("run.json", "record.json").anyMatch(name -> Files.exists(folder.resolve(name)));
    }

    static List<HandIn> in(Path folder) {
        if (!Files.isDirectory(folder) || isRun(folder)) {
            throw Failure.input(
                    "%s is %s; compare takes two or more results, or one folder that holds many",
                    folder, Files.exists(folder) ? "one result" : "missing");
        }
        List<HandIn> found = new ArrayList<>();
        for (Path child : children(folder)) {
            List<Path> runs =
                    Files.isDirectory(child) ? runs(child, 1).limit(MOST + 1).toList() : List.of(child);
            // A folder with no run in it is listed too, so that its owner is not silently missed.
            for (Path run : runs.isEmpty() ? List.of(child) : runs) {
                if (!isReport(run)) {
                    found.add(new HandIn(name(folder.relativize(runs.size() > 1 ? run : child)), readable(run)));
                }
            }
            if (found.size() > MOST) {
                throw Failure.input("%s holds more than the limit of %d runs", folder, MOST);
            }
        }
        return distinctlyNamed(found, folder);
    }

    /** The results in a folder of any files, or else this one result. Pictures and the folders of reports are left out. */
    public static List<Path> files(Path given) {
        if (!Files.isDirectory(given) || isResult(given)) {
            return List.of(given);
        }
        List<Path> files = files(given, 0).limit(MOST + 1).toList();
        if (files.isEmpty() || files.size() > MOST) {
            throw Failure.input(
                    files.isEmpty()
                            ? "%s is no run folder, and holds no file of text or JSON"
                            : "%s holds more than the limit of %d files",
                    given,
                    MOST);
        }
        return files;
    }

    private static Stream<Path> files(Path folder, int depth) {
        return children(folder).stream().flatMap(child -> {
            if (!Files.isDirectory(child)) {
                return Stream.of(child)
                        .filter(file -> file.toString()
                                .matches("(?is).*\\.(jsonl?|md|markdown|html?|[ct]sv|txt|log|out|ya?ml|rst)"));
            }
            return isResult(child)
                    ? Stream.of(child)
                    : depth < DEEPEST && !isReport(child) ? files(child, depth + 1) : Stream.empty();
        });
    }

    private static boolean isResult(Path folder) {
        return isRun(folder) || SummaryFile.isAt(folder.resolve(SummaryFile.FILE));
    }

    private static Stream<Path> runs(Path folder, int depth) {
        if (isRun(folder) || isReport(folder)) {
            return Stream.of(folder);
        }
        return children(folder).stream().flatMap(child -> {
            if (Files.isDirectory(child)) {
                return depth < DEEPEST ? runs(child, depth + 1) : Stream.empty();
            }
            return child.toString().matches("(?s).*\\.jsonl?") ? Stream.of(child) : Stream.empty();
        });
    }

    /** A report with no run, as an earlier picture of the class. */
    private static boolean isReport(Path folder) {
        return Files.exists(folder.resolve("claims.csv"))
                && !isRun(folder)
                && !Files.exists(folder.resolve(SummaryFile.FILE));
    }

    /** A summary is read in a fraction of the time that its records take. */
    private static Path readable(Path run) {
        Path summary = run.resolve(SummaryFile.FILE);
        return Files.isDirectory(run) && SummaryFile.isAt(summary) ? summary : run;
    }

    private static List<Path> children(Path folder) {
        return Stream.ofNullable(folder.toFile().list())
                .flatMap(Stream::of)
                .filter(name -> !name.matches("(?s)\\..*|__MACOSX|Thumbs\\.db|desktop\\.ini"))
                .sorted()
                .map(folder::resolve)
                .filter(child -> !(child.endsWith("index.html") && UsersFiles.isOurPage(child)))
                .toList();
    }

    private static String name(Path relative) {
        return Fmt.line(relative.toString().replace(File.separatorChar, '/'))
                .replaceFirst("(?<=.)([/_-]summary)?\\.jsonl?$", "");
    }

    /** {@code ada.json} beside a folder {@code ada} would otherwise give one name twice. */
    private static List<HandIn> distinctlyNamed(List<HandIn> found, Path folder) {
        Map<String, Long> uses = found.stream().collect(Collectors.groupingBy(HandIn::name, Collectors.counting()));
        return found.stream()
                .map(one -> uses.getOrDefault(one.name(), 0L) > 1
                        ? new HandIn(Fmt.line(folder.relativize(one.path()).toString()), one.path())
                        : one)
                .toList();
    }
}
