package repro.lesson;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import repro.base.Disk;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.base.Progress;
import repro.base.Source;

/**
 * Runs lessons without a browser. A cell tagged "live" measures this machine; every other must print what is saved
 * in it, since that comes from a published record.
 */
record LessonCheck(Jupyter jupyter) {
    private static final Pattern SOLUTION = Pattern.compile("(?s)\\n## (\\d)[a-z]\\b.*?```java\\n(.*?)```");

    /** What is wrong with a lesson as it ships, or with its solutions. */
    List<String> check(String name) {
        Node saved = Source.bundled("notebooks/" + name).json();
        ObjectNode extended = saved.json().deepCopy();
        SOLUTION.matcher(Source.bundled("notebooks/solutions.md").text())
                .results()
                .filter(match -> name.startsWith(match.group(1)))
                .forEach(match -> {
                    ObjectNode cell = extended.withArrayProperty("cells")
                            .addObject()
                            .put("cell_type", "code")
                            .put("source", match.group(2))
                            .put("id", "solution-" + match.start());
                    cell.putNull("execution_count").putArray("outputs");
                    cell.putObject("metadata");
                });
        return faults(name, saved, run(name, extended));
    }

    /** Saves a lesson with new outputs, without its progress lines. */
    List<String> refresh(Path file) {
        String name = String.valueOf(file.getFileName());
        Node fresh = run(name, Source.of(file).json().json());
        fresh.json()
                .findValues("outputs")
                .forEach(outputs -> ((ArrayNode) outputs)
                        .removeIf(output -> output.path("name").asText().equals("stderr")));
        Json.write(file, fresh.json());
        return faults(name, fresh, fresh);
    }

    static List<String> faults(String name, Node saved, Node fresh) {
        List<String> faults = new ArrayList<>();
        List<Node> before = saved.get("cells").list();
        List<Node> after = fresh.get("cells").list();
        for (int i = 0; i < after.size(); i++) {
            Node cell = after.get(i);
            String where = name + ", cell " + (i + 1);
            Optional<Node> error = cell.get("outputs").listOrEmpty().stream()
                    .filter(output -> output.get("output_type").text().equals("error"))
                    .findFirst();
            if (error.isPresent()) {
                faults.add(where + " fails: "
                        + Fmt.line(String.join(" ", error.get().get("traceback").texts())
                                .replaceAll("\\e\\[[\\d;]*m", "")));
            } else if (i >= before.size()) {
                if (!printed(cell).contains(Exercise.CORRECT)) {
                    faults.add(name + ": a solution is wrong: " + Fmt.line(printed(cell)));
                }
            } else if (!cell.at("/metadata/tags").texts().contains("live")
                    && !printed(cell).equals(printed(before.get(i)))) {
                faults.add(where + " is stale: it now prints " + Fmt.line(printed(cell)));
            }
        }
        return faults;
    }

    private Node run(String name, JsonNode notebook) {
        Progress.say("Running %s", name);
        Path scratch = jupyter.home().resolve("check-" + ProcessHandle.current().pid());
        try {
            Json.write(scratch.resolve(name), notebook);
            jupyter.execute(scratch.resolve(name));
            return Source.of(scratch.resolve(name)).json();
        } finally {
            Disk.delete(scratch);
        }
    }

    /** A cell's output as plain text. Jupyter saves text whole or as a list of lines. */
    private static String printed(Node cell) {
        return cell.get("outputs").listOrEmpty().stream()
                .filter(output -> !output.get("name").textOr("").equals("stderr"))
                .map(output -> output.get("text").present()
                        ? output.get("text")
                        : output.get("data").get("text/plain"))
                .map(text -> text.json().isArray() ? String.join("", text.texts()) : text.textOr(""))
                .collect(joining())
                .replace("\r", "");
    }
}
