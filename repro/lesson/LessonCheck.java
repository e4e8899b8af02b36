package repro.lesson;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Source;

/** Runs lessons without a browser, each in a new kernel and a folder of its own. */
record LessonCheck(Jupyter jupyter) {
    /** What goes wrong when a lesson, as it ships, is played with. */
    List<String> check(String name) {
        Lesson lesson = new Lesson(name, Source.bundled("notebooks/" + name).json());
        List<LessonStep> steps = lesson.playedWith();
        return faults(steps, play(name, steps, lesson.engines()), lesson.engines());
    }

    /** Saves a lesson with new outputs, without its progress lines. */
    List<String> refresh(Path file) {
        Lesson lesson =
                new Lesson(String.valueOf(file.getFileName()), Source.of(file).json());
        List<Node> played = play(lesson.name(), lesson.topToBottom(), lesson.engines());
        List<Node> cells = lesson.codeCells();
        for (int i = 0; i < cells.size(); i++) {
            ArrayNode outputs = ((ObjectNode) cells.get(i).json())
                    .put("execution_count", i + 1)
                    .putArray("outputs");
            played.get(i).get("outputs").list().stream()
                    .filter(output -> !LessonStep.isProgress(output))
                    .forEach(output -> outputs.add(output.json()));
        }
        Json.write(file, lesson.notebook().json());
        return faults(lesson.topToBottom(), played, lesson.engines());
    }

    static List<String> faults(List<LessonStep> steps, List<Node> played, int engines) {
        List<String> faults = new ArrayList<>();
        Map<String, String> unchanged = new HashMap<>();
        int running = engines;
        for (int i = 0; i < steps.size(); i++) {
            LessonStep step = steps.get(i);
            List<Node> outputs = played.get(i).get("outputs").list();
            step.fault(outputs, unchanged.getOrDefault(step.where(), "")).ifPresent(faults::add);
            if (step.kind() != LessonStep.Kind.CHANGED) {
                unchanged.put(step.where(), LessonStep.printed(outputs));
            }
            int after = played.get(i).get("engines").integer();
            if (after > running) {
                faults.add(step.where() + " leaves an engine running");
            }
            running = Math.max(engines, after);
        }
        return faults;
    }

    /** Each step's {@code outputs}, and how many {@code engines} ran once they had had time to stop. */
    List<Node> play(String name, List<LessonStep> steps, int engines) {
        double startS = Clock.now();
        Path scratch = jupyter.home().resolve("check-" + ProcessHandle.current().pid());
        try {
            Handouts.copyTo(scratch);
            Json.write(
                    scratch.resolve("steps.json"),
                    Json.tree(steps.stream()
                            .map(step -> Map.of(
                                    "code", step.code(), "kind", step.kind().name(), "engines", engines))
                            .toList()));
            for (String script : List.of("player.py", "kernel.py")) {
                Disk.write(
                        scratch.resolve(script),
                        Source.bundled("repro/lesson/" + script).bytes());
            }
            Progress.say("Running %s", name);
            Programs.run(1800, jupyter.python("player").directory(scratch.toFile()))
                    .orFail("running " + name);
            Progress.say("  %s in %s", Fmt.count(steps.size(), "cell"), Fmt.duration(Clock.now() - startS));
            return Source.of(scratch.resolve("played.json")).json().list();
        } finally {
            Disk.delete(scratch);
        }
    }
}
