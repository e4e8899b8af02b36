package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import repro.base.Failure;
import repro.base.Json;
import repro.engine.EngineSpec;
import repro.model.Models;
import repro.runner.Plan;
import repro.workload.Flag;
import repro.workload.PointSettings;

/**
 * What a bench run will measure. It is the workload part of its {@link Plan}.
 *
 * @param points any list, which need not be a cross product
 * @param search how to look for the highest rate; null if the points are measured as they stand
 * @param vary the engine flag that takes several values; null if there is one engine
 * @param usdPerHour what the machine costs; null if the user did not say
 * @param headerNames the user's headers. Their values may be keys, and are never saved
 * @param firstVariant which variant of the prompts a running server gets first; null for vLLM's own
 */
public record BenchPlan(
        List<PointSettings> points,
        int repeats,
        @Nullable Search search,
        @Nullable Vary vary,
        @Nullable Double usdPerHour,
        List<String> headerNames,
        @Nullable Integer firstVariant) {

    /**
     * The options of --find-rate.
     *
     * @param attainment the percentage of requests that must meet the limits
     * @param fewestRequests in a probe
     * @param shortestS the least time for which a probe sends
     * @param rechecks whether it ends by repeating earlier probes. The plans of older runs do not
     */
    public record Search(double attainment, int fewestRequests, double shortestS, boolean rechecks) {}

    /** An engine flag, with its dashes, and its values, and the engine that is launched with each. */
    public record Vary(String flag, List<String> values, List<EngineSpec> engines) {
        public static Vary of(String flag, List<String> values, EngineSpec engine) {
            return new Vary(
                    flag,
                    values,
                    values.stream().map(value -> engine.withOption(flag, value)).toList());
        }

        String label(int index) {
            return flag + " " + values.get(index);
        }
    }

    /**
     * The engine as these points need it. Speech has a built-in engine of its own. On a small machine the threads of that
     * for text would otherwise leave no core for the stopwatch.
     */
    public static EngineSpec fitted(EngineSpec engine, List<PointSettings> points) {
        if (points.getFirst().format().speech() && engine.servesTextHere()) {
            if (!engine.builtin()) {
                throw Failure.input(
                        "repro starts %s for text only; for speech use --engine builtin, --engine-cmd or --url",
                        engine.name());
            }
            return EngineSpec.recipe(
                    "builtin-speech",
                    engine.model().equals(Models.small()) ? Models.smallVoice() : engine.model(),
                    engine.flags());
        }
        int spare = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
        EngineSpec spec = engine.builtin() && spare < 4 ? engine.withThreads(spare) : engine;
        return points.getFirst().given(Flag.NO_SERVER_METRICS) ? spec : spec.withMetrics();
    }

    public static BenchPlan of(Plan plan) {
        return plan.work().as(BenchPlan.class);
    }

    /** The engine for each value of the varied flag, or else the one engine. */
    public List<EngineSpec> engines(EngineSpec base) {
        return vary == null ? List.of(base) : vary.engines();
    }

    public ObjectNode json() {
        return (ObjectNode) Json.tree(this);
    }
}
