package repro.suite.bench;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.page.Section;
import repro.page.TableView;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Run;
import tech.tablesaw.api.Table;

/** The tables of a bench run. */
record BenchTables(BenchRecord record) {
    /** A search's probes come first, since they are its evidence. */
    List<Table> all() {
        List<Table> tables = new ArrayList<>();
        record.capacity().ifPresent(_ -> tables.add(probes()));
        tables.addAll(List.of(points(), latencies(), failures(), runs(), requests()));
        return tables;
    }

    /** The tables that a report shows. */
    Section section() {
        Section section = Section.of("The numbers");
        record.capacity()
                .ifPresent(_ -> section.table(TableView.of(probes())
                        .caption(
                                "Each rate that the search tried. A probe that had already failed was stopped early. One that comes twice was repeated, to see that the server had kept its speed.")
                        .head("request_rate", "Requests offered", "per s")
                        .head("sent_rate", "Requests sent", "per s")
                        .head("within_limits_share", "Within the limits", "%")));
        Table points = points();
        boolean rates = record.points().stream()
                .anyMatch(point -> Double.isFinite(point.settings().load().rate()));
        // A terminal shows this table, so it has only the columns that tell something. Its CSV file has all.
        return section.table(TableView.of(points)
                        .caption(
                                record.repeatCount() > 1 && record.capacity().isEmpty()
                                        ? "Each point, as the median of its repeats."
                                        : "")
                        .only(
                                "point",
                                points.doubleColumn(Run.FAILED).max() > 0 ? Run.FAILED : "",
                                Metric.OUTPUT_THROUGHPUT.id(),
                                rates ? Metric.REQUEST_THROUGHPUT.id() : "",
                                Metric.GOODPUT.id(),
                                "median_ttft_ms",
                                "p99_ttft_ms",
                                "median_tpot_ms",
                                "median_e2el_ms",
                                "median_wait_ms",
                                "usd_per_million_tokens",
                                "energy_per_token_j")
                        .head("median_wait_ms", "Median wait", "ms")
                        .head("usd_per_million_tokens", "A million tokens", "$")
                        .head("energy_per_token_j", "Energy a token", "J"))
                .table(TableView.of(latencies()).caption("How each time is spread over the requests of a run."))
                .table(TableView.of(failures()).caption("Failed requests, by cause."));
    }

    /** The percentiles among these statistics that have not even one of so many samples beyond them, lowest first. */
    static List<String> unsupported(List<String> statistics, double samples) {
        return statistics.stream()
                .filter(statistic -> samples < samplesNeeded(statistic))
                .sorted(Comparator.comparingDouble(BenchTables::samplesNeeded))
                .toList();
    }

    /** 10 for p90 and 100 for p99. The mean, the median and the extremes need no more than one. */
    static double samplesNeeded(String statistic) {
        double percentile = statistic.startsWith("p") ? Double.parseDouble(statistic.substring(1)) : 0;
        double tail = Math.min(percentile, 100 - percentile);
        return tail == 0 ? 1 : Math.ceil(100 / tail - 1e-6);
    }

    Table points() {
        Costs costs = record.costs();
        Columns<BenchPoint> columns = Columns.of("points", record.points())
                .text("point", record::name)
                .integer("repeats", point -> point.runs().size());
        for (String key : List.of(
                Run.COMPLETED,
                Run.FAILED,
                Metric.OUTPUT_THROUGHPUT.id(),
                Metric.REQUEST_THROUGHPUT.id(),
                Metric.GOODPUT.id(),
                "median_ttft_ms",
                "p99_ttft_ms",
                "median_tpot_ms",
                "p99_tpot_ms",
                "median_e2el_ms")) {
            columns.number(key, point -> point.value(key));
        }
        return columns.number("median_wait_ms", point -> point.waitMs(50))
                .number("usd_per_million_tokens", point -> point.median(costs::usdPerMillionTokens))
                .number("energy_per_token_j", point -> point.median(costs::joulesPerToken))
                .table();
    }

