package repro.verdict;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/** Results made from summaries, for the verdict's tests. Each factor says how many times as slow something is. */
final class Sweeps {
    static final Workload WORKLOAD = Workload.UNKNOWN
            .withLoad(Double.POSITIVE_INFINITY, 4)
            .withCount(1000)
            .withLengths(512, 128);

    private Sweeps() {}

    static Run run(double throughput, double firstToken, double perToken) {
        return Run.ofSummary(
                Map.of(
                        Run.COMPLETED,
                        1000.0,
                        Run.FAILED,
                        0.0,
                        Run.OUTPUT_TOKENS,
                        128_000.0,
                        "output_throughput",
                        400 / throughput,
                        "median_ttft_ms",
                        50 * firstToken,
                        "median_tpot_ms",
                        10 * perToken),
                0);
    }

    /** Runs in which all three metrics are slower by the same factor. */
    static List<Run> runs(double... factors) {
        return DoubleStream.of(factors).mapToObj(f -> run(f, f, f)).toList();
    }

    /** A run in which some requests failed and the rest have answers of this length. */
    static Run failing(Run run, int failed, double tokens) {
        return run.with(Run.FAILED, failed)
                .with(Run.COMPLETED, 1000 - failed)
                .with(Run.OUTPUT_TOKENS, (1000 - failed) * tokens);
    }

    /** A point for each list of runs, at 1, 2, 3 and so on at once. */
    static Result sweep(List<List<Run>> points) {
        List<Point> all = new ArrayList<>();
        points.forEach(runs ->
                all.add(new Point(WORKLOAD.withLoad(Double.POSITIVE_INFINITY, all.size() + 1), Setup.UNKNOWN, runs)));
        return new Result("test", all);
    }

    static Result one(Workload workload, Setup setup, List<Run> runs) {
        return new Result("test", List.of(new Point(workload, setup, runs)));
    }

    static Result one(List<Run> runs) {
        return sweep(List.of(runs));
    }

    static Comparison compare(Result a, Result b) {
        return compare(a, b, Criteria.DEFAULT);
    }

    static Comparison compare(Result a, Result b, Criteria rules) {
        return Comparison.of("A", a, "B", b, rules);
    }
}
