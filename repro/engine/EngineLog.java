package repro.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Secrets;

/** Copies what an engine prints into a file, without the user's keys, and remembers the end of it. */
final class EngineLog {
    private static final int TAIL_LINES = 15;

    private final Deque<String> tail = new ArrayDeque<>();
    private final Path file;
    private final Thread copier;

    EngineLog(Process process, Path file, String command) {
        this.file = file;
        copier = Thread.ofPlatform().daemon().name("engine-log").start(() -> {
            // Java closes the pipe once a command's shell has ended, though the engine under it still writes. It needs
            // this lock for that.
            synchronized (process.getInputStream()) {
                copy(process, command);
            }
        });
    }

    synchronized String lastLine() {
        return tail.isEmpty() ? "" : tail.getLast();
    }

    /** The last lines, set off for an error message. */
    String end() {
        Clock.await(0.5, () -> !copier.isAlive());
        synchronized (this) {
            return tail.isEmpty()
                    ? " It printed nothing."
                    : " The end of " + file + ":\n  " + String.join("\n  ", tail);
        }
    }

    private void copy(Process process, String command) {
        try (BufferedReader in = process.inputReader(UTF_8);
                PrintStream out = new PrintStream(new FileOutputStream(file.toFile(), true), true, UTF_8)) {
            out.println("$ " + Secrets.hide(command));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                out.println(Secrets.hide(line));
                remember(line);
            }
        } catch (IOException e) {
            remember("(the log stops here: " + Failure.cause(e) + ")");
        }
    }

    private synchronized void remember(String line) {
        if (!line.isBlank()) {
            tail.add(Fmt.line(Secrets.hide(line)));
        }
        if (tail.size() > TAIL_LINES) {
            tail.removeFirst();
        }
    }
}
