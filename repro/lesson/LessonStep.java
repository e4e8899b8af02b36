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
record LessonStep(Kind kind, String where, String code, Optional<String> saved) {
    /** What a student might be doing. */
    enum Kind {
        IN_ORDER(""),
        AGAIN(", run again,"),
        CHANGED(", with a value changed,"),
        SOLVED(""),
        /** The stop button is pressed soon after an engine has started. */
        STOPPED(", when stopped,"),
        /** A cell that it needs has not run, or was stopped. */
        TOO_EARLY(", run too early,");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    private static final Pattern TRACE = Pattern.compile("\\sat [\\w.$/<>]+\\(");

    /** What is wrong with the outputs that the step gave. */
    Optional<String> fault(List<Node> outputs) {
        return problem(outputs).map(problem -> where + kind.words + " " + problem);
    }

    private Optional<String> problem(List<Node> outputs) {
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
        if (kind == Kind.STOPPED) {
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
            case CHANGED -> Optional.of("prints the same as before").filter(_ -> same);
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
