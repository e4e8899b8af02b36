package repro.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and runs other programs. */
public final class Programs {
    public static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    /** What a finished program printed. */
    public record Finished(int exitCode, String out, String err) {
        public boolean ok() {
            return exitCode == 0;
        }

        /** The end of what it said, in one line. */
        public String complaint() {
            List<String> lines = (err.isBlank() ? out : err)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
            return Fmt.line(String.join("; ", lines.subList(Math.max(0, lines.size() - 3), lines.size())));
        }

        public String orFail(String what) {
            if (!ok()) {
                throw Failure.run("%s failed: %s", what, complaint());
            }
            return out;
        }
    }

    private Programs() {}

    public static Optional<Path> find(String name) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(Env.get("PATH").orElse(""))
                .flatMap(folder -> (WINDOWS ? Stream.of(".exe", ".cmd") : Stream.of(""))
                        .map(ending -> new File(folder, name + ending)))
                .filter(file -> file.isFile() && file.canExecute())
                .map(file -> file.toPath().toAbsolutePath())
                .findFirst();
    }

    /** The JVM that runs us, with the options that our libraries need. */
    public static List<String> java(String classPath, String mainClass, List<String> options) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED"));
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, mainClass));
        return command;
    }

    /** Our own class path, good from any folder. */
    public static String classPath() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(joining(File.pathSeparator));
    }

    public static Finished run(double limitS, String... command) {
        return run(limitS, new ProcessBuilder(command));
    }

    /** Runs a program to its end, or kills it at the time limit or when we are stopped. */
    public static Finished run(double limitS, ProcessBuilder builder) {
        try (var _ = Progress.stage("Running " + new File(builder.command().getFirst()).getName());
                Child child = Child.start(builder)) {
            Process process = child.process();
            CompletableFuture<String> out = drain(process.getInputStream());
            CompletableFuture<String> err = drain(process.getErrorStream());
            process.getOutputStream().close();
            if (!process.waitFor(Clock.nanos(limitS), TimeUnit.NANOSECONDS)) {
                return new Finished(124, "", "no answer after " + Fmt.duration(limitS));
            }
            if (!Clock.join(out.thenCombine(err, (_, _) -> true).completeOnTimeout(false, 2, TimeUnit.SECONDS))) {
                // A process that it left behind is holding its output open.
                child.family().forEach(ProcessHandle::destroyForcibly);
            }
            return new Finished(process.exitValue(), Clock.join(out), Clock.join(err));
        } catch (IOException e) {
            return new Finished(127, "", builder.command().getFirst() + ": " + Failure.cause(e));
        } catch (InterruptedException e) {
            throw Failure.interrupted();
        }
    }

    private static CompletableFuture<String> drain(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (stream) {
                        return new String(stream.readAllBytes(), UTF_8);
                    } catch (IOException e) {
                        return "";
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }
}
