package repro.format.pages;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import repro.base.Fmt;
import repro.format.pages.cut.Line;
import repro.format.pages.cut.Outline;
import repro.format.pages.words.Lexicon;

/** The headings and the prose of a page, as they stand around its tables. A line goes by its index. */
final class Surroundings {
    /** Text that is further from a table than this many lines is not about it. */
    static final int REACH = 400;

    private static final int LONGEST_LINE = 2000;
    private static final int QUOTED = 60;
    private static final Pattern ADDRESS = Pattern.compile("\\w{2,8}://\\S+");
    /** A table of contents names what all the sections hold. */
    private static final Pattern CONTENTS =
            Pattern.compile("\\W{0,20}(\\d\\. )?\\[[^\\[]{0,200}]\\(#[^()]{0,200}\\)\\W{0,20}");

    final List<Line> lines;
    /** Whether the page has a unit of tokens a second anywhere. */
    final boolean hasUnit;

    private final @Nullable String[] texts;
    private final int[] headings;
    private final BitSet inTables;
    private final Map<String, Optional<String>> anywhere = new HashMap<>();
    private final Map<Integer, List<Integer>> above = new HashMap<>();

    Surroundings(Outline outline, boolean hasUnit) {
        this.hasUnit = hasUnit;
        lines = outline.lines();
        texts = new String[lines.size()];
        inTables = Outline.covered(outline.tables());
        headings = new int[lines.size()];
        int open = -1;
        for (int i = 0; i < lines.size(); i++) {
            int level = lines.get(i).level();
            while (level > 0 && open >= 0 && lines.get(open).level() >= level) {
                open = headings[open];
            }
            headings[i] = open;
            open = isHeading(i) ? i : open;
        }
    }

    String text(int at) {
        String text = texts[at];
        if (text == null) {
            Line line = lines.get(at);
            text = line.raw().length() > 10 * LONGEST_LINE
                            || CONTENTS.matcher(line.raw()).matches()
                    ? ""
                    : Lexicon.ordinary(line.text());
            text = ADDRESS.matcher(text.substring(0, Math.min(LONGEST_LINE, text.length())))
                    .replaceAll(" ");
            texts[at] = text;
        }
        return text;
    }

    /** The heading that a line stands under; -1 if there is none. */
    int heading(int at) {
        return at < lines.size() ? headings[at] : -1;
    }

    boolean isHeading(int at) {
        return lines.get(at).level() > 0 && !text(at).isEmpty();
    }

    boolean isProse(int at) {
        return lines.get(at).block() == 0 && !text(at).isBlank();
    }

    /** The words of a line around a name in it, with the line's number. */
    String quote(int at, String name) {
        String text = text(at);
        int start = Math.max(0, text.indexOf(name));
        int from = start < QUOTED ? 0 : start - QUOTED / 2;
        int to = Math.min(text.length(), start + name.length() + QUOTED);
        return "line " + lines.get(at).number() + ": " + (from > 0 ? "..." : "") + Fmt.line(text.substring(from, to))
                + (to < text.length() ? "..." : "");
    }

    /** The lines that describe a table at first hand, the nearest first: those above it, its heading, and a note below it. */
    List<Integer> beside(int from, int to) {
        List<Integer> near = new ArrayList<>();
        IntStream.iterate(from - 1, at -> at > heading(from) && from - at < REACH && !inTables.get(at), at -> at - 1)
                .filter(this::isProse)
                .limit(12)
                .forEach(near::add);
        if (heading(from) >= 0) {
            near.add(heading(from));
        }
        // Tables with nothing between them share the note below the last.
        int end = IntStream.range(to, Math.min(lines.size(), to + REACH / 10))
                .filter(at -> !inTables.get(at) && !lines.get(at).raw().isBlank())
                .findFirst()
                .orElse(to);
        int[] below = IntStream.range(end, Math.min(lines.size(), end + REACH / 10))
                .takeWhile(at -> lines.get(at).level() == 0 && !inTables.get(at))
                .toArray();
        // Text that leads up to another table is that table's, unless it is a note on this one.
        IntStream.of(below)
                .filter(this::isProse)
                .limit(3)
                .filter(at -> !inTables.get(end + below.length) || Lexicon.has("^[*†]|unit\\W{0,2}:|above", text(at)))
                .forEach(near::add);
        return near;
    }

    /** The opening lines and the headings of the sections that hold this line, from the inside out. */
    List<Integer> above(int from) {
        return above.computeIfAbsent(
                heading(from),
                innermost -> IntStream.iterate(innermost, at -> at >= 0, this::heading)
                        .flatMap(heading -> IntStream.concat(
                                IntStream.range(heading + 1, Math.min(from, heading + REACH / 10))
                                        .takeWhile(at -> lines.get(at).level() == 0 && !inTables.get(at))
                                        .filter(this::isProse),
                                IntStream.of(heading)))
                        .boxed()
                        .toList());
    }

    /** The first place outside its long tables where the page fits an expression. */
    Optional<String> anywhere(String expression) {
        return anywhere.computeIfAbsent(
                expression,
                _ -> IntStream.range(0, lines.size())
                        .filter(at -> at < REACH / 10 || !inTables.get(at) || !inTables.get(at - REACH / 10))
                        .mapToObj(at -> Lexicon.first(expression, text(at)).map(found -> quote(at, found)))
                        .flatMap(Optional::stream)
                        .findFirst());
    }
}
