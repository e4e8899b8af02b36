package repro.page;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Fmt;
import tech.tablesaw.api.Table;

/** A table as text: numbers rounded, and only its first rows. */
public record Grid(List<Cell> header, List<List<Cell>> rows, int omitted) {
    static final int MOST_ROWS = 40;
    private static final int NARROWEST_HEAD = 9;

    /** One cell; numbers are aligned to the right. Only a head has a unit. */
    public record Cell(String text, String unit, boolean numeric) {}

    /** Under the columns' own names, which is what a notebook's code needs. {@link TableView} has heads for readers. */
    public static Grid of(Table table) {
        return of(table, MOST_ROWS);
    }

    public static Grid of(Table table, int mostRows) {
        return TableView.of(table).verbatim(table.columnNames()).grid(mostRows);
    }

    public boolean cut() {
        return omitted > 0;
    }

    /** Aligned columns for a terminal. */
    public String plain() {
        List<List<String>> columns =
                IntStream.range(0, header.size()).mapToObj(this::lines).toList();
        int headLines = columns.stream().mapToInt(List::size).max().orElse(0) - rows.size();
        StringBuilder[] lines = new StringBuilder[headLines + rows.size()];
        Arrays.setAll(lines, _ -> new StringBuilder());
        for (int i = 0; i < columns.size(); i++) {
            List<String> column = columns.get(i);
            int width = column.stream().mapToInt(String::length).max().orElse(0);
            for (int line = 0; line < lines.length; line++) {
                int index = line - (lines.length - column.size());
                String text = index < 0 ? "" : column.get(index);
                String padding = " ".repeat(width - text.length());
                lines[line].append("  ").append(header.get(i).numeric() ? padding + text : text + padding);
            }
        }
        return Stream.of(lines)
                        .map(line -> line.toString().stripTrailing() + "\n")
                        .collect(joining())
                + (cut() ? "  and " + Fmt.count(omitted, "more row") + "\n" : "");
    }

    /** A column from its head down. A head of several words is stacked, so that the table fits a terminal. */
    private List<String> lines(int column) {
        Cell head = header.get(column);
        int room = Math.max(NARROWEST_HEAD, widest(column));
        String full = head.unit().isEmpty() ? head.text() : head.text() + " (" + head.unit() + ")";
        return Stream.concat(
                        Pattern.compile("\\S.{0," + (room - 1) + "}(?= |$)|\\S+")
                                .matcher(Fmt.line(full))
                                .results()
                                .map(MatchResult::group),
                        rows.stream().map(row -> Fmt.line(row.get(column).text())))
                .toList();
    }

    /** The length of the longest text in a column, leaving its head aside. */
    int widest(int column) {
        return rows.stream()
                .mapToInt(row -> Fmt.line(row.get(column).text()).length())
                .max()
                .orElse(0);
    }
}
