package repro.suite.qwen;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Columns;
import repro.analysis.Stats;
import repro.page.Section;
import repro.page.TableView;
import tech.tablesaw.api.Table;

/** The rows of a Qwen record. */
final class QwenTables {
    private record Token(QwenRow row, int index) {}

    private record Step(QwenRow row, int index, double atS, double gapS, int tokens) {}

    private QwenTables() {}

    static List<Table> of(List<QwenRow> rows) {
        List<Token> tokens = rows.stream()
                .flatMap(row -> IntStream.range(0, row.tokensS().length).mapToObj(i -> new Token(row, i)))
                .toList();
        return List.of(
                Columns.of("requests", rows)
                        .text("prompt", QwenRow::id)
                        .number("tokens", QwenRow::completionTokens)
                        .integer("chunks", row -> row.chunksS().length)
                        .number("ttft_ms", row -> 1e3 * row.ttftS())
                        .number("elapsed_s", QwenRow::elapsedS)
                        .number("published_tok_s", QwenRow::publishedRate)
                        .number("interval_tok_s", QwenRow::intervalRate)
                        .number("after_ttft_tok_s", QwenRow::afterTtftRate)
                        .number("wall_tok_s", QwenRow::wallRate)
                        .number(
                                "prompt_tokens",
                                row -> row.node().get("prompt_tokens").numberOrNaN())
                        .table(),
                Columns.of("chunks", rows.stream().flatMap(QwenTables::steps).toList())
                        .text("prompt", step -> step.row().id())
                        .integer("chunk", step -> step.index() + 1)
                        .number("at_s", Step::atS)
                        .number("gap_ms", step -> 1e3 * step.gapS())
                        .integer("tokens", Step::tokens)
                        .table(),
                Columns.of("tokens", tokens)
                        .text("prompt", token -> token.row().id())
                        .integer("token", token -> token.index() + 1)
                        .number("at_s", token -> token.row().tokensS()[token.index()])
                        .table(),
                summary(rows));
    }

    /** The tables as the report shows them. */
    static Section shown(List<QwenRow> rows, int window) {
        UnaryOperator<TableView> rates = view -> {
            Map.of(
                            "published_tok_s", "As the publisher counts",
                            "interval_tok_s", "Counting " + (window - 1) + " tokens",
                            "after_ttft_tok_s", "Whole answer",
                            "wall_tok_s", "Whole request")
                    .forEach((column, label) ->
                            view.head(column, label, "tokens/s").format(column, QwenWords::digits));
            return view;
        };
        return Section.of("The numbers")
                .table(
                        rates.apply(TableView.of(summary(rows)))
                                .caption(
                                        "Over all prompts. \"Whole answer\" leaves out the wait for the first token, and \"whole request\" includes it."))
                .table(rates.apply(TableView.of(of(rows).getFirst()))
                        .caption("Each prompt by itself.")
                        .only(
                                "prompt",
                                "published_tok_s",
                                "interval_tok_s",
                                "after_ttft_tok_s",
                                "wall_tok_s",
                                "ttft_ms",
                                "elapsed_s",
                                "prompt_tokens",
                                "tokens",
                                "chunks")
                        .head("tokens", "Answer tokens", "")
                        .head("elapsed_s", "Latency", "s"));
    }

    private static Table summary(List<QwenRow> rows) {
        Map<String, ToDoubleFunction<double[]>> statistics = new LinkedHashMap<>();
        statistics.put("median", Stats::median);
        statistics.put("mean", Stats::mean);
        statistics.put("lowest", Stats::min);
        statistics.put("p10", values -> Stats.percentile(values, 10));
        statistics.put("highest", Stats::max);
        statistics.put("standard deviation", Stats::stdev);
        Map<String, ToDoubleFunction<QwenRow>> quantities = new LinkedHashMap<>();
        quantities.put("published_tok_s", QwenRow::publishedRate);
        quantities.put("interval_tok_s", QwenRow::intervalRate);
        quantities.put("after_ttft_tok_s", QwenRow::afterTtftRate);
        quantities.put("wall_tok_s", QwenRow::wallRate);
        quantities.put("ttft_ms", row -> 1e3 * row.ttftS());
        var columns = Columns.of("summary", statistics.entrySet()).text("statistic", Map.Entry::getKey);
        quantities.forEach((name, value) ->
                columns.number(name, statistic -> statistic.getValue().applyAsDouble(Stats.of(rows, value))));
        return columns.table();
    }

    private static Stream<Step> steps(QwenRow row) {
        double[] times = row.stepsS();
        int[] sizes = row.stepSizes();
        return IntStream.range(0, times.length)
                .mapToObj(i -> new Step(row, i, times[i], i == 0 ? Double.NaN : times[i] - times[i - 1], sizes[i]));
    }
}
