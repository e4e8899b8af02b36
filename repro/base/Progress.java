package repro.base;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the user what is going on, on standard error. */
public final class Progress {
    @SuppressWarnings("SystemConsoleNull") // on Java 25 it is null again without a terminal
    private static final boolean TERMINAL = System.console() != null;

    private static final double LOG_INTERVAL_S = 10;
    private static final int WIDTH = 79;

    private static Consumer<String> lines = line -> System.err.println(line);
    private static boolean silent;
    private static boolean statusShown;
    private static double lastLineS = Double.NEGATIVE_INFINITY;

    private Progress() {}

    public static synchronized void silence(boolean silence) {
        silent = silence;
    }

    /** Sends the lines elsewhere. A notebook does, since it would show standard error in red. */
    public static synchronized void sendTo(Consumer<String> other) {
        lines = other;
    }

    /** A line that stays. */
    public static synchronized void say(String format, @Nullable Object... values) {
        clear();
        if (!silent) {
            lines.accept(Secrets.hide(Fmt.of(format, values)));
        }
        lastLineS = Clock.now();
    }

    /** A line that the next one replaces on a terminal. A log gets one every ten seconds. */
    public static synchronized void status(String format, @Nullable Object... values) {
        String line = Fmt.line(Secrets.hide(Fmt.of(format, values)));
        if (TERMINAL && !silent) {
            System.err.print(Fmt.of("\r%-" + WIDTH + "." + WIDTH + "s", line));
            statusShown = true;
        } else if (Clock.now() - lastLineS >= LOG_INTERVAL_S) {
            say("%s", line);
        }
    }

    public static synchronized void clear() {
        if (statusShown) {
            System.err.print("\r" + " ".repeat(WIDTH) + "\r");
            statusShown = false;
        }
    }
}
