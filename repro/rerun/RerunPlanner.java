package repro.rerun;

import repro.suite.Planner;

/** Plans a rerun, and saves in its workload the {@link Reference} that it will be judged against. */
public interface RerunPlanner extends Planner {
    /** The engine that the published result names. */
    TheirEngine engine();
}
