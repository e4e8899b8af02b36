package repro.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Source;
import repro.cli.Main;

/** Runs repro as a user would, and keeps what it printed. */
public record Cli(int exit, String out, String err) {
    /** In this JVM. */
    public static Cli run(Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Progress.silence(true);
        int exit = Main.execute(
                words(args).toArray(String[]::new),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
        return new Cli(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** In a JVM of its own, with more in its environment. */
    public static Cli spawn(Map<String, String> env, Object... args) {
        ProcessBuilder builder = new ProcessBuilder(java(Main.class, args));
        builder.environment().putAll(env);
        return of(builder);
    }

    public static Cli of(ProcessBuilder builder) {
        Programs.Finished output = Programs.run(1800, builder);
        return new Cli(output.exitCode(), output.out(), output.err());
    }

    public static List<String> java(Class<?> main, Object... args) {
        List<String> command = Programs.java(
                Programs.classPath(), main.getName(), List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(words(args));
        return command;
    }

    public Cli exits(int expected) {
        assertThat(exit).as("exit code; it printed:%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    /** Bad input: exit code 2 and one line. */
    public void refuses(String cause) {
        exits(2);
        assertThat(err).hasLineCount(1).contains(cause);
    }

    public Node json() {
        return Source.of("stdout", out).json();
    }

    /** All of its findings, from --json. */
    public String findings() {
        return json().get("findings").list().stream()
                .map(f -> f.get("title").text() + ": " + f.get("text").text())
                .collect(joining("\n"));
    }

    private static List<String> words(Object... args) {
        return Stream.of(args)
                .flatMap(arg -> arg instanceof List<?> list ? list.stream() : Stream.of(arg))
                .map(String::valueOf)
                .toList();
    }
}
