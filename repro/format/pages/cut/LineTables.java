package repro.format.pages.cut;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.format.pages.cut.Outline.TooMuch;
import repro.format.pages.cut.Sheet.Box;
import repro.format.pages.words.Amount;

/** Finds the tables whose cells are set apart by bars, drawn lines, tabs, commas, semicolons or runs of spaces. */
final class LineTables {
    private static final List<Character> SEPARATORS = List.of('|', '\t', ';', ',', ' ');
    private static final int LONGEST_ROW = 64_000;
    private static final int MOST_LINES_IN_A_ROW = 50;
    private static final Pattern RULE = Pattern.compile("(?=.*[-=─━═])[-=+:|\\s\\u2500-\\u257f]+");
    private static final Pattern BAR = Pattern.compile("(?<!\\\\)[|│┃║]");
    private static final Pattern GAP = Pattern.compile("  +");

    private final List<Line> lines;
    private final BitSet covered;
    private final Map<Character, CsvParser> parsers = new HashMap<>();

    private LineTables(List<Line> lines, BitSet covered) {
        this.lines = lines;
        this.covered = covered;
    }

    static List<Sheet> in(List<Line> lines, BitSet covered) {
        LineTables tables = new LineTables(lines, covered);
        List<Sheet> sheets = new ArrayList<>();
        for (int at = 0; at < lines.size(); ) {
            int from = at++;
            for (char separator : SEPARATORS) {
                if (tables.begins(from, separator)) {
                    at = tables.read(from, separator, sheets);
                    break;
                }
            }
        }
        return sheets;
    }

    /** A table begins with a row that has a rule below it, or another row of as many cells. */
    private boolean begins(int at, char separator) {
        int width = isRule(at) ? 0 : cells(at, separator).size();
        int next = nextFilled(at + 1);
        if (width < 2 || next == lines.size()) {
            return false;
        }
        if (separator == '|') {
            // A rule that opens a drawn table is not the one below its heads.
            return isRule(next)
                    ? !lines.get(next)
                            .raw()
                            .strip()
                            .matches(lines.get(at).raw().strip().startsWith("|") ? "[┌┏╭╔].*" : "[┌┏╭╔+].*")
                    : cells(next, separator).size() == width;
        }
        List<String> head = cells(at, separator);
        // Prose has commas and logs have spaces, so there the first row must be heads, and one of the next hold a
        // number.
        return cells(isRule(next) ? nextFilled(next + 1) : next, separator).size() == width
                && ((separator == '\t'
                                && cells(next, separator).stream()
                                                .filter(cell -> !cell.isBlank())
                                                .count()
                                        > 1)
                        || (head.stream()
                                        .allMatch(cell ->
                                                cell.length() < 80 && !cell.endsWith(":") && Layout.isHead(cell))
                                && IntStream.range(next, next + 4)
                                        .mapToObj(row -> cells(row, separator))
                                        .filter(row -> row.size() == width)
                                        .flatMap(List::stream)
                                        .anyMatch(cell -> Amount.in(cell, false).stream()
                                                .anyMatch(
                                                        amount -> amount.words().isEmpty()))));
    }

    /** Adds the table that begins here, and returns where it ends. */
    private int read(int from, char separator, List<Sheet> sheets) {
        int width = cells(from, separator).size();
        List<List<Box>> rows = new ArrayList<>();
        List<Integer> damaged = new ArrayList<>();
        int headRows = 0;
        int at = from;
        for (int next = from; next < lines.size(); next = nextFilled(at)) {
            List<String> cells = cells(next, separator);
            boolean apart = next > at && !rows.isEmpty();
            if (isRule(next) && !(apart && rows.size() > 1)) {
                headRows = headRows == 0 && rows.size() <= 3 && nextFilled(next + 1) < lines.size()
                        ? rows.size()
                        : headRows;
                at = next + 1;
                if (lines.get(next).raw().strip().matches("[└╰╚┗].*")) {
                    break;
                }
                continue;
            }
            if (ends(next, cells, width, apart, separator)) {
                break;
            }
            at = next + length(next, separator);
            Line line = lines.get(next);
            // Markdown lets a row end early. Any other misfit may have its cells under the wrong heads.
            if (cells.stream().skip(width).allMatch(String::isBlank)
                    && (cells.size() >= width || separator == '|' || separator == '\t')) {
                add(
                        rows,
                        line,
                        IntStream.range(0, width)
                                .mapToObj(i -> new Box(i < cells.size() ? line.plain(cells.get(i)) : "", line.number()))
                                .toList(),
                        headRows);
                TooMuch.unlessSmall(width, (long) width * rows.size());
            } else {
                damaged.add(line.number());
            }
        }
        sheets.addAll(Layout.sheets(from, at, rows, headRows < rows.size() ? headRows : 0, damaged));
        return Math.max(at, from + 1);
    }

