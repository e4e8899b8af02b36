package repro.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.Repro;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.testing.Cli;
import repro.testing.Given;

class LessonTest {
    @TempDir
    Path folder;

    @Test
    void aStudentsEditsAreNeverOverwritten() {
        Path edited = Given.file(folder.resolve(Notebooks.LESSONS.getFirst()), "mine");
        Notebooks.handOut(folder);
        assertThat(edited).hasContent("mine");
        assertThat(folder.resolve(Notebooks.LESSONS.getLast())).isNotEmptyFile();
    }

    @Test
    void aStaleNumberFailsTheCheckUnlessItsCellIsLive() {
        String cell =
                "{\"cells\": [{\"metadata\": {\"tags\": [\"%s\"]}, \"outputs\": [{\"output_type\": \"execute_result\", \"data\": {\"text/plain\": %s}}]}]}";
        BiFunction<String, String, Node> notebook =
                (tag, text) -> Source.of("notebook", Fmt.of(cell, tag, text)).json();
        assertThat(LessonCheck.faults("n", notebook.apply("", "[\"95.\", \"385\"]"), notebook.apply("", "\"95.385\"")))
                .isEmpty();
        assertThat(LessonCheck.faults("n", notebook.apply("", "\"95.4\""), notebook.apply("", "\"95.385\"")))
                .containsExactly("n, cell 1 is stale: it now prints 95.385");
        assertThat(LessonCheck.faults("n", notebook.apply("live", "\"95.4\""), notebook.apply("live", "\"95.385\"")))
                .isEmpty();
    }

    @Test
    void theLessonsShowEveryFigureAndNoLocalPath() {
        List<String> suites = List.of("qwen-b70", "vllm-load", "tts-pilot", "pareton");
        for (int i = 0; i < Notebooks.LESSONS.size(); i++) {
            String text = Given.json(Path.of("notebooks", Notebooks.LESSONS.get(i)))
                    .json()
                    .toString();
            assertThat(text.replaceAll("[A-Za-z0-9+/=]{200,}", ""))
                    .doesNotContain(
                            "/home/",
                            "/root/",
                            "/tmp/",
                            "/Users/",
                            Path.of("").toAbsolutePath().toString());
            if (i < suites.size()) {
                Repro.published(suites.get(i))
                        .figures()
                        .forEach(figure -> assertThat(text.contains("[\"" + figure.title() + "\"]"))
                                .as(figure.title())
                                .isTrue());
            }
        }
    }

    @Test
    void anExerciseTellsRightFromWrong() {
        assertThat(Exercise.check("4a", 0.667)).contains("Correct");
        assertThat(Exercise.check("4a", 3)).contains("too high");
        assertThat(Exercise.check("4a", Exercise.TODO)).contains("replace");
    }

    @Test
    void withoutPythonItSaysHowToGetIt() {
        ProcessBuilder builder = new ProcessBuilder(Cli.java(scripts.NotebooksMain.class, "--prepare"));
        builder.environment().putAll(Map.of("PATH", folder.toString(), "REPRO_CACHE", folder.toString()));
        assertThat(Cli.of(builder).exits(3).err()).hasLineCount(1).contains("python.org");
    }
}