    /** Each statistic is the median over the repeats. */
    Table latencies() {
        record Row(BenchPoint point, Metric metric, double samples) {}
        List<Row> rows = record.points().stream()
                .flatMap(point -> BenchRun.TIMES.stream()
                        .map(metric -> new Row(
                                point,
                                metric,
                                point.median(run -> metric.count(run.figures().requests())))))
                .toList();
        List<String> statistics = record.runs().getFirst().statistics();
        Columns<Row> columns = Columns.of("latencies", rows)
                .text("point", row -> record.name(row.point()))
                .text("metric", row -> row.metric().label());
        statistics.forEach(statistic -> columns.number(
                statistic + "_ms", row -> row.point().value(row.metric().key(statistic))));
        return columns.number("samples", Row::samples)
                .text(
                        "too_few_for",
                        row -> row.samples() == 0 ? "" : String.join(", ", unsupported(statistics, row.samples())))
                .table();
    }

    Table failures() {
        record Row(BenchRun run, Request.Status cause, List<Request> requests) {}
        List<Row> rows = new ArrayList<>();
        for (BenchRun run : record.runs()) {
            run.figures().requests().stream()
                    .filter(request -> !request.ok())
                    .collect(groupingBy(Request::status, TreeMap::new, Collectors.toList()))
                    .forEach((cause, requests) -> rows.add(new Row(run, cause, requests)));
        }
        return Columns.of("failures", rows)
                .text("run", row -> row.run().unit())
                .text("cause", row -> row.cause().toString())
                .integer("requests", row -> row.requests().size())
                .text("first_error", row -> row.requests().getFirst().error())
                .table();
    }

    Table probes() {
        return Columns.of("probes", record.runs())
                .text("probe", BenchRun::unit)
                .number(
                        "request_rate",
                        run -> probe(run).rate() == 0 ? Double.NaN : probe(run).rate())
                .text(
                        "outcome",
                        run -> probe(run).rate() == 0
                                ? "one at a time"
                                : probe(run).outcome().toString())
                .integer("sent", run -> probe(run).sent())
                .integer("planned", run -> run.node().get("offered").integer())
                .number(
                        "within_limits_share",
                        run -> (double) probe(run).good() / probe(run).sent())
                .number("output_throughput", run -> run.figures().value(Metric.OUTPUT_THROUGHPUT))
                .number("median_ttft_ms", run -> run.figures().value(Metric.TTFT))
                .number("median_tpot_ms", run -> run.figures().value(Metric.TPOT))
                .number("sent_rate", run -> probe(run).rate() == 0 ? Double.NaN : run.sentRate())
                .table();
    }

    Table runs() {
        Columns<BenchRun> columns = Columns.of("runs", record.runs())
                .text("run", BenchRun::unit)
                .text("load", run -> BenchPoint.loadOf(run.point()));
        record.runs()
                .getFirst()
                .summary()
                .keySet()
                .forEach(key -> columns.number(key, run -> run.figures().value(key)));
        return columns.number(
                        "cached_tokens",
                        run -> run.requests().stream().allMatch(r -> Double.isNaN(r.cachedTokens()))
                                ? Double.NaN
                                : run.total(BenchRequest::cachedTokens))
                .number("max_late_ms", run -> Stats.max(Stats.of(run.figures().requests(), Request::lateMs)))
                .table();
    }

    Table requests() {
        record Row(String run, BenchRequest logged, Request request) {}
        List<Row> rows = record.runs().stream()
                .flatMap(run -> run.requests().stream().map(request -> new Row(run.unit(), request, request.request())))
                .toList();
        return Columns.of("requests", rows)
                .text("run", Row::run)
                .integer("index", row -> row.logged().index())
                .text("status", row -> row.request().status().toString())
                .number("planned_s", row -> row.request().send().plannedS())
                .number("wait_ms", row -> 1e3 * row.request().send().queuedS())
                .number("sent_s", row -> row.request().send().sentS())
                .number("ttft_ms", row -> row.request().ttftMs())
                .number("tpot_ms", row -> row.request().tpotMs())
                .number("e2el_ms", row -> row.request().latencyMs())
                .number("input_tokens", row -> row.request().tokens().input())
                .number("output_tokens", row -> row.request().tokens().output())
                .number("cached_tokens", row -> row.logged().cachedTokens())
                .table();
    }

    private static Probe probe(BenchRun run) {
        return run.probe().orElseThrow();
    }
}
