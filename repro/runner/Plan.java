package repro.runner;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import repro.base.Node;
import repro.engine.EngineSpec;

/**
 * All that was decided before a run began. With the journal, it is enough to finish the run anywhere.
 *
 * @param workload the suite's own part
 * @param margin the user's, if they gave one
 * @param sbatch the arguments for Slurm; null for a run on this machine
 */
public record Plan(
        String suite,
        EngineSpec engine,
        JsonNode workload,
        boolean quick,
        boolean sameSetup,
        @Nullable Double margin,
        double requestLimitS,
        double startupLimitS,
        @Nullable List<String> sbatch) {

    public Node work() {
        return new Node("run.json", "/plan/workload", workload);
    }
}
