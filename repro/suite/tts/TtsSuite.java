package repro.suite.tts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Source;
import repro.runner.Plan;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Reading;
import repro.suite.Planner;
import repro.suite.Suite;

/** Four trials of three speech jobs: does decoding them together save time? */
public final class TtsSuite implements Suite {
    static final String NAME = "tts-pilot";

    public TtsSuite() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean recognises(Source source) {
        return source.documents().getFirst().get("trials").exists();
    }

    @Override
    public Reading read(Source source) {
        return new TtsRecord(source.json());
    }

    @Override
    public Planner planner() {
        return new TtsPlanner();
    }

    @Override
    public List<Unit> units(Plan plan) {
        return TtsReplay.units(plan);
    }

    @Override
    public List<ObjectNode> fold(Plan plan, List<UnitLog> logs) {
        return logs.stream().map(log -> TtsFold.record(plan, log)).toList();
    }
}
