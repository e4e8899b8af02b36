package repro.lesson;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import repro.base.Failure;
import repro.base.Node;
import repro.base.Source;
import repro.lesson.LessonStep.Kind;

/** A notebook, as the steps that try it out. docs/teaching.md describes the tags and metadata of its cells. */
record Lesson(String name, Node notebook) {
    private static final Pattern SOLUTION = Pattern.compile("(?s)\\n## (\\d)([a-z])\\b.*?```java\\n(.*?)```");

    List<Node> codeCells() {
        return notebook.get("cells").list().stream()
                .filter(cell -> cell.get("cell_type").text().equals("code"))
                .toList();
    }

    List<LessonStep> topToBottom() {
        return codeCells().stream().map(cell -> step(Kind.IN_ORDER, cell)).toList();
    }

    /**
     * What a restless student does. The first cell is skipped at first, and each slow cell is stopped once before it
     * may finish. After the solutions, the other cells run again from the bottom up, and then with changed values.
     */
    List<LessonStep> playedWith() {
        List<Node> cells = codeCells();
        List<Node> quick = cells.stream().filter(cell -> !tagged(cell, "slow")).toList();
        List<LessonStep> steps = new ArrayList<>();
        quick.stream().skip(1).limit(1).forEach(cell -> steps.add(step(Kind.TOO_EARLY, cell)));
        for (int i = 0; i < cells.size(); i++) {
            if (tagged(cells.get(i), "slow")) {
                steps.add(step(Kind.STOPPED, cells.get(i)));
                cells.stream()
                        .skip(i + 1L)
                        .limit(1)
                        .filter(quick::contains)
                        .forEach(next -> steps.add(step(Kind.TOO_EARLY, next)));
            }
            steps.add(step(Kind.IN_ORDER, cells.get(i)));
        }
        SOLUTION.matcher(Source.bundled("notebooks/solutions.md").text())
                .results()
                .filter(match -> name.startsWith(match.group(1)))
                .forEach(match -> steps.add(new LessonStep(
                        Kind.SOLVED, "solution " + match.group(1) + match.group(2), match.group(3), Optional.empty())));
        quick.reversed().forEach(cell -> steps.add(step(Kind.AGAIN, cell)));
        quick.reversed().stream()
                .filter(cell -> cell.at("/metadata/try").present())
                .forEach(cell -> steps.add(changed(cell)));
        return steps;
    }

    /** How many engines may run between two cells. A lesson's Lab stays open, and nothing else does. */
    int engines() {
        return codeCells().stream().anyMatch(cell -> code(cell).contains("Lab.start")) ? 1 : 0;
    }

    private LessonStep changed(Node cell) {
        LessonStep step = step(Kind.CHANGED, cell);
        List<String> change = cell.at("/metadata/try").texts();
        if (change.size() != 2 || !step.code().contains(change.getFirst())) {
            throw Failure.input("%s: \"try\" should be a piece of its code and what replaces it", step.where());
        }
        return new LessonStep(
                Kind.CHANGED, step.where(), step.code().replace(change.getFirst(), change.getLast()), step.saved());
    }

    private LessonStep step(Kind kind, Node cell) {
        return new LessonStep(
                kind,
                name + ", cell " + (notebook.get("cells").list().indexOf(cell) + 1),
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
