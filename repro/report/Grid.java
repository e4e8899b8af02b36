package repro.report;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Fmt;
import tech.tablesaw.api.Table;

/** A table as text: numbers rounded, and only its first rows. */
public record Grid(List<Cell> header, List<List<Cell>> rows, int omitted) {
    static final int MOST_ROWS = 40;

    /** One cell; numbers are aligned to the right. Only a head has a unit. */
    public record Cell(String text, String unit, boolean numeric) {
        /** The text, and then any unit in brackets. */
        String full() {
            return unit.isEmpty() ? text : text + " (" + unit + ")";
        }
    }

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
        List<List<Cell>> lines = Stream.concat(Stream.of(header), rows.stream()).toList();
        int[] widths = IntStream.range(0, header.size()).map(this::widest).toArray();
        StringBuilder out = new StringBuilder();
        for (List<Cell> line : lines) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < line.size(); i++) {
                int width = Math.max(widths[i], Fmt.line(header.get(i).full()).length());
                text.append(Fmt.of(
                        "  %" + (line.get(i).numeric() ? "" : "-") + Math.max(1, width) + "s",
                        Fmt.line(line.get(i).full())));
            }
            out.append(text.toString().stripTrailing()).append('\n');
        }
        return out + (cut() ? "  and " + Fmt.count(omitted, "more row") + "\n" : "");
    }

    /** The length of the longest text in a column, leaving its head aside. */
    int widest(int column) {
        return rows.stream()
                .mapToInt(row -> Fmt.line(row.get(column).text()).length())
                .max()
                .orElse(0);
    }
}
