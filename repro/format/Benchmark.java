package repro.format;

import java.util.List;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.report.Finding;

/**
 * One benchmark of a tool's file, which may hold several.
 *
 * @param load the traffic, in the tool's words; benchmarks with the same are repeats
 * @param rows none where the file has only a summary, or only a sample
 * @param stated what its summary says, for use where there are no rows
 * @param percentile the highest percentile that it reports
 * @param remarks what misleads in this tool's way of measuring
 */
record Benchmark(
        String model,
        String load,
        double completed,
        double failed,
        double tokensPerS,
        List<Timed> rows,
        Timed stated,
        double percentile,
        List<Finding> remarks) {

    /** The median over the rows; failing those, the tool's own figure. */
    double median(ToDoubleFunction<Timed> metric) {
        return Stats.median(Stats.of(rows.isEmpty() ? List.of(stated) : rows, metric));
    }

    /** A summary in the shape of a request, so that both answer the same questions. */
    static Timed summary(
            double ttftMs, double tpotMs, double latencyMs, double inputTokens, double outputTokens, double lateMs) {
        return new Timed(
                ttftMs, ttftMs + tpotMs * (outputTokens - 1), latencyMs, inputTokens, outputTokens, Double.NaN, lateMs);
    }
}
