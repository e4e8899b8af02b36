package repro.lesson;

import java.io.PrintWriter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import repro.base.Failure;
import repro.base.Fmt;

/** Why a cell failed, in one line. The kernel shows an error's stack trace, so this prints the line in its place. */
public final class Mistake extends RuntimeException {
    static final String STOPPED = "Stopped. You can run the cell again.";

    private static final long serialVersionUID = 1;
    private static final Pattern UNKNOWN_NAME =
            Pattern.compile("symbol:\\s+(variable \\S+)\\s+location: class *(\\n|$)");
    /** JShell keeps each variable in a class of its own, and leaves it null if its cell does not finish. */
    private static final Pattern UNSET = Pattern.compile("because \"REPL\\.\\$JShell\\$\\w+\\.(\\w+)\" is null");

    private Mistake(String line) {
        super(Fmt.line(line), null, false, false);
    }

    public static Mistake stopped() {
        return new Mistake(STOPPED);
    }

    public static Mistake incomplete() {
        return new Mistake("The cell ends too early. Look for a bracket or a quote that is not closed.");
    }

    /** {@code name} is as the compiler gives it, such as "variable rates". */
    public static Mistake undefined(String name) {
        return new Mistake("There is no " + name + " yet. Check its spelling, or run the cells above first.");
    }

    /** The compiler's message about this place in a statement. */
    public static Mistake notCompiled(String message, String source, long position) {
        Matcher unknown = UNKNOWN_NAME.matcher(message);
        if (unknown.find()) {
            return undefined(unknown.group(1));
        }
        int start = source.lastIndexOf('\n', Math.clamp(position - 1, 0, source.length())) + 1;
        return new Mistake("Java cannot compile this: "
                + message.replaceAll("\\s+location:.*|\\s+symbol:", "")
                        .replaceAll("\\s+", " ")
                        .strip()
                + ", in: "
                + source.substring(start).strip().lines().findFirst().orElse(""));
    }

    /** An exception that the cell's code threw. JShell passes on only the name of its class and its message. */
    public static Mistake thrown(String type, @Nullable String message) {
        String text = message == null || message.equals("null") ? "" : message;
        if (type.equals(Failure.class.getName())) {
            // A student may have the lessons without the manual. These two pages are named for their claim file.
            return new Mistake(text.replaceAll("docs/(formats|checking)\\.md", "lesson 7"));
        }
        if (type.equals(NullPointerException.class.getName())) {
            Matcher unset = UNSET.matcher(text);
            return new Mistake((unset.find() ? "The variable " + unset.group(1) : "Something that this cell uses")
                    + " has no value. Run the cell that sets it, and let it finish.");
        }
        return new Mistake(type.replaceFirst(".*\\.", "") + (text.isEmpty() ? "" : ": " + text));
    }

    @Override
    public void printStackTrace(PrintWriter out) {
        out.print(getMessage());
    }
}
