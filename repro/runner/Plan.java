package repro.runner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import repro.base.Node;
import repro.engine.EngineSpec;
import repro.gpu.GpuChoice;
import repro.verdict.Criteria;

/**
 * All that was decided before a run began. With the journal, it is enough to finish the run anywhere.
 *
 * @param workload the suite's own part
 * @param margin the user's, if they gave one
 * @param sbatch the arguments for Slurm; null for a run on this machine
 * @param gpu what the user said with --gpus and --device
 * @param rounds null if the number of repeats is fixed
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
        @Nullable List<String> sbatch,
        GpuChoice gpu,
        @Nullable Rounds rounds) {

    public Plan {
        // Older run folders have no such key.
        gpu = requireNonNullElse(gpu, GpuChoice.NONE);
    }

    public Node work() {
        return new Node("run.json", "/plan/workload", workload);
    }

    /** The number of repeats. Those of the load suite are its seeds. */
    public int repeats() {
        Node seeds = work().get("seeds");
        return seeds.present() ? seeds.list().size() : work().get("repeats").integer();
    }

    /** This plan as one that goes in rounds, of which so many are begun. */
    public Plan with(Rounds progress, int begun) {
        JsonNode more = workload.<ObjectNode>deepCopy().put("repeats", begun);
        return new Plan(
                suite, engine, more, quick, sameSetup, margin, requestLimitS, startupLimitS, sbatch, gpu, progress);
    }

    /** This plan as it begins. */
    public Plan atFirstRound() {
        return rounds == null ? this : with(rounds, 1);
    }

    /** The user's margin, if they gave one. */
    public OptionalDouble chosenMargin() {
        return margin == null ? OptionalDouble.empty() : OptionalDouble.of(margin);
    }

    /** How a run is held against a published result: what differs or is unknown blocks a verdict, unless the user vouches. */
    public Criteria againstPublished() {
        return Criteria.DEFAULT
                .withMargin(chosenMargin())
                .with(sameSetup ? Criteria.Setups.VOUCHED : Criteria.Setups.KNOWN_SAME);
    }
}
