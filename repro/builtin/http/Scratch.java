package repro.builtin.http;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A temporary folder of this process's own, removed when it exits. Native libraries unpack themselves into the system's:
 * llama.cpp's binding first deletes every "llama*" and "jllama*" there, Piper leaves its dictionaries behind, and JCuda
 * loads whatever already has its file's name.
 */
public final class Scratch {
    private Scratch() {}

    /** Makes the folder, and has the libraries that are loaded from now on use it. */
    public static Path use() {
        try {
            Path folder = Files.createTempDirectory("repro-engine-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
            System.setProperty("java.io.tmpdir", folder.toString());
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Windows keeps a loaded library, which does no harm. */
    private static void delete(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.sorted(Comparator.reverseOrder())
                    .forEach(path -> path.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
