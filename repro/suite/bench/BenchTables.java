package repro.suite.bench;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.check.CountChecks;
import repro.page.Section;
import repro.page.TableView;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Request;
import repro.result.Run;
import repro.result.ServerFigure;
import repro.result.Turns;
import repro.suite.bench.search.Probe;
import repro.workload.Flag;
import tech.tablesaw.api.Table;

/** The tables of a bench run. */
record BenchTables(BenchRecord record) {
    /** A search's probes come first, since they are its evidence. */
    List<Table> all() {
        List<Table> tables = new ArrayList<>();
        record.capacity().ifPresent(_ -> tables.add(probes()));
        tables.addAll(List.of(points(), latencies(), failures(), runs(), requests()));
        Stream.of(turns(), conversations(), server())
                .filter(table -> !table.isEmpty())
                .forEach(tables::add);
        return tables;
    }

    /** The tables that a report shows. */
    Section section() {
        Section section = Section.of("The numbers");
        record.capacity()
                .ifPresent(_ -> section.table(TableView.of(probes())
                        .caption(
                                "Each rate that the search tried. A probe that had already failed was stopped early. One that comes twice was repeated, to see that the server had kept its speed.")
                        .head("request_rate", "Offered", "per s")
                        .head("sent_rate", "Sent", "per s")
                        .head("within_limits_share", "Within the limits", "%")));
        Table points = points();
        boolean rates = record.points().stream()
                .anyMatch(point -> Double.isFinite(point.workload().requestRate()));
        // A terminal shows this table, so it has only the columns that tell something. Its CSV file has all.
        return section.table(TableView.of(points)
                        .caption(
                                record.repeatCount() > 1 && record.capacity().isEmpty()
                                        ? "Each point, as the geometric mean of its repeats."
                                        : "")
                        .only(
                                "point",
                                points.doubleColumn(Run.FAILED).max() > 0 ? Run.FAILED : "",
                                Run.STALLED,
                                Metric.OUTPUT_THROUGHPUT.id(),
                                Metric.AUDIO_THROUGHPUT.id(),
                                rates ? Metric.REQUEST_THROUGHPUT.id() : "",
                                record.runs().getFirst().point().given(Flag.GOODPUT) ? Metric.GOODPUT.id() : "",
                                "median_audio_ttfp_ms",
                                "median_first_sound_ms",
                                "median_stall_ms",
                                Metric.REAL_TIME_FACTOR.id(),
                                "median_ttft_ms",
                                "p99_ttft_ms",
                                "median_tpot_ms",
                                "median_e2el_ms",
                                "median_wait_ms",
                                record.medium().price,
                                "energy_per_token_j")
                        .head("median_wait_ms", "Median wait", "ms")
                        .head("usd_per_million_tokens", "A million tokens", "$")
                        .head(Medium.SPEECH.price, "An hour of audio", "$")
                        .head(Metric.AUDIO_THROUGHPUT.id(), "Audio made", "s/s")
                        .head("median_stall_ms", "Median stall", "ms")
                        .head("median_audio_ttfp_ms", "Median first audio", "ms")
                        .head("median_first_sound_ms", "Median first sound", "ms")
                        .head("energy_per_token_j", "Energy a token", "J"))
                .table(TableView.of(turns())
                        .caption("Each turn of the conversations. Its prompt holds all that went before.")
                        .head("input_len", "Median prompt", "tokens")
                        .head("output_len", "Median answer", "tokens")
                        .head("cached_share", "Cached", "%"))
                .table(
                        TableView.of(conversations())
                                .caption(
                                        "Whole conversations, with their time to think. One that failed ended at its failed turn."))
                .table(TableView.of(server())
                        .caption(
                                "The server's own metrics. Running, waiting and the cache are medians over time. An engine may count only the prompt tokens that were not cached.")
                        .only(
                                "point",
                                "runs_out_of",
                                "running",
                                "waiting",
                                "kv_cache_share",
                                "preemptions",
                                "prefix_hit_share",
                                "draft_acceptance",
                                "requests",
                                "our_requests",
                                "prompt_tokens",
                                "our_prompt_tokens",
                                "output_tokens",
                                "our_output_tokens")
                        .head("kv_cache_share", "KV cache", "%")
                        .head("draft_acceptance", "Drafts accepted", "share"))
                .table(TableView.of(latencies()).caption("How each time is spread over the requests of a run."))
                .table(TableView.of(failures()).caption("Failed requests, by cause."));
    }

    /** The percentiles among these statistics for which so many samples are too few, lowest first. */
    private static List<String> unsupported(List<String> statistics, double samples) {
        ToDoubleFunction<String> needed =
                statistic -> CountChecks.samplesNeeded(Metric.percentile(Metric.TTFT.key(statistic)));
        return statistics.stream()
                .filter(statistic -> samples < needed.applyAsDouble(statistic))
                .sorted(Comparator.comparingDouble(needed))
                .toList();
    }

    Table points() {

        Columns<Point> columns = Columns.of("points", record.points())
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
        if (record.medium() == Medium.SPEECH) {
            Stream.of(
                            Run.STALLED,
                            Metric.AUDIO_THROUGHPUT.id(),
                            "median_audio_ttfp_ms",
                            "p99_audio_ttfp_ms",
                            "median_stall_ms",
                            "median_first_sound_ms",
                            Metric.REAL_TIME_FACTOR.id(),
                            Medium.SPEECH.price)
                    .forEach(key -> columns.number(key, point -> point.value(key)));
        }
        return columns.number("median_wait_ms", point -> point.waitMs(50))
                .number(Medium.TEXT.price, point -> point.value(Medium.TEXT.price))
                .number(Costs.JOULES, point -> point.value(Costs.JOULES))
                .number("max_concurrency", point -> limit(point.workload().maxConcurrency()))
                .number("request_rate", point -> limit(point.workload().requestRate()))
                .number("input_len", point -> point.workload().inputLen())
                .number("output_len", point -> point.workload().outputLen())
                .table();
    }

