package repro.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.stream.Stream;
import repro.report.Plot;
import tech.tablesaw.api.Table;

/** Loads the slow libraries on another core while the command line is parsed. */
final class WarmStart {
    private WarmStart() {}

    static void begin(String... args) {
        // Only for commands that go straight to a report: a live run's stopwatch wants a quiet machine.
        boolean offline = args.length > 0
                && !args[0].matches("-.*|bench|expect|doctor|task|resume")
                && Stream.of(args)
                        .filter(arg -> arg.startsWith("-"))
                        .allMatch(arg -> arg.matches("--(out(=.*)?|json)"));
        if (offline) {
            // What fails here fails again in the command itself, which explains it.
            Thread warming = Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler((_, _) -> {})
                    .start(() -> {
                        Table.create();
                        Plot.xy("", "x", "y")
                                .line("", new double[] {0, 1}, new double[] {0, 1})
                                .figure("", "")
                                .png();
                    });
            // A first run ends by writing the JVM's class archive, which crashes a thread that is still loading
            // classes.
            Runtime.getRuntime()
                    .addShutdownHook(
                            new Thread(() -> Uninterruptibles.joinUninterruptibly(warming, Duration.ofSeconds(10))));
        }
    }
}
