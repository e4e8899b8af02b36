package repro.suite.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Source;
import repro.runner.Plan;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Reading;
import repro.suite.Planner;
import repro.suite.Suite;

/** How busy an H100 running vLLM is under five arrival patterns. */
public final class LoadSuite implements Suite {
    static final String NAME = "vllm-load";

    public LoadSuite() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean recognises(Source source) {
        return source.documents().getFirst().get("patterns").exists();
    }

    @Override
    public Reading read(Source source) {
        return new LoadRecord(source.json());
    }

    @Override
    public Planner planner() {
        return new LoadPlanner();
    }

    @Override
    public List<Unit> units(Plan plan) {
        return new LoadReplay(plan).units();
    }

    @Override
    public List<ObjectNode> fold(Plan plan, List<UnitLog> logs) {
        return List.of(LoadFold.record(plan, logs));
    }
}
