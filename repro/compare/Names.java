package repro.compare;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.result.Point;
import repro.result.Setup;

/** Finds a short name for each of several results, by what tells it from the others. */
final class Names {
    private static final int LONGEST = 48;
    /** Names head columns, and the tables have these columns already. */
    private static final Set<String> TAKEN =
            Set.of("quantity", "fact", "status", "ratio", "low", "high", "margin", "decides");

    private Names() {}

    /** By the fewest facts that differ, or else by their files. */
    static List<String> of(List<Side> entries) {
        List<Setup> setups =
                entries.stream().map(entry -> entry.result().setup()).toList();
        List<List<String>> parts = new ArrayList<>();
        parts.add(ownFlags(setups));
        parts.add(each(setups, setup -> setup.engine().build().value()));
        parts.add(each(setups, setup -> setup.model().name().value().replaceFirst(".*[/\\\\](?=.)", "")));
        parts.add(each(setups, setup -> setup.hardware().name()));
        parts.add(each(entries, entry -> ofAll(entry, point -> point.workload().load())));
        parts.add(each(
                entries,
                entry -> ofAll(entry, point -> point.workload().lengths().replace(",", ""))));
        // Mean lengths differ a little between any two runs, and that is no reason to name runs by them.
        if (entries.stream()
                .flatMap(entry -> entry.result().points().stream())
                .anyMatch(point ->
                        point.workload().inputLen() % 1 != 0 || point.workload().outputLen() % 1 != 0)) {
            parts.removeLast();
        }
        parts.removeIf(part -> part.contains("") || Set.copyOf(part).size() == 1);
        Stream<List<String>> pairs = IntStream.range(0, parts.size())
                .boxed()
                .flatMap(i -> parts.stream()
                        .skip(i + 1L)
                        .map(second -> IntStream.range(0, second.size())
                                .mapToObj(n -> parts.get(i).get(n) + ", " + second.get(n))
                                .toList()));
        return Stream.concat(parts.stream(), pairs)
                .filter(names -> usable(names) && names.stream().allMatch(name -> name.length() <= LONGEST))
                .findFirst()
                .orElseGet(() -> byFile(entries));
    }

    /** The shortest end of each path that tells it from the others, or else letters. */
    static List<String> byFile(List<Side> entries) {
        List<Path> paths =
                each(entries, entry -> Path.of(entry.file()).toAbsolutePath().normalize());
        List<String> ends = each(paths, path -> shortestEnd(path, paths));
        return usable(ends)
                ? ends
                : IntStream.range(0, paths.size())
                        .mapToObj(i -> i < 26 ? Character.toString('A' + i) : "run " + (i + 1))
                        .toList();
    }

    /** The user's own names. */
    static List<String> checked(List<String> names, int count) {
        List<String> clean = each(names, Fmt::line);
        if (clean.size() != count) {
            throw Failure.input("--names gives %s for %s", Fmt.count(clean.size(), "name"), Fmt.count(count, "result"));
        }
        if (!usable(clean)) {
            throw Failure.input(
                    "--names must differ in more than case, and none may be empty or one of %s",
                    TAKEN.stream().sorted().collect(joining(", ")));
        }
        return clean;
    }

    static boolean usable(List<String> names) {
        List<String> lower = each(names, name -> name.toLowerCase(Locale.ROOT));
        return Set.copyOf(lower).size() == names.size()
                && lower.stream().noneMatch(name -> name.isBlank() || TAKEN.contains(name));
    }

    private static String shortestEnd(Path path, List<Path> all) {
        for (int from = path.getNameCount() - 1; from >= 0; from--) {
            Path end = path.subpath(from, path.getNameCount());
            if (all.stream().filter(other -> other.endsWith(end)).count() == 1) {
                return end.toString().replaceFirst("[/\\\\](summary|record)\\.json$", "");
            }
        }
        return "";
    }

    /** Each engine's options, with their values, but for those that all have. */
    private static List<String> ownFlags(List<Setup> setups) {
        List<List<String>> options =
                each(setups, setup -> List.of(setup.engine().flags().value().split("\\s+(?=--?[a-zA-Z])", -1)));
        return each(options, mine -> {
            String own = mine.stream()
                    .filter(option -> !options.stream().allMatch(other -> other.contains(option)))
                    .collect(joining(" "));
            // A run that was given no flags says "none". One that says nothing may have had any.
            return own.matches("none|") && !mine.equals(List.of("")) ? "default flags" : own;
        });
    }

    private static String ofAll(Side entry, Function<Point, String> words) {
        List<String> values =
                entry.result().points().stream().map(words).distinct().toList();
        return values.size() == 1 ? values.getFirst() : "";
    }

    private static <T, R> List<R> each(List<T> items, Function<T, R> function) {
        return items.stream().map(function).toList();
    }
}
