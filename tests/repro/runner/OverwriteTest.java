package repro.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.testing.Cli;
import repro.testing.Given;

/** No command replaces a measurement, or a file that the user made. */
class OverwriteTest {
    private static final Path STORED = Path.of("tests/fixtures/format-1/qwen-b70");

    @TempDir
    Path folder;

    @Test
    void aFinishedFolderWithoutItsJournalIsNotMeasuredAgain() throws IOException {
        copy("run.json", "record.json");
        Cli.run("resume", folder).refuses("would measure over its records");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("run.json", "record.json");
        assertThat(folder.resolve("record.json")).hasSameBinaryContentAs(STORED.resolve("record.json"));
    }

    @Test
    void norIsOneWhoseJournalIsDamaged() throws IOException {
        copy("run.json", "record.json");
        Given.file(
                folder.resolve("journal.jsonl"),
                Given.text(STORED.resolve("journal.jsonl")).replace("\"type\":\"row\"", "\"ty"));
        Cli.run("resume", folder).refuses("its journal lacks 'pass 1'");
    }

    @Test
    void aRecordThatDiffersFromItsJournalIsKept() throws IOException {
        copy("run.json", "journal.jsonl");
        Given.edited(STORED.resolve("record.json"), folder.resolve("record.json"), json -> json.put("mine", "a note"));
        Cli.run("resume", folder).exits(0);
        Cli.run("resume", folder).exits(0);
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".old")))
                    .singleElement()
                    .satisfies(file -> assertThat(file).content().contains("a note"));
        }
    }

    @Test
    void aLaterRecordAloneMarksARun() {
        Given.file(folder.resolve("record-2.json"), "{}");
        Cli.run("qwen-b70", "--out", folder).refuses("already holds a run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"report.md", "report.html", "claims.csv", "tables/requests.csv"})
    void aFileOfTheUsersIsNeverReplaced(String name) {
        Path theirs = Given.file(folder.resolve(name), "mine");
        Cli.run("qwen-b70", "--out", folder).refuses("was not written by repro");
        Cli.run("audit", Given.QWEN, "--out", folder).refuses("was not written by repro");
        Cli.run("qwen-b70", "--engine-cmd", "true {port}", "--out", folder).refuses("was not written by repro");
        assertThat(theirs).hasContent("mine");
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.json", "engine.log", "vllm.jsonl", "audio/trial-0-job-0.wav"})
    void norByALiveRun(String name) {
        Path theirs = Given.file(folder.resolve(name), "mine");
        Cli.run("vllm-load", "--engine-cmd", "true {port}", "--out", folder).refuses("was not written by repro");
        assertThat(theirs).hasContent("mine");
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void otherFilesAreNoObstacleAndOurOwnReportIsReplaced() {
        Path theirs = Given.file(folder.resolve("vllm.jsonl"), "mine");
        Cli.run("tts-pilot", "--out", folder).exits(0);
        Cli.run("tts-pilot", "--out", folder).exits(0);
        assertThat(theirs).hasContent("mine");
    }

    private void copy(String... names) throws IOException {
        for (String name : List.of(names)) {
            Files.copy(STORED.resolve(name), folder.resolve(name));
        }
    }
}
