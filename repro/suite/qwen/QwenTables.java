package repro.suite.qwen;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Columns;
import tech.tablesaw.api.Table;

/** The rows of a Qwen record. */
final class QwenTables {
    private record Token(Row row, int index) {}

    private record Step(Row row, int index, double atS, double gapS, int tokens) {}

    private QwenTables() {}

    static List<Table> of(List<Row> rows) {
        List<Token> tokens = rows.stream()
                .flatMap(row -> IntStream.range(0, row.tokensS().length).mapToObj(i -> new Token(row, i)))
                .toList();
        return List.of(
                Columns.of("requests", rows)
                        .text("prompt", Row::id)
                        .number("tokens", Row::completionTokens)
                        .integer("chunks", row -> row.chunksS().length)
                        .number("ttft_ms", row -> 1e3 * row.ttftS())
                        .number("elapsed_s", Row::elapsedS)
                        .number("published_tok_s", Row::publishedRate)
                        .number("interval_tok_s", Row::intervalRate)
                        .number("after_ttft_tok_s", Row::afterTtftRate)
                        .number("wall_tok_s", Row::wallRate)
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
                        .table());
    }

    private static Stream<Step> steps(Row row) {
        double[] times = row.stepsS();
        int[] sizes = row.stepSizes();
        return IntStream.range(0, times.length)
                .mapToObj(i -> new Step(row, i, times[i], i == 0 ? Double.NaN : times[i] - times[i - 1], sizes[i]));
    }
}
