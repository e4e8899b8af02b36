package repro.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Writes that are whole or absent, and the cache that they fill. */
public final class Disk {
    /** Writes a file. */
    public interface Writing {
        void to(Path file) throws IOException;
    }

    private static final Map<Path, Object> MONITORS = new ConcurrentHashMap<>();

    private Disk() {}

    public static Path cache() {
        return Env.get("REPRO_CACHE")
                .map(Path::of)
                .orElseGet(() -> Path.of(Env.get("HOME").orElse(System.getProperty("user.home")), ".cache", "repro"))
                .toAbsolutePath();
    }

    public static void write(Path file, byte[] bytes) {
        replace(file, temporary -> Files.write(temporary, bytes));
    }

    public static void write(Path file, String text) {
        write(file, text.getBytes(UTF_8));
    }

    /** Replaces the file in one step, so that an interruption leaves the old one. */
    public static void replace(Path file, Writing writing) {
        Path temporary = Path.of(file + "." + ProcessHandle.current().pid() + ".tmp");
        // When one of several writes at once fails, the JVM may exit in the middle of the others.
        temporary.toFile().deleteOnExit();
        try {
            moveInto(file, temporary, writing);
        } finally {
            temporary.toFile().delete();
        }
    }

    /**
     * Makes a cached file unless it is there, while other threads and processes wait. The writer may find what an
     * interrupted one left.
     */
    public static Path once(Path file, Writing writing) {
        synchronized (MONITORS.computeIfAbsent(file, _ -> new Object())) {
            if (Files.exists(file)) {
                return file;
            }
            try {
                Files.createDirectories(folderOf(file));
                try (FileChannel lock = FileChannel.open(
                        Path.of(file + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    lock.lock();
                    if (!Files.exists(file)) {
                        moveInto(file, Path.of(file + ".part"), writing);
                    }
                }
                return file;
            } catch (IOException e) {
                throw Failure.writing(file, e);
            }
        }
    }

    public static Path folderOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }

    /** Removes a folder that we made. Links are not followed. */
    public static void delete(Path folder) {
        if (Files.exists(folder)) {
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder())
                        .forEach(path -> path.toFile().delete());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void moveInto(Path file, Path temporary, Writing writing) {
        try {
            Files.createDirectories(folderOf(file));
            writing.to(temporary);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException e) {
            // Libraries that write CSV and pictures wrap the system's error in their own.
            if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                    .noneMatch(IOException.class::isInstance)) {
                throw (RuntimeException) e;
            }
            temporary.toFile().delete();
            throw Failure.writing(file, e);
        }
    }
}
