package repro.base;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An error that the user can act on. Its message is all that they see. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final int exitCode;

    private Failure(int exitCode, String message) {
        super(Secrets.hide(message));
        this.exitCode = exitCode;
    }

    /** Bad usage or a bad file. */
    public static Failure input(String format, @Nullable Object... values) {
        return new Failure(2, Fmt.of(format, values));
    }

    /** A run that could not be carried out. */
    public static Failure run(String format, @Nullable Object... values) {
        return new Failure(3, Fmt.of(format, values));
    }

    /** Ends work that the user stopped. The thread stays marked, so code that catches this stops at its next wait. */
    public static Failure interrupted() {
        Thread.currentThread().interrupt();
        return run("interrupted");
    }

    /** A write that failed, as on a full disk. The system's own message does not say where. */
    public static Failure writing(Path file, Throwable error) {
        return Thread.currentThread().isInterrupted() ? interrupted() : run("cannot write %s: %s", file, cause(error));
    }

    /** What went wrong at the root of a chain of exceptions, in one line. */
    public static String cause(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        boolean onlyAPath = root instanceof FileSystemException e && e.getReason() == null;
        return Fmt.line(onlyAPath ? message + " (" + root.getClass().getSimpleName() + ")" : message);
    }

    public int exitCode() {
        return exitCode;
    }
}
