package repro.format.aiperf;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.Digits;
import repro.audit.JsonValues;
import repro.audit.Order;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Caveat;
import repro.check.Warning;
import repro.result.Run;

/**
 * Checks AIPerf's summary by its own definitions.
 *
 * @param rows the rows of the requests that succeeded; none if there is only a summary
 */
record AiPerfChecks(AiPerfFiles files, List<Node> rows, Claims claims) {
    private static final String NOTE = "from the rows, by AIPerf's definitions";

    /** Each total, and the metric that it adds up. */
    private static final Map<String, String> TOTALS = new TreeMap<>(Map.of(
            "total_osl", "output_sequence_length",
            "total_isl", "input_sequence_length",
            "total_output_tokens", "output_token_count",
            "total_reasoning_tokens", "reasoning_token_count",
            "total_usage_prompt_tokens", "usage_prompt_tokens",
            "total_usage_completion_tokens", "usage_completion_tokens",
            "total_usage_total_tokens", "usage_total_tokens"));

    /** Checks all of it, and returns what is found on the way. */
    Optional<Caveat> all(Run run) {
        files.metrics().members().forEach((name, metric) -> {
            if (metric.get("unit").exists()) {
                statistics(metric, values(name));
            }
        });
        if (rows.isEmpty()) {
            TOTALS.forEach(this::totalAgainstMean);
        } else {
            double spanS = run.value(Run.DURATION);
            claims.recomputed(average("request_count"), rows.size(), NOTE);
            claims.recomputed(
                    average("benchmark_duration"),
                    spanS,
                    1e-3 * spanS + Digits.half(average("benchmark_duration")),
                    NOTE);
            TOTALS.forEach((total, name) -> claims.recomputed(average(total), Stats.sum(values(name)), NOTE));
        }
        return throughputs(run);
    }

    private Node average(String metric) {
        return JsonValues.unquoted(files.metrics().get(metric).get("avg"));
    }

    /** A metric over the rows. A row may hold a list of values. */
    private double[] values(String name) {
        return rows.stream()
                .map(row -> row.get("metrics").get(name).get("value"))
                .filter(Node::present)
                .flatMapToDouble(value -> value.json().isArray()
                        ? Arrays.stream(value.numbers())
                        : DoubleStream.of(value.json().asDouble()))
                .toArray();
    }

    private void statistics(Node metric, double[] values) {
        Map<Node, Double> ranks = new LinkedHashMap<>();
        metric.members().forEach((key, value) -> {
            if (key.matches("min|max|p\\d{1,2}") && value.present()) {
                ranks.put(
                        JsonValues.unquoted(value),
                        key.equals("min") ? 0 : key.equals("max") ? 100 : Double.parseDouble(key.substring(1)));
            }
        });
        // A total, such as request_count, has only an average, and may share its name with a field of the rows.
        if (values.length == 0 || ranks.isEmpty()) {
            crossCheck(metric, ranks);
            return;
        }
        double[] sorted = Arrays.stream(values).sorted().toArray();
        ranks.forEach((published, rank) -> claims.recomputed(
                published,
                Stats.percentile(sorted, rank),
                Digits.tolerance(published, Stats.percentile(sorted, rank)),
                NOTE));
        new TreeMap<>(Map.of(
                        "avg", Stats.mean(values),
                        "std", Stats.populationStdev(values),
                        "count", (double) values.length,
                        "sum", Stats.sum(values)))
                .forEach((key, value) -> claims.recomputed(
                        JsonValues.unquoted(metric.get(key)), value, Digits.tolerance(metric.get(key), value), NOTE));
    }

    private void crossCheck(Node metric, Map<Node, Double> ranks) {
        Order.check(claims, ranks);
        Order.checkMean(claims, metric.get("avg"), metric.get("min"), metric.get("max"));
        double sum = JsonValues.number(metric.get("avg")) * JsonValues.number(metric.get("count"));
        if (!ranks.isEmpty() && Double.isFinite(sum) && metric.get("sum").present()) {
            claims.consistent(
                    JsonValues.unquoted(metric.get("sum")),
                    sum,
                    Digits.tolerance(metric.get("sum"), sum, metric.get("avg")),
                    "the mean times the count; " + Order.NO_ROWS);
        }
    }

