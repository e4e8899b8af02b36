package repro.format.reading;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.DoubleNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.Digits;
import repro.audit.JsonValues;
import repro.audit.Order;
import repro.base.Node;
import repro.check.Caveat;
import repro.check.Warning;
import repro.result.Metric;
import repro.result.Run;

/**
 * The summary of one run, under the keys of vLLM's JSON, and the checks that its own arithmetic allows. Each check here
 * is an identity or a bound that holds for any set of requests, so failing one is a mismatch. What is only unlikely is
 * left to the checks.
 */
public final class StatedFigures {
    public static final String INPUT_THROUGHPUT = "input_throughput";
    public static final String TOTAL_THROUGHPUT = Metric.TOTAL_THROUGHPUT.id();
    /** Seconds of speech, in all and for each second of the run. */
    public static final String AUDIO = "audio_s";

    public static final String AUDIO_THROUGHPUT = "audio_throughput";
    /** SGLang's mean number of requests in flight. */
    public static final String CONCURRENCY = "concurrency";

    public static final Pattern TIME =
            Pattern.compile("(mean|median|std|min|max|p(\\d{1,2}(?:\\.\\d+)?|100(?:\\.0+)?))_(ttft|tpot|itl|e2el)_ms");

    /** SGLang reads its clock for the latency just before it does for the first token, so one can precede the other. */
    private static final double CLOCK_ORDER_MS = 1;

    /** @param slack how far rounding may have moved the value */
    private record Printed(Node published, double scale, double value, double slack) {}

    private final Map<String, Printed> figures = new LinkedHashMap<>();
    private final double rounding;

    /** @param rounding half of the last digit, for a source that prints all figures alike; otherwise 0 */
    public StatedFigures(double rounding) {
        this.rounding = rounding;
    }

    /** Adds a figure of a text format. Its claim is named by its place, which must be unique in the file. */
    public StatedFigures put(String key, String place, double value, String printed) {
        return put(key, new Node("", place, DoubleNode.valueOf(value)), 1, Digits.half(printed));
    }

    /** Adds a figure, unless the file has no number there. The scale turns it into the unit of its key. */
    public StatedFigures put(String key, Node published, double scale) {
        return put(key, published, scale, Digits.half(published));
    }

    private StatedFigures put(String key, Node published, double scale, double halfDigit) {
        double value = JsonValues.number(published);
        if (Double.isFinite(value)) {
            double slack = Run.COUNTS.contains(key) ? 0 : halfDigit + 1e-9 * Math.abs(value);
            figures.putIfAbsent(key, new Printed(published, scale, scale * value, scale * slack));
        }
        return this;
    }

    /** NaN if the file does not state it. */
    public double value(String key) {
        Printed figure = figures.get(key);
        return figure == null ? Double.NaN : figure.value();
    }

    public double slack(String key) {
        Printed figure = figures.get(key);
        return figure == null ? 0 : figure.slack();
    }

    /** The keys of the statistics of one time. */
    public List<String> keys(Metric time) {
        return figures.keySet().stream()
                .filter(key -> TIME.matcher(key).matches() && key.endsWith("_" + time.id() + "_ms"))
                .toList();
    }

    /** The percentile that a key of a time stands for; NaN for a mean or a deviation. */
    public static double rank(String key) {
        Matcher time = TIME.matcher(key);
        return switch (time.matches() ? time.group(1) : "") {
            case "", "mean", "std" -> Double.NaN;
            case "min" -> 0;
            case "median" -> 50;
            case "max" -> 100;
            default -> Double.parseDouble(time.group(2));
        };
    }

    public double highestPercentile() {
        return Stats.max(Stats.of(figures.keySet(), key -> rank(key) < 100 ? rank(key) : Double.NaN));
    }

    /** Whether a figure equals this value, as far as its rounding and this share of the value allow. */
    public boolean agrees(String key, double value, double share) {
        return Math.abs(value(key) - value) <= slack(key) + share * Math.abs(value);
    }

    /** Holds a figure against its value from the rows. */
    public void recomputed(Claims claims, String key, double value, double tolerance, String note) {
        Printed figure = figures.get(key);
        if (figure != null && Double.isFinite(value)) {
            claims.recomputed(
                    JsonValues.unquoted(figure.published()),
                    value / figure.scale(),
                    (tolerance + figure.slack()) / figure.scale(),
                    note);
        }
    }

