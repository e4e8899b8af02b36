package repro.suite;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import repro.engine.EngineSpec;
import repro.study.Study;

/** A suite's own options, as picocli fields, and the workload that they make. */
public interface Planner {
    /**
     * What the options that all suites share have settled.
     *
     * @param engineNamed whether the user chose the engine
     * @param model the user's; empty if they named none
     * @param repeat the user's number of runs
     * @param comparable whether the run could be compared with the record
     */
    record Choices(
            EngineSpec engine,
            boolean engineNamed,
            String model,
            boolean quick,
            OptionalInt repeat,
            boolean comparable,
            boolean dryRun) {
        private static final int ENOUGH_FOR_A_VERDICT = 3;

        public Choices with(EngineSpec other) {
            return new Choices(other, engineNamed, model, quick, repeat, comparable, dryRun);
        }

        public int repeats() {
            return repeat.orElse(comparable && engine.launched() && !quick ? ENOUGH_FOR_A_VERDICT : 1);
        }
    }

    /**
     * What a run will do.
     *
     * @param engines every engine that the run will use; the first is the plan's
     * @param data all that the units need to know
     */
    record Work(List<EngineSpec> engines, ObjectNode data, String description) {}

    Work workload(Choices choices);

    /** The suite's options that mean something without a live run. */
    default Set<String> offlineOptions() {
        return Set.of();
    }

    /** The published record as those options would have it. */
    default Study adjusted(Study published) {
        return published;
    }

    /** Whether --quick makes its workload smaller. If not, a quick run is a full one. */
    default boolean scalesDown() {
        return true;
    }

    /** Whether an option was given that names something to run. */
    default boolean impliesLive() {
        return false;
    }

    /** A result that comes in place of the record or the run, such as a patch's gates. */
    default Optional<Study> instead(boolean live) {
        return Optional.empty();
    }
}
