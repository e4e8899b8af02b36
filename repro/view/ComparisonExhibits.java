package repro.view;

import java.util.List;
import repro.analysis.Columns;
import repro.report.Figure;
import repro.study.Exhibits;
import repro.verdict.Comparison;
import repro.verdict.Difference;
import repro.verdict.Ratio;
import tech.tablesaw.api.Table;

/** The tables and figures of a comparison of two, as scripts and CSV files get them. */
public record ComparisonExhibits(Comparison comparison) implements Exhibits {
    @Override
    public List<Table> tables() {
        String first = column(comparison.reference(), "A");
        String second = column(comparison.rerun(), "B");
        return List.of(ratioTable(comparison.ratios(), first, second), setupTable(comparison.setup(), first, second));
    }

    @Override
    public List<Figure> figures() {
        return ComparisonFigures.of(comparison);
    }

    /** Scripts rely on the names of the columns, so these do not follow the names of a user's files. */
    private static String column(Comparison.Named side, String otherwise) {
        return List.of("published", "this run").contains(side.name()) ? side.name() : otherwise;
    }

    private static Table ratioTable(List<Ratio> ratios, String first, String second) {
        return Columns.of("comparison", ratios)
                .text(
                        "quantity",
                        ratio -> ratio.name()
                                + (ratio.point().isEmpty() ? "" : " at " + ratio.point())
                                + (ratio.unit().isEmpty() ? "" : " (" + ratio.unit() + ")"))
                .number(first, Ratio::published)
                .number(second, Ratio::rerun)
                .number("ratio", Ratio::ratio)
                .number("low", Ratio::low)
                .number("high", Ratio::high)
                .number("margin", ratio -> ratio.deciding() ? ratio.margin() : Double.NaN)
                .flag("decides", Ratio::deciding)
                .table();
    }

    private static Table setupTable(List<Difference> differences, String first, String second) {
        return Columns.of("setup", differences)
                .text("fact", Difference::fact)
                .text(first, Difference::published)
                .text(second, Difference::rerun)
                .text("status", difference -> difference.status().toString())
                .table();
    }
}
