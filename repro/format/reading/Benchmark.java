package repro.format.reading;

import java.util.List;
import repro.report.Finding;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/**
 * One run in a tool's file, as its reader hands it over. Reports call it a benchmark, and number it by its place.
 *
 * @param percentile the highest percentile that the file reports of it; NaN if there is none
 * @param findings what only its reader can see; {@link RunFindings} adds what holds for any tool
 */
public record Benchmark(Workload workload, Setup setup, Run run, double percentile, List<Finding> findings) {
    public Benchmark with(Setup other) {
        return new Benchmark(workload, other, run, percentile, findings);
    }
}
