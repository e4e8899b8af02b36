package repro.page;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.base.Fmt;

/**
 * What a reader who has never heard of us sees before scrolling. It has to fit a phone, so each part is a sentence or
 * two. The parts appear in this order: the title, the lines, the verdict, the one thing to know, the titles of any
 * warnings, and the command. An empty part is left out.
 */
public final class FirstScreen {
    /** The colour of the verdict. Its words must say the same without it. */
    public enum Tone {
        GOOD,
        BAD,
        UNSURE,
        NEUTRAL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A fact under a short label. Its {@code url} is empty, or a web address that is safe to put in a page. */
    record Line(String label, String text, String url) {}

    private static final Pattern WEB_ADDRESS = Pattern.compile("https?://[\\w.:-]+([/?#][\\w.~:/?#@!$&*+,;=%()-]*)?");

    final String title;
    final List<Line> lines = new ArrayList<>();
    Tone tone = Tone.NEUTRAL;
    String verdict = "";
    String reason = "";
    String know = "";
    String command = Invocation.command();

    private FirstScreen(String title) {
        this.title = title;
    }

    /** The title says what the report is about, best as the question that it answers. */
    public static FirstScreen titled(String title) {
        return new FirstScreen(title);
    }

    /** Adds a line such as "Claimed", "Measured", "Model" or "Hardware". */
    public FirstScreen line(String label, String text) {
        return line(label, text, "");
    }

    /** The same, as a link. An address that is not plain http or https is dropped, since it may be a stranger's. */
    public FirstScreen line(String label, String text, String url) {
        if (!text.isBlank()) {
            lines.add(new Line(label, text, WEB_ADDRESS.matcher(url).matches() ? url : ""));
        }
        return this;
    }

    /** Whether it holds: a few words without a full stop, and then why. */
    public FirstScreen verdict(Tone colour, String words, String why) {
        tone = colour;
        verdict = words;
        reason = why;
        return this;
    }

    /** The one thing that a reader should know before citing the figures. */
    public FirstScreen know(String text) {
        know = text;
        return this;
    }

    /** Replaces the command that repeats the report, which is otherwise the one that is running. */
    public FirstScreen command(String text) {
        command = text;
        return this;
    }

    /** Whether it already has this text, which then need not be repeated. */
    public boolean says(String text) {
        return know.endsWith(text) || reason.equals(text);
    }

    public String title() {
        return title;
    }

    /** The same for a terminal, without the command, which its reader has just typed. */
    public String plain() {
        StringBuilder text = new StringBuilder(Fmt.line(title) + "\n\n");
        lines.forEach(line -> text.append(Fmt.wrap(line.label() + ": " + line.text(), "  ")));
        List<String> paragraphs = Stream.of(verdict.isEmpty() ? reason : (verdict + ". " + reason).strip(), know)
                .filter(paragraph -> !paragraph.isEmpty())
                .map(paragraph -> Fmt.wrap(paragraph, ""))
                .toList();
        text.append(lines.isEmpty() || paragraphs.isEmpty() ? "" : "\n").append(String.join("\n", paragraphs));
        return text.toString();
    }
}