    private boolean ends(int at, List<String> cells, int width, boolean apart, char separator) {
        boolean barred = separator == '|'
                && !apart
                && cells.size() == 1
                && lines.get(at).raw().strip().startsWith("|");
        return (cells.size() < 2 && !barred)
                || ((apart || separator == ' ') && cells.size() != width)
                || (apart
                        && (isRule(at)
                                || (separator == '|'
                                        && isRule(at + 1)
                                        && width > 0
                                        && at > 0
                                        && !lines.get(at + 1).raw().contains("+"))));
    }

    /** A drawn table wraps a long label onto a row of its own. */
    private static void add(List<List<Box>> rows, Line line, List<Box> row, int headRows) {
        boolean wrapped = headRows > 0
                && rows.size() > headRows
                && line.raw().contains("│")
                && row.getFirst().text().matches("[(\\[\\p{L}].*")
                && row.stream().skip(1).allMatch(box -> box.text().isEmpty());
        if (wrapped) {
            List<Box> above = new ArrayList<>(rows.removeLast());
            above.set(
                    0,
                    new Box(
                            above.getFirst().text() + " " + row.getFirst().text(),
                            above.getFirst().line()));
            rows.add(above);
        } else {
            rows.add(row);
        }
    }

    private int nextFilled(int from) {
        int at = from;
        while (at < lines.size() && lines.get(at).raw().isBlank()) {
            at++;
        }
        return at;
    }

    private boolean isRule(int at) {
        return at < lines.size()
                && lines.get(at).raw().length() < LONGEST_ROW
                && RULE.matcher(lines.get(at).raw()).matches();
    }

    /** How many lines the row here takes, since a quoted cell may hold breaks. */
    private int length(int at, char separator) {
        long quotes = 0;
        for (int i = at;
                separator != '|' && separator != ' ' && i < Math.min(lines.size(), at + MOST_LINES_IN_A_ROW);
                i++) {
            String raw = lines.get(i).raw();
            quotes +=
                    raw.indexOf('"') < 0 ? 0 : raw.chars().filter(c -> c == '"').count();
            if (quotes % 2 == 0 || (i == at && !(separator + raw).contains(separator + "\""))) {
                return i - at + 1;
            }
        }
        return 1;
    }

    private List<String> cells(int at, char separator) {
        if (at >= lines.size()
                || covered.get(at)
                || lines.get(at).level() > 0
                || lines.get(at).raw().length() > LONGEST_ROW) {
            return List.of();
        }
        String raw = lines.get(at).raw();
        if (separator == ' ') {
            return List.of(GAP.split(raw.strip(), -1));
        }
        if (separator == '|') {
            // Words before the first bar of a head, such as a list's dash, are no cell if the rule below has none
            // there.
            boolean led = !raw.strip().startsWith("|")
                    && isRule(at + 1)
                    && lines.get(at + 1).raw().strip().startsWith("|")
                    && BAR.split(raw, -1).length == BAR.split(lines.get(at + 1).raw(), -1).length;
            List<String> cells =
                    List.of(BAR.split((led ? raw.substring(Math.max(0, raw.indexOf('|'))) : raw).strip(), -1));
            return cells.size() < 2
                    ? List.of()
                    : cells.subList(
                            cells.getFirst().isEmpty() ? 1 : 0,
                            cells.size() - (cells.getLast().isEmpty() ? 1 : 0));
        }
        if (raw.indexOf(separator) < 0 && !raw.startsWith("\"")) {
            return List.of();
        }
        String row = String.join(
                "\n",
                lines.subList(at, at + length(at, separator)).stream()
                        .map(Line::raw)
                        .toList());
        return Stream.ofNullable(
                        parsers.computeIfAbsent(separator, LineTables::parser).parseLine(row))
                .flatMap(Stream::of)
                .toList();
    }

    private static CsvParser parser(char separator) {
        CsvParserSettings settings = new CsvParserSettings();
        settings.getFormat().setDelimiter(separator);
        settings.setNullValue("");
        settings.setEmptyValue("");
        settings.setCommentProcessingEnabled(false);
        settings.setMaxCharsPerColumn(-1);
        settings.setMaxColumns(LONGEST_ROW + 1);
        return new CsvParser(settings);
    }
}