    /** Lists the statistics of a time as unverifiable, apart from any that cannot be true. */
    public void unverifiable(Claims claims, Metric time, String why) {
        impossible(claims);
        Claims trial = new Claims();
        distribution(trial, time);
        if (!Claim.withStatus(trial.list(), Claim.Status.MISMATCH).isEmpty()) {
            distribution(claims, time);
        }
        keys(time).stream()
                .map(key -> requireNonNull(figures.get(key)).published())
                .filter(published -> !claims.has(published))
                .forEach(published -> claims.unverifiable(published, why));
    }

    /** Names the figures that no run can give. */
    public void impossible(Claims claims) {
        figures.forEach((key, figure) -> {
            if (figure.value() < 0) {
                // The sign is judged here, where the small negative times of a run that was not streamed are known.
                claims.exempt(figure.published());
            }
            boolean noTime = key.equals(Run.DURATION) && figure.value() == 0 && rounding == 0;
            if (figure.value() < (key.endsWith("_tpot_ms") ? -CLOCK_ORDER_MS / 10 : 0) - rounding
                    || (noTime && value(Run.COMPLETED) > 0)) {
                bound(claims, key, false, "no run can give such a value");
            }
        });
    }

    /** Gives a claim to every figure that has none yet. */
    public void check(Claims claims) {
        impossible(claims);
        totals().forEach((key, total) -> perSecond(claims, key, total, 0, "the totals over the duration"));
        perSecond(
                claims,
                CONCURRENCY,
                value(Run.COMPLETED) * value("mean_e2el_ms") / 1e3,
                value(Run.COMPLETED) * slack("mean_e2el_ms") / 1e3,
                "the sum of the latencies over the duration");
        perSecond(claims, AUDIO_THROUGHPUT, value(AUDIO), slack(AUDIO), "the audio over the duration");
        for (Metric time : Metric.TIMES) {
            distribution(claims, time);
        }
        atMost(claims, Metric.GOODPUT.id(), Metric.REQUEST_THROUGHPUT.id(), "at most the rate of all requests");
        figures.values().stream()
                .filter(figure -> !claims.has(figure.published()))
                .forEach(figure -> claims.unverifiable(figure.published(), Order.NO_ROWS));
    }

    /** What each rate divides by the duration. */
    private Map<String, Double> totals() {
        return totals(value(Run.COMPLETED), value(Run.INPUT_TOKENS), value(Run.OUTPUT_TOKENS));
    }

    public static Map<String, Double> totals(double completed, double inputTokens, double outputTokens) {
        return new TreeMap<>(Map.of(
                Metric.REQUEST_THROUGHPUT.id(),
                completed,
                Metric.OUTPUT_THROUGHPUT.id(),
                outputTokens,
                INPUT_THROUGHPUT,
                inputTokens,
                TOTAL_THROUGHPUT,
                inputTokens + outputTokens));
    }

    /** How far the rounding of the duration can move a total over it. */
    public double rateSlack(double total) {
        double shortest = value(Run.DURATION) - slack(Run.DURATION);
        return shortest > 0 ? total / shortest - total / value(Run.DURATION) : Double.NaN;
    }

    private void perSecond(Claims claims, String key, double total, double totalSlack, String note) {
        Printed figure = figures.get(key);
        double tolerance = rateSlack(total) + totalSlack / value(Run.DURATION) + slack(key);
        if (figure != null && !claims.has(figure.published()) && Double.isFinite(tolerance)) {
            claims.consistent(
                    JsonValues.unquoted(figure.published()),
                    total / value(Run.DURATION),
                    tolerance,
                    note + "; " + Order.NO_ROWS);
        }
    }

