package repro.lesson;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.lesson.LessonStep.Kind;

/** A notebook, as the steps that try it out. docs/teaching.md describes the tags and metadata of its cells. */
record Lesson(String name, Node notebook) {
    private static final Pattern SOLUTION = Pattern.compile("(?s)\\n## (\\d)([a-z])\\b.*?```java\\n(.*?)```");
    private static final Pattern VALUE = Pattern.compile("\"[^\"]*\"|-?\\d+(?:\\.\\d+)?");
    private static final Pattern TRY = Pattern.compile(
            "(?<head>\\w+ (?<name>\\w+) = )(?<now>.+);  // try (?<values>(?:(?:" + VALUE + ")(?:, | or )?)+)(?:: .*)?");

    /**
     * A variable with values to try.
     *
     * @param set its declaration as it ships
     * @param head the same without the value
     * @param cells its own, and the later ones that follow it
     */
    private record Knob(String name, String set, String head, List<String> values, List<Node> cells) {
        boolean needsEngine() {
            return cells.stream().anyMatch(Lesson::slow);
        }
    }

    List<Node> codeCells() {
        return notebook.get("cells").list().stream()
                .filter(cell -> cell.get("cell_type").text().equals("code"))
                .toList();
    }

    List<LessonStep> topToBottom() {
        return codeCells().stream().map(cell -> step(Kind.IN_ORDER, cell)).toList();
    }

    /**
     * What a restless student does. The first cell is skipped at first. Each slow cell is stopped once, with the rest of
     * the lesson in the queue, before it may finish. After the solutions, the other cells run again from the bottom up,
     * and then the values to try are changed.
     */
    List<LessonStep> playedWith() {
        List<Node> cells = codeCells();
        List<Node> quick = cells.stream().filter(cell -> !slow(cell)).toList();
        List<LessonStep> steps = new ArrayList<>();
        quick.stream().skip(1).limit(1).forEach(cell -> steps.add(step(Kind.TOO_EARLY, cell)));
        for (int i = 0; i < cells.size(); i++) {
            if (slow(cells.get(i))) {
                List<Node> later = cells.subList(i + 1, cells.size());
                steps.add(step(Kind.STOPPED, cells.get(i)));
                later.forEach(cell -> steps.add(step(Kind.QUEUED, cell)));
                later.stream().limit(1).filter(quick::contains).forEach(next -> steps.add(step(Kind.TOO_EARLY, next)));
            }
            steps.add(step(Kind.IN_ORDER, cells.get(i)));
        }
        SOLUTION.matcher(Source.bundled("notebooks/solutions.md").text())
                .results()
                .filter(match -> name.startsWith(match.group(1)))
                .forEach(match -> steps.add(new LessonStep(
                        Kind.SOLVED, "solution " + match.group(1) + match.group(2), match.group(3), Optional.empty())));
        quick.reversed().forEach(cell -> steps.add(step(Kind.AGAIN, cell)));
        // JShell empties the variables that were made from a changed one, so those that cost an engine's run go last.
        List<Knob> knobs = cells.stream()
                .flatMap(this::knobs)
                .sorted(Comparator.comparing(Knob::needsEngine))
                .toList();
        knobs.forEach(knob -> steps.addAll(withoutAnEngine(knob)));
        steps.addAll(withAnEngine(knobs.stream().filter(Knob::needsEngine).toList()));
        return steps;
    }

    /** How many engines may run between two cells. A lesson's Lab stays open, and nothing else does. */
    int engines() {
        return codeCells().stream().anyMatch(cell -> code(cell).contains("Lab.start")) ? 1 : 0;
    }

    private Stream<Knob> knobs(Node cell) {
        return code(cell).lines().filter(line -> line.contains("// try")).map(line -> {
            Matcher parts = TRY.matcher(line);
            if (!parts.matches()) {
                throw Failure.input(
                        "%s: this should read like 'var n = 1;  // try 2 or 3: why': %s", where(cell), line);
            }
            Knob knob = new Knob(
                    parts.group("name"),
                    parts.group("head") + parts.group("now"),
                    parts.group("head"),
                    VALUE.matcher(parts.group("values"))
                            .results()
                            .map(MatchResult::group)
                            .toList(),
                    codeCells().stream()
                            .dropWhile(other -> !other.equals(cell))
                            .filter(other -> other.equals(cell)
                                    || shows(other, parts.group("name")).present())
                            .toList());
            // An engine's figures differ from run to run, so there it proves nothing that they moved.
            if (knob.cells().stream()
                    .dropWhile(other -> knob.needsEngine() && !slow(other))
                    .map(other -> shows(other, knob.name()))
                    .noneMatch(text -> text.present()
                            && !(knob.needsEngine() && text.text().isEmpty()))) {
                throw Failure.input(
                        "%s: no cell's \"follows\" can show that %s has an effect", where(cell), knob.name());
            }
            return knob;
        });
    }

    /** Tries each value as far as the first slow cell, and then puts back the lesson's own. */
    private List<LessonStep> withoutAnEngine(Knob knob) {
        List<Node> cells = knob.cells().stream().takeWhile(cell -> !slow(cell)).toList();
        return Stream.concat(
                        IntStream.range(0, knob.values().size())
                                .boxed()
                                .flatMap(i -> cells.stream().map(cell -> changed(cell, List.of(knob), i))),
                        cells.stream().map(cell -> step(Kind.AGAIN, cell)))
                .toList();
    }

    /** All these get their first value at once and the rest of the lesson runs, so a slow cell runs only once more. */
    private List<LessonStep> withAnEngine(List<Knob> knobs) {
        return codeCells().stream()
                .dropWhile(cell -> knobs.stream().noneMatch(knob -> knob.cells().contains(cell)))
                .map(cell -> changed(cell, knobs, 0))
                .toList();
    }

    /** The first value to try must move the cells that follow it. The others must only work. */
    private LessonStep changed(Node cell, List<Knob> knobs, int value) {
        String code = code(cell);
        List<String> changes = new ArrayList<>();
        List<String> shown = new ArrayList<>();
        for (Knob knob : knobs) {
            code = code.replace(knob.set() + ";", knob.head() + knob.values().get(value) + ";");
            changes.add(knob.name() + " = " + knob.values().get(value));
            if (value == 0 && shows(cell, knob.name()).present()) {
                shown.add(shows(cell, knob.name()).text());
            }
        }
        return new LessonStep(
                Kind.CHANGED, where(cell), code, Optional.empty(), new LessonStep.Change(Fmt.list(changes), shown));
    }

    private String where(Node cell) {
        return name + ", cell " + (notebook.get("cells").list().indexOf(cell) + 1);
    }

    private static Node shows(Node cell, String variable) {
        return cell.at("/metadata/follows").get(variable);
    }

    private static boolean slow(Node cell) {
        return tagged(cell, "slow");
    }

    private LessonStep step(Kind kind, Node cell) {
        return new LessonStep(
                kind,
                where(cell),
                code(cell),
                Optional.of(LessonStep.printed(cell.get("outputs").listOrEmpty()))
                        .filter(_ -> !tagged(cell, "live")));
    }

    private static String code(Node cell) {
        return LessonStep.text(cell.get("source"));
    }

    private static boolean tagged(Node cell, String tag) {
        return cell.at("/metadata/tags").texts().contains(tag);
    }
}
