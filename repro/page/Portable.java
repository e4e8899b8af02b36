package repro.page;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.base.Fmt;

/**
 * Words a report so that it means the same on another machine, and does not say where its maker keeps things.
 *
 * @param places where in the report's folder each file that the command named has its copy; empty if it has none
 */
record Portable(Map<String, String> places) {
    private static final String PART = "[^\\s/\\\\'\"`,;()]{1,200}+";
    private static final Pattern PATH =
            Pattern.compile("(?<![\\w:/.~\\\\-])((?:~|[A-Za-z]:)?(?:[/\\\\]" + PART + "){1,40})[/\\\\](" + PART + ")");
    /** A JSON pointer or a route looks like a path, so one must start as the usual ones do, or be on this machine. */
    private static final Pattern USUAL =
            Pattern.compile("(~|[A-Za-z]:|/(home|Users|root|tmp|var|mnt|opt|usr|srv|private|scratch|workspace)\\b).*");

    /** The text with each absolute path cut to its last part. Only a path that the command named may have spaces. */
    String text(String text) {
        String named = places.keySet().stream()
                .filter(word -> new File(word).isAbsolute() && text.contains(word))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(text, (rest, word) -> rest.replace(word, name(word)));
        return PATH.matcher(named)
                .replaceAll(path -> Matcher.quoteReplacement(isPath(path) ? path.group(2) : path.group()));
    }

    private String name(String word) {
        File file = new File(word);
        return file.isAbsolute() && file.getParent() != null ? file.getName() : word;
    }

    /** The command as it is run in the report's folder. */
    String command(String command) {
        return text(Invocation.WORD.matcher(command).replaceAll(word -> Matcher.quoteReplacement(moved(word.group()))));
    }

    boolean hasCopies() {
        return places.values().stream().anyMatch(place -> !place.isEmpty());
    }

    /** The files that the command needs and the folder lacks, such as a model. */
    List<String> needs(String command) {
        Stream<String> named = Invocation.words(command)
                .flatMap(word -> PATH.matcher(moved(word)).results())
                .filter(Portable::isPath)
                .map(path -> path.group(2));
        return Stream.concat(
                        places.keySet().stream()
                                .filter(word -> "".equals(places.get(word)))
                                .map(this::name),
                        named)
                .distinct()
                .toList();
    }

    private String moved(String quoted) {
        String word = quoted.replace("'\\''", "\0").replace("'", "").replace('\0', '\'');
        String option = word.matches("(?s)--[\\w-]+=.*") ? word.substring(0, word.indexOf('=') + 1) : "";
        try {
            String file = Path.of(word.substring(option.length())).normalize().toString();
            Path path = Path.of(file);
            return places.keySet().stream()
                    .filter(named -> path.startsWith(named) || (named.isEmpty() && new File(file).isFile()))
                    .max(Comparator.comparingInt(String::length))
                    .filter(named -> named.equals(file) || !"".equals(places.get(named)))
                    .map(named -> {
                        String place = requireNonNull(places.get(named));
                        return Fmt.shell(option
                                + (place.isEmpty()
                                        ? name(file)
                                        : Inputs.slashed(Path.of(place)
                                                .resolve(Path.of(named).relativize(path)))));
                    })
                    .orElse(quoted);
        } catch (InvalidPathException e) {
            return quoted;
        }
    }

    private static boolean isPath(MatchResult found) {
        return USUAL.matcher(found.group(1)).matches() || new File(found.group(1)).isDirectory();
    }
}
