package repro.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import repro.base.Disk;
import repro.base.Progress;
import repro.client.Rehearsal;
import repro.workload.Tokenizer;
import repro.workload.TokenizerFiles;

/**
 * Runs the common commands once, when the archive is first started. The JVM saves the classes that they load, already parsed
 * and linked, and users' commands start from those. The results are thrown away.
 */
final class Training {
    /** The smallest tokenizer that can make random prompts. */
    private static final String TOKENIZER = """
            {"added_tokens": [], "pre_tokenizer": {"type": "Whitespace"},
             "model": {"type": "WordLevel", "unk_token": "a", "vocab": {"a": 0, "b": 1, "c": 2, "d": 3}}}
            """;

    private Training() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("repro-training");
        try {
            train(folder);
        } finally {
            Disk.delete(folder);
        }
        System.exit(0);
    }

    private static void train(Path folder) {
        Progress.silence(true);
        Disk.write(folder.resolve("tokenizer/tokenizer.json"), TOKENIZER);
        Tokenizer.train(TokenizerFiles.find(folder.resolve("tokenizer").toString(), ""));
        Rehearsal.withIdleServer(server -> {
            List<String> engine = List.of("--url", server.toString(), "--model", "m");
            run(folder, "vllm-load --pattern burst_2 --seeds 1 --window 0.2", engine);
            run(
                    folder,
                    "bench --num-prompts 4 --random-input-len 8 --random-output-len 16",
                    Stream.concat(
                                    engine.stream(),
                                    Stream.of(
                                            "--tokenizer",
                                            folder.resolve("tokenizer").toString()))
                            .toList());
        });
        run(folder, "qwen-b70", List.of());
    }

    private static void run(Path folder, String command, List<String> more) {
        List<String> words = List.of(command.split(" ", -1));
        List<String> out = List.of("--out", folder.resolve(words.getFirst()).toString());
        Main.run(Stream.of(words, more, out).flatMap(List::stream).toArray(String[]::new));
    }
}
