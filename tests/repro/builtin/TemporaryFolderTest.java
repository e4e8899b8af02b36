package repro.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import repro.testing.Cli;
import repro.testing.Given;

/** What the built-in engines do to the user's temporary folder. */
@Tag("installed")
class TemporaryFolderTest {
    @TempDir
    Path folder;

    @Test
    void theTextEngineLeavesTheUsersFilesAlone() {
        Path temporary = folder.resolve("tmp");
        List<Path> theirs = List.of(
                Given.file(temporary.resolve("llama_notes.txt"), "mine"),
                Given.file(temporary.resolve("jllama.log"), "mine"));
        Path prompts = Given.file(folder.resolve("prompts.json"), "[\"Explain how a bicycle works.\"]");
        Cli.spawn(
                        Map.of("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary),
                        List.of("qwen-b70", "--live", "--quick", "--prompts", prompts, "--out", folder.resolve("run")))
                .exits(0);
        assertThat(theirs).allSatisfy(file -> assertThat(file).hasContent("mine"));
        assertThat(temporary).isDirectoryNotContaining("glob:**/repro-text-engine-*");
    }
}