    private void distribution(Claims claims, Metric time) {
        Map<Node, Double> ranks = new LinkedHashMap<>();
        Map<Node, Double> slacks = new HashMap<>();
        for (String key : keys(time)) {
            if (time == Metric.E2EL && !key.startsWith("std_")) {
                // These are reported only when they fail, so that each figure still gets the other checks.
                String first = key.replace("_e2el_", "_ttft_");
                if (value(key) + slack(key) + slack(first) + CLOCK_ORDER_MS < value(first)) {
                    bound(claims, key, false, "no answer ends before its first token");
                }
                if (value(key) - slack(key) > 1e3 * (value(Run.DURATION) + slack(Run.DURATION)) * 1.001) {
                    bound(claims, key, false, "no request takes longer than its run");
                }
            }
            if (!Double.isNaN(rank(key))) {
                Printed figure = requireNonNull(figures.get(key));
                ranks.put(figure.published(), rank(key));
                slacks.put(figure.published(), figure.slack() / figure.scale());
            }
        }
        String mean = time.key("mean");
        String median = time.key("median");
        String deviation = time.key("std");
        double excess = Math.abs(value(mean) - value(median)) - value(deviation);
        if (!Double.isNaN(excess)) {
            boolean holds = excess <= slack(mean) + slack(median) + slack(deviation);
            for (String key : List.of(mean, deviation)) {
                bound(claims, key, holds, "a mean lies within one standard deviation of its median; " + Order.NO_ROWS);
            }
        }
        Order.check(claims, ranks, node -> slacks.getOrDefault(node, 0.0));
    }

    private void atMost(Claims claims, String key, String limit, String note) {
        if (figures.containsKey(limit)) {
            bound(claims, key, value(key) <= value(limit) + slack(key) + slack(limit), note);
        }
    }

    public void bound(Claims claims, String key, boolean holds, String note) {
        Printed figure = figures.get(key);
        if (figure != null && !claims.has(figure.published())) {
            claims.crossCheck(figure.published(), holds, note);
        }
    }

    /**
     * The run that these figures describe.
     *
     * @param offered how many requests were sent, which gives the failures where the file has no count of them
     */
    public Run run(double offered) {
        Map<String, Double> stated = new TreeMap<>();
        figures.forEach((key, figure) -> {
            // These tools write 0 for a time that they did not measure.
            boolean time = TIME.matcher(key).matches();
            boolean kept = time ? figure.value() > 0 : figure.value() >= 0;
            if (kept && (Metric.ofKey(key).isPresent() || Run.COUNTS.contains(key) || key.equals(Run.DURATION))) {
                stated.put(key.replaceFirst("^p50(\\.0)?_", "median_"), figure.value());
                stated.put(key.replace(".0_", "_"), figure.value());
            }
        });
        // Where a rate contradicts the totals, the totals are taken, and the run divides them itself.
        totals().forEach((key, total) -> {
            if (Math.abs(value(key) - total / value(Run.DURATION)) > slack(key) + rateSlack(total)) {
                stated.remove(key);
            }
        });
        // Speech has no tokens of text, which does not make its answers empty.
        if (value(AUDIO) > 0 && value(Run.OUTPUT_TOKENS) == 0) {
            stated.keySet().removeAll(List.of(Run.OUTPUT_TOKENS, Metric.OUTPUT_THROUGHPUT.id(), TOTAL_THROUGHPUT));
        }
        stated.putIfAbsent(Run.FAILED, Math.max(0, offered - value(Run.COMPLETED)));
        return Run.ofSummary(stated, rounding);
    }

    /** What its zeros show. The run leaves them out, so the checks cannot see them. */
    public List<Caveat> findings() {
        double tokens = value(Run.OUTPUT_TOKENS) / value(Run.COMPLETED);
        if (value("median_ttft_ms") == 0 && value("mean_ttft_ms") > 0) {
            return List.of(
                    Warning.EMPTY_ANSWERS.of(
                            "The median first token is 0 ms, which the tool records for an answer with no token. So at least half of the \"completed\" requests were empty."));
        }
        // With a latency to compare, the checks tell of a run that was not streamed.
        boolean oneChunk =
                value("mean_tpot_ms") == 0 && Double.isNaN(Stats.known(value("median_e2el_ms"), value("mean_e2el_ms")));
        if (tokens > 2 && Double.isFinite(tokens) && (value("mean_ttft_ms") == 0 || oneChunk)) {
            return List.of(Warning.NOT_STREAMED.of(
                    "Its time %s is 0, so the tool did not see the tokens arrive one by one, and its times say nothing of them.",
                    value("mean_ttft_ms") == 0 ? "to first token" : "per token"));
        }
        return List.of();
    }
}
