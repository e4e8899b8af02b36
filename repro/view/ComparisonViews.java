package repro.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import repro.analysis.Columns;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.page.Section;
import repro.page.TableView;
import repro.verdict.Change;
import repro.verdict.Comparison;
import repro.verdict.ComparisonText;
import repro.verdict.Curve;
import repro.verdict.CurveText;
import repro.verdict.Difference;
import repro.verdict.Margins;
import repro.verdict.Ratio;

/** A comparison's tables and figures as a reader sees them. */
public final class ComparisonViews {
    private ComparisonViews() {}

    public static Section sideBySide(Comparison comparison) {
        return Section.of("Side by side")
                .text(
                        comparison.ratios().isEmpty()
                                ? "Nothing was measured under the same load on both sides."
                                : comparison.comparable()
                                        ? ""
                                        : "The two were measured under different conditions, so these ratios are for information and test no claim.")
                .figures(ComparisonFigures.of(comparison))
                .table(curves(comparison))
                .table(ratios(comparison))
                .text(bases(comparison))
                .findings(new ComparisonFindings(comparison)
                        .all().stream()
                                .filter(finding -> !finding.id().equals(ComparisonFindings.RATIO))
                                .toList())
                .text(new ComparisonText(comparison).method());
    }

    /** What the intervals rest on, each basis once. */
    private static String bases(Comparison comparison) {
        Map<String, List<String>> metrics = comparison.deciding().stream()
                .filter(curve -> comparison.invalid().isEmpty()
                        && !new CurveText(curve).basis().isEmpty())
                .collect(groupingBy(
                        curve -> new CurveText(curve).basis(),
                        LinkedHashMap::new,
                        Collectors.mapping(Curve::label, Collectors.toList())));
        return metrics.entrySet().stream()
                .map(same -> (metrics.size() == 1
                                ? "The intervals rest"
                                : "For the " + Fmt.list(same.getValue()) + ", the interval rests")
                        + " on " + same.getKey() + ".")
                .collect(joining(" "));
    }

    public static TableView ratios(Comparison comparison) {
        List<Ratio> ratios = comparison.ratios();
        boolean judged = comparison.comparable() && comparison.invalid().isEmpty();
        return TableView.of(Columns.of("comparison", ratios)
                        .text("quantity", ratio -> ratio.label() + unit(ratio))
                        .number("first", ratio -> ratio.published())
                        .number("second", ratio -> ratio.rerun())
                        .number("ratio", Ratio::ratio)
                        .text("interval", r -> interval(r.change()))
                        .text("margin", r -> judged && r.deciding() && r.margin() > 0 ? Margins.words(r.margin()) : "")
                        .text(
                                "verdict",
                                r -> !judged
                                        ? ""
                                        : r.deciding() ? r.verdict().toString().replace('-', ' ') : "does not decide")
                        .table())
                .head("first", comparison.reference().name(), "")
                .head("second", comparison.rerun().name(), "")
                .head("interval", "90% interval", "")
                .format("ratio", Units::ratio)
                .mostRows(200)
                .caption(Fmt.of(
                        "Each value is the geometric mean of its side's runs, over any prompts or seeds that both have. Each ratio is %s over %s.",
                        comparison.rerun().name(), comparison.reference().name()));
    }

    /** Each deciding metric of a sweep as a whole. It has no rows where each metric has one point, which {@link #ratios} shows. */
    static TableView curves(Comparison comparison) {
        List<CurveText> all = comparison.curves().stream()
                .filter(curve -> curve.deciding() && comparison.invalid().isEmpty())
                .map(CurveText::new)
                .toList();
        List<CurveText> curves = all.stream().anyMatch(text -> text.points() > 1) ? all : List.of();
        return TableView.of(Columns.of("curves", curves)
                        .text("quantity", text -> text.curve().label())
                        .integer("points", CurveText::points)
                        .number("ratio", text -> text.change().ratio())
                        .text("interval", text -> interval(text.change()))
                        .text("margin", text -> Margins.words(text.curve().margin()))
                        .text("shown", text -> shown(text.curve().shownWithin()))
                        .text(
                                "verdict",
                                text -> text.curve().verdict().toString().replace('-', ' '))
                        .table())
                .head("ratio", "Mean ratio", "")
                .head("interval", "90% interval", "")
                .head("shown", "Shown within", "")
                .format("ratio", Units::ratio)
                .caption("The verdict rests on these: each metric over all of its points.");
    }

    private static String interval(Change change) {
        return Double.isNaN(change.low()) ? "" : Units.range(new double[] {change.low(), change.high()}, Units::ratio);
    }

    private static String shown(double within) {
        return within < 1 ? Margins.percentAbove(within) + "%" : "";
    }

    /** What differs comes first. */
    public static Section setups(Comparison comparison) {
        List<Difference> facts = comparison.setup().stream()
                .sorted(Comparator.comparing((Difference d) -> !d.blocks()).thenComparing(d -> !d.differs()))
                .toList();
        return Section.of("The two set-ups")
                .table(TableView.of(Columns.of("setup", facts)
                                .text("fact", Difference::label)
                                .text("first", Difference::published)
                                .text("second", Difference::rerun)
                                .text("status", d -> d.status() + (d.blocks() ? ", which rules out a verdict" : ""))
                                .table())
                        .head("first", comparison.reference().name(), "")
                        .head("second", comparison.rerun().name(), ""));
    }

    private static String unit(Ratio ratio) {
        return ratio.unit().isEmpty() ? "" : " (" + ratio.unit() + ")";
    }
}
