package repro.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import repro.base.Fmt;
import repro.check.Severity;

/**
 * Something that a careful reader should know, in plain text.
 *
 * @param id names its kind, for scripts
 */
public record Finding(String id, Severity severity, String title, String text) {

    /** A note, whose id is made from the words of its title. */
    public Finding(String title, String text) {
        this(Fmt.id(title), Severity.NOTE, title, text);
    }

    public static Finding of(String title, String format, @Nullable Object... values) {
        return new Finding(title, Fmt.of(format, values));
    }

    public static Finding of(String id, Severity severity, String title, String format, @Nullable Object... values) {
        return new Finding(id, severity, title, Fmt.of(format, values));
    }

    /** Without repeats, and in their own order within one severity. */
    public static List<Finding> worstFirst(List<Finding> findings) {
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
    }

    public boolean warns() {
        return severity != Severity.NOTE;
    }

    /** The title, which for a warning starts by saying that it is one. */
    public String heading() {
        String mark = severity == Severity.SERIOUS ? "Serious: " : "Warning: ";
        return !warns() || title.startsWith(mark) ? title : mark + title.replaceFirst("^Warning: ", "");
    }

    /** The title as a sentence that stands by itself, without its full stop. */
    public String sentence() {
        return Fmt.capitalised(title.replaceFirst("^Warning: ", ""));
    }

    /** The warnings of several results, each once, after the names of those that have it. */
    public static <T> List<Finding> warningsOf(
            List<T> results, Function<T, String> name, Function<T, List<Finding>> findings) {
        Map<Finding, List<String>> warned = new LinkedHashMap<>();
        results.forEach(result -> findings.apply(result).stream()
                .filter(Finding::warns)
                .distinct()
                .forEach(finding ->
                        warned.computeIfAbsent(finding, _ -> new ArrayList<>()).add(name.apply(result))));
        return warned.entrySet().stream()
                .map(same -> same.getKey().about(Fmt.list(same.getValue())))
                .toList();
    }

    /** The same, of the result of this name. */
    public Finding about(String name) {
        return withText(name + ": " + text);
    }

    /** As an item of a list in a terminal. */
    public String listed() {
        return Fmt.wrap("- " + heading() + ". " + text, "  ");
    }

    public Finding withText(String other) {
        return new Finding(id, severity, title, other);
    }
}
