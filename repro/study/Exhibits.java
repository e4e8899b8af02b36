package repro.study;

import java.util.List;
import repro.base.Failure;
import repro.report.Figure;
import tech.tablesaw.api.Table;

/** Something that has tables and figures, each with a name. */
public interface Exhibits {
    /** Its rows. The first table is small enough to show. */
    List<Table> tables();

    List<Figure> figures();

    default Table table(String name) {
        return tables().stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Failure.input(
                        "no table '%s'; there are %s",
                        name, tables().stream().map(Table::name).toList()));
    }

    default Figure figure(String name) {
        return figures().stream()
                .filter(figure -> figure.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Failure.input(
                        "no figure '%s'; there are %s",
                        name, figures().stream().map(Figure::name).toList()));
    }
}
