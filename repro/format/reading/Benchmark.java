package repro.format.reading;

import java.util.List;
import repro.check.Caveat;
import repro.result.Point;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/**
 * One run in a tool's file, as its reader hands it over. Reports number it by its place.
 *
 * @param caveats what only its reader can see; the checks add what holds for any source
 */
public record Benchmark(Workload workload, Setup setup, Run run, List<Caveat> caveats) {
    /** For a run whose file reports up to this percentile. */
    public Benchmark(Workload workload, Setup setup, Run run, double percentile, List<Caveat> caveats) {
        this(workload, setup, run.with(Run.HIGHEST_PERCENTILE, percentile), caveats);
    }

    public Benchmark with(Setup other) {
        return new Benchmark(workload, other, run, caveats);
    }

    Benchmark numbered(int number) {
        return new Benchmark(
                workload,
                setup,
                run.named(
                        run.place().handMade()
                                ? "the figure in line " + run.place().line() + " (no. " + number + ")"
                                : "benchmark " + number),
                caveats);
    }

    Point point() {
        return Point.of(workload, setup, run);
    }
}
