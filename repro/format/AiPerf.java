package repro.format;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import repro.analysis.Claims;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.report.Finding;
import repro.study.Format;
import repro.study.Study;

/** The results of AIPerf: its summary, its rows, or both. */
public final class AiPerf implements Format {
    private static final String NOTE = "from the rows, by AIPerf's definitions";
    private static final Map<String, String> TOTALS = Map.of(
            "total_osl",
            "output_sequence_length",
            "total_isl",
            "input_sequence_length",
            "total_output_tokens",
            "output_token_count",
            "total_usage_prompt_tokens",
            "usage_prompt_tokens",
            "total_usage_completion_tokens",
            "usage_completion_tokens",
            "total_usage_total_tokens",
            "usage_total_tokens");

    public AiPerf() {}

    @Override
    public boolean recognises(Source source) {
        return AiPerfFiles.isSummary(source) || AiPerfFiles.isRows(source);
    }

    @Override
    public Study read(Source source) {
        AiPerfFiles files = AiPerfFiles.of(source);
        Node summary = files.summary();
        List<Node> measured = files.rows().stream()
                .filter(row -> !row.at("/metadata/benchmark_phase").textOr("").equals("warmup"))
                .toList();
        List<Node> rows = measured.stream()
                .filter(row -> !row.get("error").present()
                        && row.at("/metrics/request_latency").present())
                .toList();
        Claims claims = new Claims();
        rows.forEach(row -> claims.recomputed(
                row.at("/metrics/inter_token_latency/value"),
                timed(row).tpotMs(),
                "a row's figure in the .jsonl file, from its times"));
        summary.members().forEach((name, metric) -> {
            if (metric.get("avg").exists()) {
                statistics(claims, metric, values(rows, name));
            }
        });
        double completed = rows.isEmpty() ? average(summary, "request_count") : rows.size();
        double inputs =
                rows.isEmpty() ? average(summary, "total_isl") : Stats.sum(values(rows, "input_sequence_length"));
        double outputs =
                rows.isEmpty() ? average(summary, "total_osl") : Stats.sum(values(rows, "output_sequence_length"));
        double spanS = rows.isEmpty() ? average(summary, "benchmark_duration") : spanS(rows);
        if (!rows.isEmpty()) {
            claims.recomputed(summary.at("/request_count/avg"), completed, NOTE);
            claims.recomputed(summary.at("/benchmark_duration/avg"), spanS, 1e-3 * spanS, NOTE);
            new TreeMap<>(TOTALS)
                    .forEach((total, name) ->
                            claims.recomputed(summary.get(total).get("avg"), Stats.sum(values(rows, name)), NOTE));
        }
        List<Finding> remarks = throughputs(
                claims,
                summary,
                Map.of(
                        "request_throughput",
                        completed,
                        "output_token_throughput",
                        outputs,
                        "input_token_throughput",
                        inputs,
                        "total_token_throughput",
                        inputs + outputs),
                spanS,
                !rows.isEmpty());
        summary.members().values().stream()
                .filter(metric -> metric.get("avg").exists())
                .forEach(metric -> claims.rest(metric, Order.NO_ROWS));

        ToDoubleFunction<String> median = name -> summary.get(name).get("p50").numberOrNaN();
        Timed stated = Benchmark.summary(
                median.applyAsDouble("time_to_first_token"),
                median.applyAsDouble("inter_token_latency"),
                median.applyAsDouble("request_latency"),
                median.applyAsDouble("input_sequence_length"),
                median.applyAsDouble("output_sequence_length"),
                Double.NaN);
        double failed =
                measured.isEmpty() ? Stats.sum(average(summary, "error_request_count")) : measured.size() - rows.size();
        Benchmark benchmark = new Benchmark(
                model(summary),
                load(summary),
                completed,
                failed,
                outputs / spanS,
                rows.stream().map(AiPerf::timed).toList(),
                stated,
                summary.exists() ? 99 : Double.NaN,
                remarks);
        return new PeerStudy(
                "AIPerf",
                "Its inter-token latency is our time per output token; the gap between chunks is its inter-chunk latency.",
                List.of(benchmark),
                claims.list());
    }

    private static Timed timed(Node row) {
        ToDoubleFunction<String> value =
                name -> row.get("metrics").get(name).get("value").numberOrNaN();
        Node gaps = row.at("/metrics/inter_chunk_latency/value");
        Node issued = row.at("/metadata/credit_issued_ns");
        return new Timed(
                value.applyAsDouble("time_to_first_token"),
                value.applyAsDouble("request_latency"),
                value.applyAsDouble("request_latency"),
                value.applyAsDouble("input_sequence_length"),
                value.applyAsDouble("output_sequence_length"),
                gaps.present() ? gaps.list().size() + 1 : Double.NaN,
                issued.present() ? (startNs(row) - issued.json().longValue()) / 1e6 : Double.NaN);
    }

