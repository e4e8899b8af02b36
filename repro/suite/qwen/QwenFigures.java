package repro.suite.qwen;

import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;

/** The pictures of a Qwen record. */
final class QwenFigures {
    private static final int MOST_ROWS = 48;

    private QwenFigures() {}

    static List<Figure> of(List<Row> all, int window) {
        List<Row> shown = all.subList(0, Math.min(MOST_ROWS, all.size()));
        return List.of(tokens(shown), rates(all, shown), ttft(all, shown), chunks(all), counting(all, window));
    }

    private static Figure tokens(List<Row> rows) {
        List<Row> bySpeed = rows.stream()
                .sorted(Comparator.comparingDouble(Row::afterTtftRate))
                .toList();
        Plot plot = Plot.xy("Tokens against time, for each prompt", "time since the request (s)", "tokens received");
        bySpeed.stream()
                .skip(1)
                .limit(Math.max(0, rows.size() - 2))
                .forEach(row -> plot.faintLine("the others", row.stepsS(), received(row)));
        plot.line("fastest: " + bySpeed.getLast().id(), bySpeed.getLast().stepsS(), received(bySpeed.getLast()));
        if (rows.size() > 1) {
            plot.line("slowest: " + bySpeed.getFirst().id(), bySpeed.getFirst().stepsS(), received(bySpeed.getFirst()));
        }
        return plot.figure("tokens", "Each line starts at its first token, and its slope is the decode rate.");
    }

    private static double[] received(Row row) {
        double[] counts = Arrays.stream(row.stepSizes()).asDoubleStream().toArray();
        Arrays.parallelPrefix(counts, Double::sum);
        return counts;
    }

    private static Figure rates(List<Row> all, List<Row> shown) {
        double[] rates = Stats.of(all, Row::publishedRate);
        return byPrompt("The headline rate of each prompt", "rate (tokens/s)", shown, Row::publishedRate)
                .zoom()
                .rule("median " + Fmt.number(Stats.median(rates)), Stats.median(rates))
                .rule("p10 " + Fmt.number(Stats.percentile(rates, 10)), Stats.percentile(rates, 10))
                .figure("rates", "As the publisher counts. The axis does not start at 0.");
    }

    private static Figure ttft(List<Row> all, List<Row> shown) {
        double medianMs = 1e3 * Stats.median(Stats.of(all, Row::ttftS));
        return byPrompt("Time to the first token", "time (ms)", shown, row -> 1e3 * row.ttftS())
                .rule("median " + Fmt.number(medianMs) + " ms", medianMs)
                .figure("ttft", "The headline leaves this wait out.");
    }

    private static Plot byPrompt(String title, String axis, List<Row> rows, ToDoubleFunction<Row> value) {
        Plot plot = Plot.rows(title, axis, rows.stream().map(Row::id).toList());
        for (int i = 0; i < rows.size(); i++) {
            double x = value.applyAsDouble(rows.get(i));
            plot.dot("", i, x).note(i, Fmt.of(Double.isNaN(x) ? "n/a" : "%.1f", x));
        }
        return plot;
    }

    private static Figure chunks(List<Row> rows) {
        Map<Integer, Long> counts = rows.stream()
                .flatMapToInt(row -> Arrays.stream(row.stepSizes()))
                .boxed()
                .collect(groupingBy(size -> Math.min(size, MOST_ROWS), TreeMap::new, Collectors.counting()));
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        Map<String, Double> shares = new LinkedHashMap<>();
        counts.forEach((size, count) ->
                shares.put(Fmt.count(size, "token") + (size == MOST_ROWS ? " or more" : ""), 100.0 * count / total));
        return Plot.bars("Tokens in a chunk", "share of chunks (%)", shares, "%.1f%%")
                .figure(
                        "chunks",
                        rows.stream().anyMatch(Row::byChunk)
                                ? "This record times chunks only, so each counts as one token."
                                : "Without speculation every step yields one token. Each further one is a draft that the model accepted.");
    }

    private static Figure counting(List<Row> rows, int window) {
        Map<String, Double> ways = new LinkedHashMap<>();
        ways.put(
                window + " tokens over " + (window - 1) + " intervals",
                Stats.median(Stats.of(rows, Row::publishedRate)));
        ways.put(
                (window - 1) + " tokens over " + (window - 1) + " intervals",
                Stats.median(Stats.of(rows, Row::intervalRate)));
        ways.put("whole chunks to token " + window, Stats.median(Stats.of(rows, Row::wholeChunkRate)));
        ways.put("whole answer after first token", Stats.median(Stats.of(rows, Row::afterTtftRate)));
        ways.put("whole request", Stats.median(Stats.of(rows, Row::wallRate)));
        ways.put("chunks taken for tokens", Stats.median(Stats.of(rows, row -> row.windowSteps() / row.windowS())));
        return Plot.bars("One run, six ways of counting", "median rate (tokens/s)", ways, "%.3f")
                .figure("counting", "The first is the publisher's headline; the second is its correction.");
    }
}
