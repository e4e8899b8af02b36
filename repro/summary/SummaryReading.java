package repro.summary;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.Warning;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Run;
import repro.study.Gist;
import repro.study.Reading;
import tech.tablesaw.api.Table;

/**
 * A summary, once it is read.
 *
 * @param failedAudit whether the run's own folder gave exit code 1, as for a mismatch
 */
record SummaryReading(Result result, List<Finding> warnings, boolean failedAudit) implements Reading {

    @Override
    public String title() {
        return "The summary of a run of " + result.kind();
    }

    @Override
    public String answer() {
        double throughput = Stats.max(Stats.of(result.points(), point -> point.value(Metric.OUTPUT_THROUGHPUT)));
        return headlines()
                .filter(Quantity::deciding)
                .findFirst()
                .map(first -> Fmt.of("The %s is %s.", first.label(), Units.with(first.value(), first.unit())))
                .orElseGet(() -> Double.isNaN(throughput)
                        ? "It has no throughput."
                        : Fmt.of(
                                "The output throughput is %s%s.",
                                result.points().size() > 1 ? "up to " : "", Units.tokensPerS(throughput)));
    }

    @Override
    public Gist gist() {
        return Gist.of(
                answer(), "A summary holds no requests. To check its figures, audit the folder that it came from.");
    }

    @Override
    public Map<String, Object> headline() {
        return Map.of("workload_sha256", ResultDocument.workloadHash(result));
    }

    @Override
    public List<Finding> notes() {
        return warnings;
    }

    @Override
    public List<Caveat> caveats() {
        return failedAudit
                ? List.of(Warning.FAILED_AUDIT.of("The report in the run's own folder says which."))
                : List.of();
    }

    @Override
    public boolean refused() {
        return failedAudit;
    }

    @Override
    public List<Figure> figures() {
        return List.of();
    }

    @Override
    public Section numbers() {
        return Section.ofTables("The numbers", tables());
    }

    @Override
    public List<Table> tables() {
        record Repeat(String point, int number, Run run) {}
        List<String> names = result.pointNames();
        List<Point> points = result.points();
        Columns<Repeat> repeats = Columns.of(
                        "repeats",
                        IntStream.range(0, points.size())
                                .boxed()
                                .flatMap(p -> IntStream.range(
                                                0, points.get(p).runs().size())
                                        .mapToObj(r -> new Repeat(
                                                names.get(p),
                                                r + 1,
                                                points.get(p).runs().get(r))))
                                .toList())
                .text("point", Repeat::point)
                .integer("repeat", Repeat::number);
        Stream.concat(
                        Stream.of(Run.COMPLETED, Run.FAILED),
                        Stream.of(Metric.OUTPUT_THROUGHPUT, Metric.TTFT, Metric.TPOT, Metric.E2EL)
                                .map(metric -> metric.key("median")))
                .forEach(key -> repeats.number(key, repeat -> repeat.run().value(key)));
        Table headlines = Columns.of("headlines", headlines().toList())
                .text("quantity", Quantity::label)
                .number("value", Quantity::value)
                .text("unit", Quantity::unit)
                .integer("repeats", quantity -> quantity.runs().size())
                .table();
        return headlines.isEmpty() ? List.of(repeats.table()) : List.of(headlines, repeats.table());
    }

    @Override
    public List<Claim> claims() {
        return List.of();
    }

    private Stream<Quantity> headlines() {
        return result.points().stream().flatMap(point -> point.headlines().stream());
    }
}
