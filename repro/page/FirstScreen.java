package repro.page;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.report.Finding;

/**
 * What a reader who has never heard of us sees before scrolling. It has to fit a phone, so each part is a sentence or
 * two. The parts appear in this order: the title, the answer, the lines, the one thing to know, the titles of any
 * other warnings, the next step, and the command. An empty part is left out.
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

    static final Pattern WEB_ADDRESS = Pattern.compile("https?://[\\w.:-]+([/?#][\\w.~:/?#@!$&*+,;=%()-]*)?");

    final String title;
    final List<Line> lines = new ArrayList<>();
    Tone tone = Tone.NEUTRAL;
    String verdict = "";
    String reason = "";
    String know = "";
    String advice = "";
    String step = "";
    boolean claimFirst;
    private final Set<String> covered = new HashSet<>();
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

    /** The same for an answer whose first sentence is the finding. */
    public FirstScreen answer(Tone colour, String sentences) {
        List<String> parts = List.of(sentences.strip().split("\\.( |$)", 2));
        return verdict(colour, parts.getFirst(), parts.size() > 1 ? parts.getLast() : "");
    }

    /** Puts a sentence that casts doubt on the verdict before its reason. */
    public void despite(String sentence) {
        reason = (sentence + " " + reason).strip();
        tone = tone == Tone.BAD ? tone : Tone.UNSURE;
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

    /** Puts the lines before the verdict, for a reader who must first learn what is claimed. */
    public FirstScreen claimFirst(boolean wanted) {
        claimFirst = wanted;
        return this;
    }

    /** What to run next, after a sentence that leads up to it. */
    public FirstScreen next(String sentence, String typed) {
        advice = sentence;
        step = typed;
        return this;
    }

    /** Notes that it gives the findings of these ids or titles in words of its own. */
    public FirstScreen covering(Collection<String> ids) {
        covered.addAll(ids);
        return this;
    }

    /** Whether it already tells of this finding, which then need not be repeated. */
    public boolean says(Finding finding) {
        return covered.contains(finding.id())
                || covered.contains(finding.title())
                || Stream.of(know, answer()).anyMatch(words -> quotes(words, finding));
    }

    /** Its verdict with the reason. */
    public String answer() {
        return verdict.isEmpty() ? reason : (verdict + ". " + reason).strip();
    }

    public String title() {
        return title;
    }

    /** The same for a terminal, without the command, which its reader has just typed. */
    public String plain() {
        String answer = answer().isEmpty() ? "" : Fmt.wrap(answer(), "");
        List<String> facts = lines.stream()
                .map(line -> Fmt.wrap(line.label() + ": " + line.text(), "  "))
                .toList();
        // A terminal has few lines, so only the claim itself may come before the answer.
        int before = claimFirst ? Math.min(1, facts.size()) : 0;
        return Fmt.line(title) + "\n"
                + Stream.of(
                                String.join("", facts.subList(0, before)) + answer,
                                String.join("", facts.subList(before, facts.size())),
                                know.isEmpty() ? "" : Fmt.wrap(know, ""),
                                advice.isEmpty() ? "" : Fmt.wrap(advice, "") + step.indent(2))
                        .filter(part -> !part.isEmpty())
                        .collect(joining("\n"));
    }

    /** A warning is told only together with its title. */
    private static boolean quotes(String words, Finding finding) {
        return !finding.text().isEmpty()
                && words.contains(finding.text())
                && (!finding.warns() || words.contains(finding.sentence()));
    }
}
