package repro.suite.pareton;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Source;
import repro.runner.Plan;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Reading;
import repro.suite.Planner;
import repro.suite.Suite;

/** A contest in which a patch to an engine is gated, built and raced against the engine without it. */
public final class ParetonSuite implements Suite {
    static final String NAME = "pareton";

    public ParetonSuite() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean recognises(Source source) {
        return Submission.isOne(source)
                || source.documents().getFirst().get("format").textOr("").equals(Race.FORMAT);
    }

    @Override
    public Reading read(Source source) {
        return Submission.isOne(source) ? new SubmissionRecord(Submission.read(source)) : new RaceRecord(source.json());
    }

    @Override
    public Planner planner() {
        return new ParetonPlanner();
    }

    @Override
    public List<Unit> units(Plan plan) {
        return RaceReplay.units(plan);
    }

    @Override
    public List<ObjectNode> fold(Plan plan, List<UnitLog> logs) {
        return logs.stream().map(log -> RaceFold.record(plan, log)).toList();
    }
}
