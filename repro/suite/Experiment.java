package repro.suite;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Json;
import repro.client.Completion;
import repro.runner.Plan;
import repro.runner.RunFolder;
import repro.runner.Unit;
import repro.runner.UnitLog;
import repro.study.Format;
import repro.study.Outcome;
import repro.study.Study;

/** Something that can be run live: a published suite, or a workload of the user's own. */
public interface Experiment extends Format {
    /** What a plan calls it. */
    @Override
    String name();

    /** The independent parts of a run. The same plan always gives the same units. */
    List<Unit> units(Plan plan);

    /** Fetches what its units will need, for compute nodes that have no internet. */
    default void prefetch(Plan plan) {}

    /** A row like those that its units make of an answer, so that their making is compiled before anything is timed. */
    default ObjectNode rehearsalRow(Completion answer) {
        return Json.object().put("ttft_s", answer.ttftS());
    }

    /** The records of a finished run. */
    List<ObjectNode> fold(Plan plan, List<UnitLog> logs);

    /** Writes a finished run in any further format that it has. */
    default void export(RunFolder folder, Study run) {}

    /** Writes the report of a finished run. */
    Outcome report(RunFolder folder, Study run);
}
