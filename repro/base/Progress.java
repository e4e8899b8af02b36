package repro.base;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the user what is going on, on standard error. */
public final class Progress {
    @SuppressWarnings("SystemConsoleNull") // on Java 25 it is null again without a terminal
    private static final boolean TERMINAL = System.console() != null;

    private static final double LOG_INTERVAL_S = 10;
    private static final double TERMINAL_INTERVAL_S = 3;
    private static final int WIDTH = 79;
    private static final Deque<Stage> STAGES = new ArrayDeque<>();

    private static Consumer<String> lines = line -> System.err.println(line);
    private static boolean silent;
    private static boolean statusShown;
    private static double lastLineS = Double.NEGATIVE_INFINITY;
    private static double lastStatusS = Double.NEGATIVE_INFINITY;
    private static boolean watched;

    /** Some work that has nothing to say of itself until it is closed. */
    public record Stage(String what, double startS) implements AutoCloseable {
        @Override
        public void close() {
            end(this);
        }
    }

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
        lastStatusS = Clock.now();
        show(Fmt.line(Secrets.hide(Fmt.of(format, values))));
    }

    /** Begins a stage, which is named with its time so far whenever nothing else has been shown for a while. */
    public static synchronized Stage stage(String what) {
        if (!watched) {
            watched = true;
            Thread.ofPlatform().daemon().name("progress").start(() -> {
                while (true) {
                    Clock.sleep(1);
                    breakSilence();
                }
            });
        }
        STAGES.push(new Stage(Fmt.line(Secrets.hide(what)), Clock.now()));
        return STAGES.getFirst();
    }

    private static synchronized void end(Stage stage) {
        STAGES.remove(stage);
        if (STAGES.isEmpty()) {
            clear();
        }
    }

    private static synchronized void breakSilence() {
        double now = Clock.now();
        if (!STAGES.isEmpty()
                && now - Math.max(lastStatusS, STAGES.getLast().startS())
                        >= (TERMINAL ? TERMINAL_INTERVAL_S : LOG_INTERVAL_S)) {
            Stage stage = STAGES.stream()
                    .filter(begun -> now - begun.startS() >= 1)
                    .findFirst()
                    .orElseThrow();
            show(stage.what() + " (" + Fmt.duration(now - stage.startS()) + ")");
        }
    }

    private static void show(String line) {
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
