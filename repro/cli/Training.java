package repro.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import repro.base.Progress;
import repro.client.Rehearsal;

/**
 * Runs the common commands once while the archive is built. The JVM saves the classes that they load, already parsed
 * and linked, and users' commands start from those. The results are thrown away.
 */
final class Training {
    private Training() {}

    /** The one argument is a folder to work in. */
    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        Progress.silence(true);
        Rehearsal.withIdleServer(server -> {
            List<String> engine = List.of("--url", server.toString(), "--model", "m");
            run(folder, "vllm-load --pattern burst_2 --seeds 1 --window 0.2", engine);
        });
        run(folder, "qwen-b70", List.of());
        System.exit(0);
    }

    private static void run(Path folder, String command, List<String> more) {
        List<String> words = List.of(command.split(" ", -1));
        List<String> out = List.of("--out", folder.resolve(words.getFirst()).toString());
        Main.run(Stream.of(words, more, out).flatMap(List::stream).toArray(String[]::new));
    }
}
