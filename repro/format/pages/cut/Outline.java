package repro.format.pages.cut;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import repro.base.Failure;
import repro.base.Source;
import repro.format.reading.LogText;

/**
 * A page as its lines and its tables.
 *
 * @param tables in the page's order
 */
public record Outline(List<Line> lines, List<Sheet> tables) {
    public static final int LIMIT_MIB = 16;

    static final int MOST_LINES = 100_000;
    static final int DEEPEST = 100;
    static final int MOST_COLUMNS = 1000;
    static final int MOST_CELLS = 2_000_000;

    private static final Pattern HTML =
            Pattern.compile("(?i)\\A\\s{0,999}(?:<!--.{0,999}?-->\\s{0,999}){0,9}<(?:!doctype|html)", Pattern.DOTALL);
    private static final Pattern MARKDOWN = Pattern.compile("(?m)^(?:#{1,6} |```|\\|)");
    private static final Pattern CLOSING_TAG = Pattern.compile("(?i)</(?:table|p|div|pre)>");

    /** Cuts a page. {@code taken} has the numbers of the lines that another reader has read. */
    public static Outline of(Source source, BitSet taken) {
        if (source.bytes().length > LIMIT_MIB << 20) {
            throw Failure.input("%s: larger than a page's limit of %d MiB; split it", source.name(), LIMIT_MIB);
        }
        try {
            if (source.isJson()) {
                return new Outline(List.of(), JsonSheets.ofFile(source));
            }
            String text = LogText.of(source);
            if (text.lines().skip(MOST_LINES).findAny().isPresent()) {
                throw new TooMuch("it has more than a page's limit of " + MOST_LINES + " lines; split it");
            }
            boolean html = HTML.matcher(text).lookingAt()
                    || (CLOSING_TAG.matcher(text).find()
                            && !MARKDOWN.matcher(text).find()
                            && text.stripLeading().startsWith("<"));
            Outline marked = html ? HtmlText.outline(text) : MarkdownText.outline(text);
            List<Line> lines = marked.lines.stream()
                    .map(line -> taken.get(line.number()) && (!html || line.block() > 0)
                            ? new Line(line.number(), "", 0, line.block(), false)
                            : line)
                    .toList();
            List<Sheet> tables = new ArrayList<>(marked.tables);
            tables.addAll(JsonSheets.in(lines));
            tables.addAll(LineTables.in(lines, covered(tables)));
            tables.sort(Comparator.comparingInt(Sheet::from));
            return new Outline(lines, tables);
        } catch (TooMuch e) {
            throw Failure.input("%s: %s", source.name(), e.getMessage());
        }
    }

    /** The indices of the lines that these sheets stand on. */
    public static BitSet covered(List<Sheet> sheets) {
        BitSet covered = new BitSet();
        sheets.forEach(sheet -> covered.set(sheet.from(), sheet.to()));
        return covered;
    }

    /** A page that is past one of the limits. */
    static final class TooMuch extends RuntimeException {
        private static final long serialVersionUID = 1;

        private TooMuch(String message) {
            super(message);
        }

        static void unlessShallow(int depth) {
            if (depth > DEEPEST) {
                throw new TooMuch("it is nested deeper than the limit of " + DEEPEST + " levels");
            }
        }

        static void unlessSmall(int columns, long cells) {
            if (columns > MOST_COLUMNS || cells > MOST_CELLS) {
                throw new TooMuch("a table has more than the limit of " + MOST_COLUMNS + " columns or " + MOST_CELLS
                        + " cells; split it");
            }
        }
    }
}
