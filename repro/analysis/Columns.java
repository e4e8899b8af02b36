package repro.analysis;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** Builds a Tablesaw table from rows, one declared column at a time. NaN becomes a missing value. */
public final class Columns<T> {
    private final List<T> rows;
    private final Table table;

    private Columns(String name, Collection<T> rows) {
        this.rows = List.copyOf(rows);
        this.table = Table.create(name);
    }

    public static <T> Columns<T> of(String name, Collection<T> rows) {
        return new Columns<>(name, rows);
    }

    public Columns<T> text(String name, Function<T, String> value) {
        table.addColumns(StringColumn.create(name, rows.stream().map(value).toList()));
        return this;
    }

    public Columns<T> number(String name, ToDoubleFunction<T> value) {
        table.addColumns(
                DoubleColumn.create(name, rows.stream().mapToDouble(value).toArray()));
        return this;
    }

    public Columns<T> integer(String name, ToIntFunction<T> value) {
        table.addColumns(IntColumn.create(name, rows.stream().mapToInt(value).toArray()));
        return this;
    }

    public Columns<T> flag(String name, Predicate<T> value) {
        table.addColumns(
                BooleanColumn.create(name, rows.stream().map(value::test).toList()));
        return this;
    }

    public Table table() {
        return table;
    }
}