    /** A metric over the rows. A row may hold a list of values. */
    private static double[] values(List<Node> rows, String name) {
        return rows.stream()
                .map(row -> row.get("metrics").get(name).get("value"))
                .filter(Node::present)
                .flatMapToDouble(value -> value.json().isArray()
                        ? Arrays.stream(value.numbers())
                        : DoubleStream.of(value.json().asDouble()))
                .toArray();
    }

    private static void statistics(Claims claims, Node metric, double[] values) {
        Map<Node, Double> ranks = new LinkedHashMap<>();
        metric.members().forEach((key, value) -> {
            if (key.matches("min|max|p\\d{1,2}")) {
                ranks.put(
                        value, key.equals("min") ? 0 : key.equals("max") ? 100 : Double.parseDouble(key.substring(1)));
            }
        });
        // A total, such as request_count, has only an average, and may share its name with a field of the rows.
        if (values.length == 0 || ranks.isEmpty()) {
            Order.check(claims, ranks);
            return;
        }
        double[] sorted = Arrays.stream(values).sorted().toArray();
        ranks.forEach((published, rank) -> claims.recomputed(
                published, Stats.percentile(sorted, rank), 1e-6 * Math.abs(Stats.percentile(sorted, rank)), NOTE));
        new TreeMap<>(Map.of(
                        "avg",
                        Stats.mean(values),
                        "std",
                        Stats.populationStdev(values),
                        "count",
                        (double) values.length,
                        "sum",
                        Stats.sum(values)))
                .forEach((key, value) ->
                        claims.recomputed(metric.get(key), value, 1e-6 * Math.abs(value) + 1e-12, NOTE));
    }

    /** AIPerf divides by the span of its requests, or in some modes by the whole time that it ran. */
    private static List<Finding> throughputs(
            Claims claims, Node summary, Map<String, Double> totals, double spanS, boolean fromRows) {
        double impliedS =
                Stats.median(Stats.of(totals.entrySet(), total -> total.getValue() / average(summary, total.getKey())));
        double windowS = DoubleStream.of(spanS, ranS(summary))
                .filter(s -> Math.abs(s / impliedS - 1) < 1e-3)
                .findFirst()
                .orElse(Double.NaN);
        new TreeMap<>(totals).forEach((name, total) -> {
            Node published = summary.get(name).get("avg");
            if (fromRows && Double.isFinite(windowS)) {
                claims.recomputed(
                        published, total / windowS, 2e-3 * total / windowS, "the rows' totals over the run's time");
            } else if (Double.isFinite(total / impliedS)) {
                claims.consistent(
                        published,
                        total / impliedS,
                        1e-6 * total / impliedS,
                        "all throughputs divide by the same time");
            }
        });
        return impliedS > 1.01 * spanS
                ? List.of(Finding.of(
                        "Its throughputs include idle time",
                        "They divide by %s s, though the requests span %s s. Ours divides by the span.",
                        Fmt.number(impliedS),
                        Fmt.number(spanS)))
                : List.of();
    }

    private static double ranS(Node summary) {
        try {
            return Duration.between(
                                    LocalDateTime.parse(
                                            summary.get("start_time").textOr("")),
                                    LocalDateTime.parse(summary.get("end_time").textOr("")))
                            .toNanos()
                    / 1e9;
        } catch (DateTimeParseException e) {
            return Double.NaN;
        }
    }

    private static double spanS(List<Node> rows) {
        long firstNs = rows.stream().mapToLong(AiPerf::startNs).min().orElseThrow();
        return Stats.max(Stats.of(
                rows, row -> (startNs(row) - firstNs) / 1e9 + timed(row).latencyMs() / 1e3));
    }

    /** Epoch nanoseconds do not fit a double. */
    private static long startNs(Node row) {
        return row.at("/metadata/request_start_ns").json().longValue();
    }

    private static double average(Node summary, String metric) {
        return summary.get(metric).get("avg").numberOrNaN();
    }

    private static String model(Node summary) {
        return summary.at("/input_config/endpoint/model_names/0")
                .textOr(summary.at("/input_config/models/items/0/name").textOr(""));
    }

    private static String load(Node summary) {
        Node settings = summary.at("/input_config/phases").listOrEmpty().stream()
                .reduce((_, last) -> last)
                .orElse(summary.at("/input_config/loadgen"));
        return PeerStudy.load(
                Stats.max(
                        settings.get("rate").numberOrNaN(),
                        settings.get("request_rate").numberOrNaN()),
                settings.get("concurrency").numberOrNaN());
    }
}
