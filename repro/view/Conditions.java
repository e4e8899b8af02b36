package repro.view;

import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.page.Section;
import repro.result.Condition;
import repro.result.Result;
import repro.verdict.Comparison;

/** The part of a report that lists every condition of validity, met or not. */
public final class Conditions {
    private static final String HEADING = "Is the measurement valid?";

    private record Line(String side, Condition condition) {}

    private Conditions() {}

    public static Section section(Result result) {
        return section(lines("", result).toList(), false);
    }

    public static Section section(Comparison comparison) {
        return section(List.of(comparison.reference(), comparison.rerun()));
    }

    public static Section section(List<Comparison.Named> sides) {
        return section(
                sides.stream()
                        .flatMap(side -> lines(side.name(), side.result()))
                        .toList(),
                true);
    }

    private static Stream<Line> lines(String side, Result result) {
        return result.conditions().stream().map(condition -> new Line(side, condition));
    }

    private static Section section(List<Line> lines, boolean sides) {
        Columns<Line> columns = Columns.of("conditions", lines);
        if (sides) {
            columns.text("side", Line::side);
        }
        columns.text("condition", line -> line.condition().name())
                .text(
                        "met",
                        line -> line.condition().met()
                                ? "yes"
                                : "no: " + line.condition().fault());
        return Section.ofTables(HEADING, lines.isEmpty() ? List.of() : List.of(columns.table()));
    }
}
