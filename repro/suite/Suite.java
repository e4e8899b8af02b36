package repro.suite;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Source;
import repro.runner.Plan;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Format;
import repro.study.Study;

/** One published benchmark: how to read its format, replay its workload, and fold a journal back into that format. */
public interface Suite extends Format {
    String name();

    /** A new holder of the suite's own options. */
    Planner planner();

    /** The independent parts of a run. The same plan always gives the same units. */
    List<Unit> units(Plan plan);

    /** The records of a finished run. */
    List<ObjectNode> fold(Plan plan, List<UnitLog> logs);

    default PublishedSetup setup() {
        return Source.bundled("data/" + name() + "/setup.json").json().as(PublishedSetup.class);
    }

    default Study published() {
        return read(Source.bundled("data/" + name() + "/" + setup().record()));
    }
}