    /** Each statistic is averaged over the repeats. */
    Table latencies() {
        record Row(Point point, Metric metric, double samples) {}
        List<Row> rows = record.points().stream()
                .flatMap(point -> record.medium().times.stream()
                        .map(metric -> new Row(
                                point,
                                metric,
                                Stats.median(Stats.of(point.runs(), run -> metric.count(run.requests()))))))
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

    Table turns() {
        record Row(Point point, Turns.Row turn) {}
        return Columns.of(
                        "turns",
                        record.points().stream()
                                .flatMap(point -> Turns.of(point).stream().map(turn -> new Row(point, turn)))
                                .toList())
                .text("point", row -> record.name(row.point()))
                .integer("turn", row -> row.turn().turn())
                .number(Run.COMPLETED, row -> row.turn().completed())
                .number(Run.FAILED, row -> row.turn().failed())
                .number("input_len", row -> row.turn().inputLen())
                .number("output_len", row -> row.turn().outputLen())
                .number("median_ttft_ms", row -> row.turn().medianTtftMs())
                .number("cached_share", row -> row.turn().cachedShare())
                .table();
    }

    Table conversations() {
        return Columns.of(
                        "conversations",
                        record.points().stream()
                                .filter(point -> point.workload().conversations())
                                .toList())
                .text("point", record::name)
                .number(Run.COMPLETED, point -> point.value(Turns.COMPLETED))
                .number(Run.FAILED, point -> point.value(Turns.FAILED))
                .number("median_duration_s", point -> point.value(Turns.DURATION))
                .table();
    }

    /** The server's counts stand beside ours, and both are means of the repeats. */
    Table server() {
        Columns<Point> columns = Columns.of(
                        "server",
                        record.points().stream().filter(ServerFigure::anyOf).toList())
                .text("point", record::name)
                .text(
                        "runs_out_of",
                        point -> record.saturation().stream()
                                .filter(found -> found.load().equals(record.name(point)))
                                .map(found -> found.cause().words)
                                .findFirst()
                                .orElse(""));
        Stream.of(ServerFigure.values()).forEach(figure -> columns.number(figure.id(), figure::of));
        return columns.number("our_requests", point -> Stats.mean(point.values(Run.COMPLETED)))
                .number("our_prompt_tokens", point -> Stats.mean(point.values(Run.INPUT_TOKENS)))
                .number("our_output_tokens", point -> Stats.mean(point.values(Run.OUTPUT_TOKENS)))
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
        Medium medium = record.medium();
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
                .number(medium.throughput.id(), run -> run.figures().value(medium.throughput))
                .number(medium.first.key("median"), run -> run.figures().value(medium.first))
                .number(medium.pace.key("median"), run -> run.figures().value(medium.pace))
                .number("sent_rate", run -> probe(run).rate() == 0 ? Double.NaN : run.sentRate())
                .table();
    }

    Table runs() {
        Columns<BenchRun> columns = Columns.of("runs", record.runs())
                .text("run", BenchRun::unit)
                .text("load", run -> run.point().describe().load());
        record.runs()
                .getFirst()
                .summary()
                .keySet()
                .forEach(key -> columns.number(key, run -> run.figures().value(key)));
        return columns.number(
                        "cached_tokens",
                        run -> run.requests().stream()
                                        .allMatch(r -> Double.isNaN(r.tokens().cached()))
                                ? Double.NaN
                                : run.figures().tokens(Request.Tokens::cached))
                .number("max_late_ms", run -> Stats.max(Stats.of(run.figures().requests(), Request::lateMs)))
                .table();
    }

    Table requests() {
        record Row(String run, int index, Request request) {}
        List<Row> rows = record.runs().stream()
                .flatMap(run -> IntStream.range(0, run.requests().size())
                        .mapToObj(i -> new Row(run.unit(), i, run.requests().get(i))))
                .toList();
        Columns<Row> columns = Columns.of("requests", rows)
                .text("run", Row::run)
                .integer("index", Row::index)
                .text("status", row -> row.request().status().toString())
                .number("planned_s", row -> row.request().send().plannedS())
                .number("wait_ms", row -> 1e3 * row.request().send().queuedS())
                .number("sent_s", row -> row.request().send().sentS())
                .number("ttft_ms", row -> row.request().ttftMs())
                .number("tpot_ms", row -> row.request().tpotMs())
                .number("e2el_ms", row -> row.request().latencyMs())
                .number("input_tokens", row -> row.request().tokens().input())
                .number("output_tokens", row -> row.request().tokens().output())
                .number("cached_tokens", row -> row.request().tokens().cached());
        if (record.runs().getFirst().point().conversations()) {
            columns.integer("turn", row -> row.request().turn());
        }
        if (record.medium() == Medium.SPEECH) {
            columns.number("audio_ttfp_ms", row -> row.request().playback().firstAudioMs())
                    .number("first_sound_ms", row -> row.request().playback().firstSoundMs())
                    .number("audio_ms", row -> row.request().playback().audioMs())
                    .number("stall_ms", row -> row.request().playback().stallMs());
        }
        return columns.table();
    }

    private static Probe probe(BenchRun run) {
        return run.probe().orElseThrow();
    }

    /** Where there is none, the cell is empty. */
    private static double limit(double value) {
        return Double.isFinite(value) ? value : Double.NaN;
    }
}
