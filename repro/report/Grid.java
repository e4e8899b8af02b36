package repro.report;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Fmt;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** A table as text for people: numbers rounded, and only its first rows. */
public record Grid(List<Cell> header, List<List<Cell>> rows, int omitted) {
    private static final int MOST_ROWS = 40;

    /** One cell; numbers are aligned to the right. */
    public record Cell(String text, boolean numeric) {}

    public static Grid of(Table table) {
        return of(table, MOST_ROWS);
    }

    public static Grid of(Table table, int mostRows) {
        int shown = Math.min(mostRows, table.rowCount());
        return new Grid(
                table.columns().stream()
                        .map(column -> new Cell(column.name(), column instanceof NumericColumn))
                        .toList(),
                IntStream.range(0, shown)
                        .mapToObj(row -> table.columns().stream()
                                .map(column -> cell(column, row))
                                .toList())
                        .toList(),
                table.rowCount() - shown);
    }

    /** With headings that can wrap, for a page. */
    Grid spaced() {
        return new Grid(
                header.stream()
                        .map(cell -> new Cell(cell.text().replace('_', ' '), cell.numeric()))
                        .toList(),
                rows,
                omitted);
    }

    public boolean cut() {
        return omitted > 0;
    }

    /** Aligned columns for a terminal. */
    public String plain() {
        List<List<Cell>> lines = Stream.concat(Stream.of(header), rows.stream()).toList();
        StringBuilder out = new StringBuilder();
        for (List<Cell> line : lines) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < line.size(); i++) {
                int column = i;
                int width = lines.stream()
                        .mapToInt(cells -> Fmt.line(cells.get(column).text()).length())
                        .max()
                        .orElse(0);
                text.append(Fmt.of(
                        "  %" + (line.get(i).numeric() ? "" : "-") + Math.max(1, width) + "s",
                        Fmt.line(line.get(i).text())));
            }
            out.append(text.toString().stripTrailing()).append('\n');
        }
        return out + (cut() ? "  and " + Fmt.count(omitted, "more row") + "\n" : "");
    }

    private static Cell cell(Column<?> column, int row) {
        String text = column.isMissing(row)
                ? ""
                : switch (column) {
                    case NumericColumn<?> numbers -> Fmt.number(numbers.getDouble(row));
                    case BooleanColumn flags -> Boolean.TRUE.equals(flags.get(row)) ? "yes" : "no";
                    default -> column.getString(row);
                };
        return new Cell(text, column instanceof NumericColumn);
    }
}
