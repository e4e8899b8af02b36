package repro.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import repro.base.Programs;
import repro.base.Source;

/** The JVM options of the command line. They are written once, in scripts/ReproMain.java, where JBang reads them. */
public final class JvmOptions {
    private static final String COLLECTOR = "-XX:\\+Use\\w+GC";

    private JvmOptions() {}

    public static List<String> all() {
        return Pattern.compile("(?m)^//RUNTIME_OPTIONS (.*)")
                .matcher(Source.bundled("scripts/ReproMain.java").text())
                .results()
                .flatMap(line -> Pattern.compile("\\s+").splitAsStream(line.group(1)))
                .toList();
    }

    /** Runs the command line in a second JVM that has the options, and returns its exit code. The user's own options win. */
    public static int restartWithThem(String[] args) {
        List<String> users = ManagementFactory.getRuntimeMXBean().getInputArguments();
        List<String> options = new ArrayList<>(all());
        if (users.stream().anyMatch(option -> option.matches(COLLECTOR))) {
            options.removeIf(option -> option.matches(COLLECTOR));
        }
        if (users.stream().anyMatch(option -> option.startsWith("-Xmx"))) {
            options.removeIf(option -> option.matches("-Xm[sn].*"));
        }
        options.addAll(users);
        List<String> command = Programs.java(Programs.classPath(), Main.class.getName(), options);
        command.addAll(List.of(args));
        try {
            Process process = new ProcessBuilder(command).inheritIO().start();
            // When we are told to stop, it must get the time to stop its engines.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                process.destroy();
                process.onExit().join();
            }));
            return process.onExit().join().exitValue();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
