package repro.page;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import repro.base.Disk;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.io.csv.CsvWriteOptions;

/** Saves tables so that a spreadsheet shows their text as text. */
final class Csv {
    /** The writer trims blanks, so a formula may hide behind them. */
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|[\\p{Z}\\p{C}]*(?!-[\\d.]+([eE]-?\\d+)?$)[=+@-]");

    private Csv() {}

    static void write(Table table, Path file) {
        Table safe = Table.create(table.name());
        table.columns()
                .forEach(column -> safe.addColumns(
                        column instanceof StringColumn texts
                                        && texts.asSet().stream().anyMatch(Csv::formula)
                                ? StringColumn.create(
                                        texts.name(),
                                        texts.asList().stream().map(text -> formula(text) ? "'" + text : text))
                                : column));
        List.copyOf(safe.columns()).stream()
                .filter(column -> formula(column.name()))
                .forEach(column ->
                        safe.replaceColumn(column.name(), column.copy().setName("'" + column.name())));
        Disk.replace(file, temporary -> {
            try (Writer writer = Files.newBufferedWriter(temporary)) {
                safe.write().csv(CsvWriteOptions.builder(writer).lineEnd("\n").build());
            }
        });
    }

    private static boolean formula(String text) {
        return FORMULA.matcher(text).lookingAt();
    }
}
