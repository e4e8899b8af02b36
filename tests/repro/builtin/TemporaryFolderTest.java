package repro.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import repro.lesson.Lab;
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
        assertThat(temporary.toFile().list()).hasSameSizeAs(theirs);
    }

    @Test
    void theSpeechEngineLeavesNothingBehind() {
        Path temporary = folder.resolve("tmp");
        Given.file(temporary.resolve("piper.txt"), "mine");
        Cli.spawn(
                        Map.of("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary),
                        List.of("tts-pilot", "--live", "--out", folder.resolve("run")))
                .exits(0);
        assertThat(temporary.toFile().list()).containsExactly("piper.txt");
    }

    @Test
    void twoTextEnginesStartTogether() {
        List<CompletableFuture<Integer>> starts = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> {
                            try (Lab lab = Lab.start("--threads", "1")) {
                                return lab.ask("Once", 2).tokens();
                            }
                        },
                        task -> new Thread(task).start()))
                .limit(2)
                .toList();
        assertThat(starts).extracting(CompletableFuture::join).containsExactly(2, 2);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void withoutOpenMpTheTextEngineSaysWhatToInstall() {
        Path broken = Given.file(folder.resolve("lib/libgomp.so.1"), "");
        Cli cli = Cli.spawn(
                        Map.of("LD_LIBRARY_PATH", broken.getParent().toString()),
                        List.of("vllm-load", "--engine", "builtin", "--quick", "--out", folder.resolve("run")))
                .exits(3);
        assertThat(cli.err()).contains("apt install libgomp1").doesNotContain("No native library found");
    }
}
