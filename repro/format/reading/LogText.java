package repro.format.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import repro.base.Source;

/**
 * A log, a paste or a page as plain text. Every pattern that searches one must take time in proportion to its size,
 * which is why the patterns of the text formats bound their repetitions.
 */
public final class LogText {
    /** A colour code, also as it looks once a paste has lost or spelt out its escape character. */
    private static final Pattern COLOUR = Pattern.compile(
            "\\x1b\\[[0-9;?]{0,32}[A-Za-z]|(?:\\^\\[|\\\\033|\\\\x1b|\\\\u001b|[\\x{241b}\\x{fffd}])?\\[[0-9;]{1,16}m");

    private static final Pattern REPEAT = Pattern.compile(
            "(?i)\\b(?:run|repeat|repetition|iteration|trial|round)\\W{0,3}\\d|bench serve|bench_serving|benchmark_serving|llama-bench");

    /** What marks a line as a program's own output, or as the number of a repeat. A heading or a comment is no output. */
    private static final Pattern ROUTINE = Pattern.compile(
            "(?i)```|\\b(?:info|warn|debug)|warning|\\d:\\d\\d|%\\||namespace\\(|args\\(|(?:^|\\s)--?[a-z]|starting|initial test"
                    + "|skipping|waiting|warm|traffic request|burstiness|request concurrency|tip: |put tokens:"
                    + "|ggml_|load_backend|device \\d|build: |" + REPEAT);

    private static final Pattern WORD = Pattern.compile("\\p{L}{2}");

    private LogText() {}

    /** The text without colour codes. Bytes that are not UTF-8, as in a progress bar that was cut, do no harm. */
    public static String of(Source source) {
        String text = new String(source.bytes(), UTF_8)
                .replace("\ufeff", "")
                .replace("\r\n", "\n")
                .replace('\u00a0', ' ');
        return text.indexOf('[') < 0 ? text : COLOUR.matcher(text).replaceAll("");
    }

    /**
     * Whether someone wrote a heading or a remark in the text between two results. They usually do so because they
     * changed something, so the results on either side are not taken for repeats.
     */
    public static boolean holdsRemark(String between) {
        // The first and the last line are the ends of the results' own lines, such as a log's prefix.
        int from = between.indexOf('\n');
        int to = between.lastIndexOf('\n');
        return from >= 0
                && between.substring(from, to)
                        .lines()
                        .anyMatch(line -> WORD.matcher(line).find()
                                && !(line.stripLeading().startsWith("#") ? REPEAT : ROUTINE)
                                        .matcher(line)
                                        .find());
    }
}
