package repro.suite.qwen;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Node;
import repro.base.Source;
import repro.runner.Plan;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Reading;
import repro.suite.Planner;
import repro.suite.Suite;

/** Twelve prompts, one at a time, to Qwen3.6-27B with speculative decoding on two Arc Pro B70. */
public final class QwenSuite implements Suite {
    static final String NAME = "qwen-b70";

    public QwenSuite() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean recognises(Source source) {
        Node root = source.documents().getFirst();
        return root.get("run_identity").exists()
                || root.get("realistic_final_gate").exists();
    }

    @Override
    public Reading read(Source source) {
        return new QwenRecord(source.json());
    }

    @Override
    public Planner planner() {
        return new QwenPlanner();
    }

    @Override
    public List<Unit> units(Plan plan) {
        return QwenReplay.units(plan);
    }

    @Override
    public List<ObjectNode> fold(Plan plan, List<UnitLog> logs) {
        return logs.stream().map(log -> QwenFold.record(plan, log)).toList();
    }
}
