package repro.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import repro.page.FirstScreen;
import repro.page.Report;
import repro.page.Section;
import repro.study.Outcome;
import repro.view.Reports;
import tech.tablesaw.api.Table;

/** The report of exactly two results, whose --json keys and columns scripts rely on. */
final class TwoSides {
    private TwoSides() {}

    /** {@code top} replaces the usual first screen. */
    static Outcome write(Lineup two, Path folder, Optional<FirstScreen> top) {
        Side first = two.entries.getFirst();
        Side second = two.entries.getLast();
        LineupReport lineup = new LineupReport(two);
        return Reports.ofComparison(
                lineup.comparisons.getFirst(),
                first.study(),
                second.study(),
                List.of(first.file(), second.file()),
                folder,
                report -> {
                    List<Section> sections = new ArrayList<>(report.sections());
                    List<Table> tables = new ArrayList<>(report.tables());
                    if (two.namedByUser) {
                        tables.replaceAll(table -> withNames(table, two.names()));
                    }
                    // The usual figure has every ratio already. Only a sweep has more to show.
                    lineup.views.stream().filter(MeasureView::severalPoints).forEach(view -> {
                        sections.add(sections.size() - Reports.CLOSING_SECTIONS, view.section());
                        tables.add(view.table());
                    });
                    return new Report(top.orElse(report.top()), sections, report.claims(), tables);
                });
    }

    /** The two sides are the second and third column. */
    private static Table withNames(Table table, List<String> names) {
        if (!List.of("comparison", "setup").contains(table.name())) {
            return table;
        }
        Table copy = table.copy();
        copy.column(1).setName(names.get(0));
        copy.column(2).setName(names.get(1));
        return copy;
    }
}
