package repro.check;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;

/** Looks for one thing in a result, whatever its source. Where the result lacks what it needs, it finds nothing. */
public interface Check {
    List<Caveat> on(Result result);

    /** A check of each run by itself. Figures that a run lacks are NaN, and no comparison with NaN holds. */
    static Check ofEachRun(BiFunction<Workload, Run, Optional<Caveat>> check) {
        return result -> result.points().stream()
                .flatMap(point -> point.runs().stream()
                        .flatMap(run -> check.apply(point.workload(), run).map(found -> found.in(run.name())).stream()))
                .toList();
    }

    static Check ofWhole(Function<Result, Optional<Caveat>> check) {
        return result -> check.apply(result).stream().toList();
    }
}
