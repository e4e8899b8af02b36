package repro.lesson;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

class LessonTest {
    private static final String NOTEBOOK = """
            {"cells": [
              {"cell_type": "markdown", "source": "# Title"},
              {"cell_type": "code", "source": ["var n = 100;  // try 50 or 20: why\\n", "rate(n)"],
               "metadata": {"follows": {"n": ""}}, "outputs": [{"data": {"text/plain": ["95.", "385"]}}]},
              {"cell_type": "code", "source": "run(n)", "metadata": {"tags": ["live", "slow"], "follows": {"n": ""}}},
              {"cell_type": "code", "source": "show()", "metadata": {"tags": ["live"], "follows": {"n": "50 tokens"}}}]}""";

    private final Lesson lesson = lesson(NOTEBOOK);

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
                .map(step -> step.kind() + " " + step.code().replaceAll("(?s);.*", ""))
                .containsExactly(
                        "TOO_EARLY show()",
                        "IN_ORDER var n = 100",
                        "STOPPED run(n)",
                        "QUEUED show()",
                        "TOO_EARLY show()",
                        "IN_ORDER run(n)",
                        "IN_ORDER show()",
                        "AGAIN show()",
                        "AGAIN var n = 100",
                        "CHANGED var n = 50",
                        "CHANGED var n = 20",
                        "AGAIN var n = 100",
                        "CHANGED var n = 50",
                        "CHANGED run(n)",
                        "CHANGED show()");
    }

    @Test
    void aCellThatFollowsAValueMustMoveWithIt() {
        LessonStep own = lesson.playedWith().get(9);
        assertThat(own.fault(printing("91"), "95.385")).isEmpty();
        assertThat(own.fault(printing("95.385"), "95.385"))
                .contains("n, cell 2, with n = 50, prints the same as before");
        LessonStep later = lesson.playedWith().getLast();
        assertThat(later.fault(printing("50 tokens in 2 s"), "100 tokens in 3 s"))
                .isEmpty();
        assertThat(later.fault(printing("100 tokens in 2 s"), "100 tokens in 3 s"))
                .get()
                .asString()
                .contains("should now show '50 tokens'");
    }

    @Test
    void noValueToTryEscapesTheCheck() {
        assertThatThrownBy(() ->
                        lesson(NOTEBOOK.replace("50 or 20", "a smaller one")).playedWith())
                .hasMessageContaining("should read like");
        assertThatThrownBy(() -> lesson(NOTEBOOK.replace("50 tokens", "")).playedWith())
                .hasMessageContaining("n has an effect");
        Handouts.LESSONS.forEach(name -> assertThat(
                        new Lesson(name, Given.json(Path.of("notebooks", name))).playedWith())
                .anyMatch(step -> !step.change().shows().isEmpty()));
    }

    @Test
    void whatIsShownHasNoLongTailOfDigitsAndNoFormula() {
        Table table = Table.create(StringColumn.create("recomputed", "1.7563423473654867", "1968.17", "v1.23456789"));
        assertThat(Show.html(table)).contains(">1.756342<", ">1968.17<", ">v1.23456789<");
        assertThat(table.getString(0, 0)).isEqualTo("1.7563423473654867");
        assertThat(Show.html(Show.say("<%s> costs $%s", 2, 1.0 / 3)))
                .isEqualTo("<p>&lt;2&gt; costs <span>$</span>0.3333</p>");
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
    void theCheckFindsTracesRedTextAndLeaks() {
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

    private static Lesson lesson(String notebook) {
        return new Lesson("n", Source.of("notebook", notebook).json());
    }

    private static List<Node> printing(String text) {
        return Source.of("outputs", "[{\"text\": \"" + text + "\"}]").json().list();
    }

    private static List<String> faults(LessonStep step, String output, int engines) {
        Node played = Source.of(
                        "played", ("{'outputs': [" + output + "], 'engines': " + engines + "}").replace('\'', '"'))
                .json();
        return LessonCheck.faults(List.of(step), List.of(played), 0);
    }
}
