package repro.report;

import java.util.List;
import tech.tablesaw.api.Table;

/** A part of a report. */
public record Section(
        String heading, List<Finding> findings, List<Table> tables, List<Figure> figures, List<Clip> clips) {
    public static Section ofFindings(String heading, List<Finding> findings) {
        return new Section(heading, findings, List.of(), List.of(), List.of());
    }

    public static Section ofTables(String heading, List<Table> tables) {
        return new Section(heading, List.of(), tables, List.of(), List.of());
    }

    boolean isEmpty() {
        return findings.isEmpty() && tables.isEmpty() && figures.isEmpty() && clips.isEmpty();
    }
}
