package repro.lesson;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import repro.base.Fmt;
import repro.base.Node;

/**
 * One run of one cell, and what it must show.
 *
 * @param where names the cell in a fault
 * @param saved what the lesson has saved as the cell's output; empty if that changes from run to run
 */
record LessonStep(Kind kind, String where, String code, Optional<String> saved, Change change) {
    /**
     * Values that were changed in this cell or above it.
     *
     * @param shows for each that the cell follows, a text that must now appear in it; an empty one if any other output will do
     */
    record Change(String values, List<String> shows) {}

    /** What a student might be doing. */
    enum Kind {
        IN_ORDER(""),
        AGAIN(", run again,"),
        CHANGED(", with %s,"),
        SOLVED(""),
        /** The stop button is pressed soon after an engine has started. */
        STOPPED(", when stopped,"),
        /** It waits behind a cell that is stopped. */
        QUEUED(", when a cell before it is stopped,"),
        /** A cell that it needs has not run, or was stopped. */
        TOO_EARLY(", run too early,");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    private static final Pattern TRACE = Pattern.compile("\\sat [\\w.$/<>]+\\(");

    LessonStep(Kind kind, String where, String code, Optional<String> saved) {
        this(kind, where, code, saved, new Change("", List.of()));
    }

    /** What is wrong with the outputs that the step gave. {@code before} is what it printed with no value changed. */
    Optional<String> fault(List<Node> outputs, String before) {
        return problem(outputs, before).map(problem -> where + Fmt.of(kind.words, change.values()) + " " + problem);
    }

    private Optional<String> problem(List<Node> outputs, String before) {
        String printed = printed(outputs);
        List<String> error = outputs.stream()
                .flatMap(output -> output.get("traceback").texts().stream())
                .flatMap(text -> text.replaceAll("\\e\\[[\\d;]*m", "").lines())
                .toList();
        if (error.size() > 1 || TRACE.matcher(printed + error).find()) {
            return Optional.of("prints a stack trace: " + Fmt.line(printed + String.join(" ", error)));
        }
        if (outputs.stream().anyMatch(output -> output.get("name").textOr("").equals("stderr"))) {
            return Optional.of("prints in red: " + Fmt.line(printed));
        }
        if (kind == Kind.STOPPED || kind == Kind.QUEUED) {
            return Optional.of("does not say so: " + error)
                    .filter(_ -> !error.toString().contains(Mistake.STOPPED));
        }
        if (kind == Kind.TOO_EARLY) {
            return Optional.empty();
        }
        if (!error.isEmpty()) {
            return Optional.of("fails: " + error.getFirst());
        }
        boolean same = saved.filter(printed::equals).isPresent();
        return switch (kind) {
            case SOLVED -> Optional.of("is wrong: " + printed).filter(_ -> !printed.contains(Exercise.CORRECT));
            case CHANGED ->
                change.shows().stream()
                        .filter(text -> text.isEmpty()
                                ? !before.isEmpty() && printed.equals(before)
                                : before.contains(text) || !printed.contains(text))
                        .findFirst()
                        .map(text -> text.isEmpty()
                                ? "prints the same as before"
                                : "should now show '" + text + "', and not before: " + Fmt.line(printed));
            default ->
                Optional.of((same ? "departs from the record: " : "is stale: it now prints ") + Fmt.line(printed))
                        .filter(_ -> saved.isPresent() && (!same || printed.contains(Expect.DEPARTS)));
        };
    }

    /** Outputs as plain text, without progress. Jupyter saves text whole or as a list of lines. */
    static String printed(List<Node> outputs) {
        return outputs.stream()
                .filter(output -> !isProgress(output))
                .map(output -> text(
                        output.get("text").present()
                                ? output.get("text")
                                : output.get("data").get("text/plain")))
                .collect(joining())
                .replace("\r", "");
    }

    static boolean isProgress(Node output) {
        return text(output.get("data").get("text/html")).startsWith(Show.PROGRESS);
    }

    static String text(Node text) {
        return text.json().isArray() ? String.join("", text.texts()) : text.textOr("");
    }
}