    private void totalAgainstMean(String total, String name) {
        double sum = JsonValues.number(average(name))
                * JsonValues.number(files.metrics().get(name).get("count"));
        if (Double.isFinite(sum) && average(total).present()) {
            claims.consistent(
                    average(total),
                    sum,
                    Digits.tolerance(average(total), sum, average(name)),
                    "the mean times the count; " + Order.NO_ROWS);
        }
    }

    /** How far a rate may be from its value for its own digits, and without rows for those of the duration. */
    private double rounding(String rate, double value) {
        return Digits.half(average(rate)) + (rows.isEmpty() ? value * Digits.share(average("benchmark_duration")) : 0);
    }

    /** AIPerf divides by the span of its requests, or in some modes by the whole time that it ran. */
    private Optional<Caveat> throughputs(Run run) {
        double inputs = total("total_isl", "input_sequence_length");
        double outputs = total("total_osl", "output_sequence_length");
        Map<String, Double> totals = new TreeMap<>(Map.of(
                "request_throughput",
                rows.isEmpty() ? run.value(Run.COMPLETED) : rows.size(),
                "output_token_throughput",
                outputs,
                "input_token_throughput",
                inputs,
                "total_token_throughput",
                inputs + outputs));
        double spanS = run.value(Run.DURATION);
        double[] timesS =
                Stats.of(totals.entrySet(), total -> total.getValue() / JsonValues.number(average(total.getKey())));
        double impliedS = Stats.median(timesS);
        double windowS = DoubleStream.of(spanS, ranS())
                .filter(s -> totals.entrySet().stream()
                        .anyMatch(total -> Math.abs(total.getValue() / s - JsonValues.number(average(total.getKey())))
                                < 1e-3 * total.getValue() / s + rounding(total.getKey(), total.getValue() / s)))
                .findFirst()
                .orElse(Double.NaN);
        totals.forEach((name, total) -> {
            if (!average(name).present() || Double.isNaN(total)) {
                return;
            }
            if (Double.isFinite(windowS) && rows.isEmpty()) {
                claims.consistent(
                        average(name),
                        total / windowS,
                        2e-3 * total / windowS + rounding(name, total / windowS),
                        "the totals over the run's time");
            } else if (Double.isFinite(windowS)) {
                claims.recomputed(
                        average(name),
                        total / windowS,
                        2e-3 * total / windowS + rounding(name, total / windowS),
                        "the rows' totals over the run's time");
            } else if (timesS.length > 1) {
                claims.consistent(
                        average(name),
                        total / impliedS,
                        Digits.tolerance(
                                average(name),
                                total / impliedS,
                                totals.keySet().stream().map(this::average).toArray(Node[]::new)),
                        "all throughputs divide by the same time");
            }
        });
        return Stats.known(windowS, impliedS) > 1.01 * spanS
                ? Optional.of(Warning.IDLE_TIME.of(
                        "They divide by %s s, though the requests span %s s. Ours divides by the span.",
                        Fmt.number(Stats.known(windowS, impliedS)), Fmt.number(spanS)))
                : Optional.empty();
    }

    private double total(String total, String name) {
        return rows.isEmpty() ? JsonValues.number(average(total)) : Stats.sum(values(name));
    }

    private double ranS() {
        try {
            return Duration.between(
                                    LocalDateTime.parse(
                                            files.summary().get("start_time").textOr("")),
                                    LocalDateTime.parse(
                                            files.summary().get("end_time").textOr("")))
                            .toMillis()
                    / 1e3;
        } catch (DateTimeParseException e) {
            return Double.NaN;
        }
    }
}
