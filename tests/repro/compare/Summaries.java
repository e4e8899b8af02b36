package repro.compare;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.summary.Summarised;

/** Results with chosen figures, saved as summaries. */
final class Summaries {
    static final Setup H100 = Setup.UNKNOWN.stated("gpu", "NVIDIA H100").stated("model", "org/model");

    private Summaries() {}

    /** A point with one repeat for each throughput. Its times are in step with that: 100 tokens/s takes 10 ms a token. */
    static Point point(Setup setup, int atOnce, double... throughputs) {
        return new Point(
                Workload.UNKNOWN
                        .withLoad(Double.POSITIVE_INFINITY, atOnce)
                        .withCount(100)
                        .withLengths(128, 32)
                        .stated(Workload.DATASET, "random"),
                setup,
                Arrays.stream(throughputs)
                        .mapToObj(rate -> Run.ofSummary(
                                Map.of(
                                        "output_throughput",
                                        rate,
                                        "median_ttft_ms",
                                        5000 * atOnce / rate,
                                        "median_tpot_ms",
                                        1000 * atOnce / rate,
                                        "completed",
                                        100.0,
                                        "failed",
                                        0.0),
                                0))
                        .toList());
    }

    /** Three repeats within 1% of this throughput. */
    static Point steady(Setup setup, int atOnce, double throughput) {
        return point(setup, atOnce, 0.995 * throughput, throughput, 1.005 * throughput);
    }

    static Point failing(Point point, double failed) {
        return new Point(
                point.workload(),
                point.setup(),
                point.runs().stream()
                        .map(run -> run.with(Run.FAILED, failed).with(Run.COMPLETED, 100 - failed))
                        .toList());
    }

    static Path save(Path file, Point... points) {
        return Summarised.save(file, new Result("bench", List.of(points)));
    }
}
