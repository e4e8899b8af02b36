package repro.suite.qwen;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.report.Figure;
import repro.report.Plot;

/** The pictures of a Qwen record. */
final class QwenFigures {
    private static final int MOST_ROWS = 48;

    private QwenFigures() {}

    static List<Figure> of(List<QwenRow> all, int window) {
        List<QwenRow> shown = all.stream()
                .limit(MOST_ROWS)
                .sorted(Comparator.comparingDouble(row -> -row.publishedRate()))
                .toList();
        return Stream.of(rates(all, shown), counting(all, window), tokens(shown, window), ttft(all, shown), chunks(all))
                .filter(figure -> !figure.isEmpty())
                .toList();
    }

    private static Figure tokens(List<QwenRow> rows, int window) {
        double longest = Stats.max(Stats.of(rows, row -> row.tokensS().length));
        Plot plot = Plot.xy(
                longest > window
                        ? Fmt.of(
                                "The headline times only the first %d tokens of answers that run to %.0f",
                                window, longest)
                        : Fmt.of("No answer runs beyond the %d tokens that the headline times", window),
                "time since the request (s)",
                "tokens received");
        for (QwenRow row : rows) {
            double[] received = Arrays.stream(row.stepSizes()).asDoubleStream().toArray();
            Arrays.parallelPrefix(received, Double::sum);
            int timed = Double.isNaN(row.windowSteps()) ? 0 : (int) row.windowSteps() + 1;
            plot.faintLine("not timed", row.stepsS(), received)
                    .line("timed", Arrays.copyOf(row.stepsS(), timed), Arrays.copyOf(received, timed));
        }
        return plot.figure(
                "tokens", "One line for each prompt. It starts at the first token, and its slope is the rate.");
    }

    private static Figure rates(List<QwenRow> all, List<QwenRow> shown) {
        double[] rates = Stats.of(all, QwenRow::publishedRate);
        return byPrompt(
                        "The headline is the median of prompts that run at " + Units.range(rates, QwenWords::rate),
                        "rate (tokens/s)",
                        shown,
                        QwenRow::publishedRate,
                        QwenWords::digits)
                .zoom()
                .rule("median " + QwenWords.digits(Stats.median(rates)), Stats.median(rates))
                .rule("p10 " + QwenWords.digits(Stats.percentile(rates, 10)), Stats.percentile(rates, 10))
                .figure("rates", "Counted as the publisher does. The axis does not start at 0.");
    }

    private static Figure ttft(List<QwenRow> all, List<QwenRow> shown) {
        double[] waitsMs = Stats.of(all, row -> 1e3 * row.ttftS());
        return byPrompt(
                        "The headline leaves out a wait of " + Units.range(waitsMs, Units::ms) + " for the first token",
                        "time to first token (ms)",
                        shown,
                        row -> 1e3 * row.ttftS(),
                        Units::ms)
                .rule("median " + Units.ms(Stats.median(waitsMs)), Stats.median(waitsMs))
                .figure("ttft", "The prompts are in the order of their rates, the fastest first.");
    }

    private static Plot byPrompt(
            String title,
            String axis,
            List<QwenRow> rows,
            ToDoubleFunction<QwenRow> value,
            DoubleFunction<String> format) {
        Plot plot = Plot.rows(title, axis, rows.stream().map(QwenRow::id).toList());
        // One prompt has no spread to show.
        for (int i = 0; i < rows.size() && rows.size() > 1; i++) {
            double x = value.applyAsDouble(rows.get(i));
            plot.dot("", i, x).note(i, format.apply(x));
        }
        return plot;
    }

    /** Empty where every chunk counts as one token, since a lone bar at 100% shows nothing. */
    private static Figure chunks(List<QwenRow> rows) {
        Map<Integer, Long> counts = rows.stream()
                .flatMapToInt(row -> Arrays.stream(row.stepSizes()))
                .boxed()
                .collect(groupingBy(size -> Math.min(size, MOST_ROWS), TreeMap::new, Collectors.counting()));
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        double several = 1 - (double) counts.getOrDefault(1, 0L) / total;
        Map<String, Double> shares = new LinkedHashMap<>();
        if (several > 0) {
            counts.forEach((size, count) -> shares.put(
                    Fmt.count(size, "token") + (size == MOST_ROWS ? " or more" : ""), 100.0 * count / total));
        }
        return Plot.bars(
                        Units.share(several) + " of chunks carry more than one token",
                        "share of chunks (%)",
                        shares,
                        percent -> Units.share(percent / 100))
                .figure(
                        "chunks",
                        "An engine's step yields one token. Under speculative decoding, each further one is a guess that the model accepted.");
    }

    private static Figure counting(List<QwenRow> rows, int window) {
        Map<String, ToDoubleFunction<QwenRow>> ways = new LinkedHashMap<>();
        ways.put(
                "as the publisher counts: " + window + " tokens over " + (window - 1) + " intervals",
                QwenRow::publishedRate);
        ways.put(
                "the one to cite: " + (window - 1) + " tokens over " + (window - 1) + " intervals",
                QwenRow::intervalRate);
        ways.put("whole chunks up to token " + window, QwenRow::wholeChunkRate);
        ways.put("the whole answer after its first token", QwenRow::afterTtftRate);
        ways.put("the whole request", QwenRow::wallRate);
        ways.put("chunks mistaken for tokens", row -> row.windowSteps() / row.windowS());
        double[] medians = ways.values().stream()
                .mapToDouble(way -> Stats.median(Stats.of(rows, way)))
                .toArray();
        List<String> names = new ArrayList<>(ways.keySet());
        if (Double.isFinite(medians[0]) && medians[0] == medians[2]) {
            names.set(2, names.get(2) + " (the same as the first by chance)");
        }
        Plot plot = Plot.rows(
                "One run gives "
                        + Units.range(
                                Arrays.stream(medians).filter(Double::isFinite).toArray(), QwenWords::rate)
                        + ", depending on how it is counted",
                "median rate (tokens/s)",
                names);
        for (int row = 0; row < medians.length; row++) {
            plot.bar(row == 1 ? names.get(row) : "", row, 0, medians[row]).note(row, QwenWords.digits(medians[row]));
        }
        return plot.figure("counting", "Cite the second, which counts as many tokens as the intervals that it times.");
    }
}
