package repro.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.base.Node;
import repro.base.Source;
import repro.testing.Cli;
import repro.testing.Given;

class LessonTest {
    private static final String NOTEBOOK = """
            {"cells": [
              {"cell_type": "markdown", "source": "# Title"},
              {"cell_type": "code", "source": ["rate(", "100)"], "metadata": {"try": ["100", "50"]},
               "outputs": [{"data": {"text/plain": ["95.", "385"]}}]},
              {"cell_type": "code", "source": "run()", "metadata": {"tags": ["live", "slow"]}},
              {"cell_type": "code", "source": "show()", "metadata": {"tags": ["live"]}}]}""";

    private final Lesson lesson =
            new Lesson("n", Source.of("notebook", NOTEBOOK).json());

    @TempDir
    Path folder;

    @Test
    void aStudentsEditsAreNeverOverwritten() {
        Path edited = Given.file(folder.resolve(Handouts.LESSONS.getFirst()), "mine");
        Handouts.copyTo(folder);
        assertThat(edited).hasContent("mine");
        assertThat(folder.resolve(Handouts.LESSONS.getLast())).isNotEmptyFile();
    }

    @Test
    void theCheckSkipsStopsRerunsAndChangesCells() {
        assertThat(lesson.playedWith())
                .map(step -> step.kind() + " " + step.code())
                .containsExactly(
                        "TOO_EARLY show()",
                        "IN_ORDER rate(100)",
                        "STOPPED run()",
                        "TOO_EARLY show()",
                        "IN_ORDER run()",
                        "IN_ORDER show()",
                        "AGAIN show()",
                        "AGAIN rate(100)",
                        "CHANGED rate(50)");
    }

    @Test
    void aStaleNumberFailsTheCheckUnlessItsCellIsLive() {
        List<LessonStep> steps = lesson.topToBottom();
        assertThat(faults(steps.getFirst(), "{'data': {'text/plain': '95.385'}}", 0))
                .isEmpty();
        assertThat(faults(steps.getFirst(), "{'data': {'text/plain': '95.4'}}", 0))
                .containsExactly("n, cell 2 is stale: it now prints 95.4");
        assertThat(faults(steps.getLast(), "{'data': {'text/plain': '95.4'}}", 0))
                .isEmpty();
    }

    @Test
    void theCheckFindsTracesRedTextLeaksAndValuesThatChangeNothing() {
        LessonStep early = lesson.playedWith().getFirst();
        assertThat(faults(early, "{'traceback': ['There is no variable run yet.']}", 0))
                .isEmpty();
        assertThat(faults(early, "{'traceback': ['Exception', ' at a.B.c(B.java:1)']}", 0))
                .singleElement()
                .asString()
                .contains("run too early, prints a stack trace");
        assertThat(faults(early, "{'name': 'stderr', 'text': 'Starting'}", 0))
                .singleElement()
                .asString()
                .contains("in red");
        assertThat(faults(early, "", 1)).containsExactly("n, cell 4 leaves an engine running");
        assertThat(faults(lesson.playedWith().getLast(), "{'data': {'text/plain': '95.385'}}", 0))
                .containsExactly("n, cell 2, with a value changed, prints the same as before");
    }

    @Test
    void theLessonsShowEveryFigureWithItsCaption() {
        List<String> suites = List.of("qwen-b70", "vllm-load", "tts-pilot", "pareton");
        for (int i = 0; i < suites.size(); i++) {
            List<String> shown = new Lesson("", Given.json(Path.of("notebooks", Handouts.LESSONS.get(i))))
                    .topToBottom().stream()
                            .flatMap(step -> step.saved().stream())
                            .toList();
            Repro.published(suites.get(i)).figures().stream()
                    // The limit has a lesson of its own.
                    .filter(figure -> !figure.name().equals("limit"))
                    .forEach(figure -> assertThat(shown).contains(figure.title() + figure.caption()));
        }
    }

    @Test
    void noHandoutHasALocalPath() throws IOException {
        Handouts.copyTo(folder);
        try (var files = Files.walk(folder)) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> assertThat(Given.text(file).replaceAll("[A-Za-z0-9+/=]{200,}", ""))
                            .as(file.toString())
                            .doesNotContain(
                                    "/home/",
                                    "/root/",
                                    "/tmp/",
                                    "/Users/",
                                    Path.of("").toAbsolutePath().toString()));
        }
    }

    @Test
    void aValueThatDepartsFromTheRecordSaysSo() {
        assertThat(Expect.published("95.385", 95.3849)).isEqualTo("95.385, as expected");
        assertThat(Expect.published("95.385", 91)).startsWith("91.000, where the record has 95.385.");
        assertThat(Expect.published("17", Double.NaN)).startsWith("No number, where the record has 17.");
    }

    @Test
    void withoutPythonItSaysHowToGetIt() {
        ProcessBuilder builder = new ProcessBuilder(Cli.java(scripts.NotebooksMain.class, "--prepare"));
        builder.environment().putAll(Map.of("PATH", folder.toString(), "REPRO_CACHE", folder.toString()));
        assertThat(Cli.of(builder).exits(3).err()).hasLineCount(1).contains("python.org");
    }

    private static List<String> faults(LessonStep step, String output, int engines) {
        Node played = Source.of(
                        "played", ("{'outputs': [" + output + "], 'engines': " + engines + "}").replace('\'', '"'))
                .json();
        return LessonCheck.faults(List.of(step), List.of(played), 0);
    }
}
