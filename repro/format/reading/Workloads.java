package repro.format.reading;

import repro.analysis.Stats;
import repro.audit.JsonValues;
import repro.result.Fact.Basis;
import repro.result.Run;
import repro.result.Workload;

/** What a run's own figures say about its workload. */
public final class Workloads {

    /** The setting for a run that stops after so many seconds, and not after a number of requests. */
    public static final String DURATION = "duration";

    public static final String INPUT_LEN = "random-input-len";
    public static final String OUTPUT_LEN = "random-output-len";
    public static final String TEMPERATURE = "temperature";
    public static final String RANDOM = "random";

    private Workloads() {}

    /** The workload, with the run's count and mean lengths where the file states none. */
    public static Workload filledFrom(Workload workload, Run run) {
        double sent = Stats.sum(run.value(Run.COMPLETED), run.unfinished());
        Workload filled = workload.withLengths(
                Stats.known(workload.inputLen(), run.mean(Run.INPUT_TOKENS)),
                Stats.known(workload.outputLen(), run.mean(Run.OUTPUT_TOKENS)));
        if (Double.isNaN(workload.count()) && sent > 0) {

            // Repeats of a run that stops by the clock differ in their counts.
            return filled.withCount(workload.setting(DURATION).isEmpty() ? sent : Double.NaN)
                    .with("num-prompts", JsonValues.text(sent), Basis.INFERRED);
        }
        return filled;
    }

    /**
     * A tool's synthetic prompts. Answers may stop before the length asked for, and a rerun must match those that came,
     * so where they are over a tenth shorter their mean takes its place.
     */
    public static Workload synthetic(Workload workload, double input, double output, Run run) {
        if (Double.isNaN(input)) {
            return workload;
        }
        double came = Math.rint(run.mean(Run.OUTPUT_TOKENS));
        return came >= 0.9 * output || Double.isNaN(came)
                ? random(workload, input, output, Basis.STATED)
                : random(workload, input, came, Basis.STATED).with(OUTPUT_LEN, JsonValues.text(came), Basis.INFERRED);
    }

    /** For a file that shows itself to be of vLLM before 0.15, which sent temperature 0 unless it was told otherwise. */
    public static Workload greedy(Workload workload) {
        return workload.setting(TEMPERATURE).isEmpty() ? workload.with(TEMPERATURE, "0", Basis.INFERRED) : workload;
    }

    public static Workload withConversations(Workload workload, boolean has) {
        return workload.stated(Workload.CONVERSATIONS, has ? "true" : "");
    }

    /** Evenly spaced arrivals are, in vLLM's terms, of infinite burstiness, and Poisson arrivals of burstiness 1. */
    public static Workload withArrivals(Workload workload, String kind) {
        return Double.isFinite(workload.requestRate())
                ? workload.stated("burstiness", kind.equals("constant") ? "inf" : kind.equals("poisson") ? "1" : "")
                : workload;
    }

    /** The route, by vLLM's name for the client that uses it. */
    public static Workload withRoute(Workload workload, String route) {
        return workload.stated(
                "backend", route.contains("chat") ? "openai-chat" : route.contains("completion") ? "openai" : "");
    }

    /** Prompts of random tokens with these lengths. */
    public static Workload random(Workload workload, double input, double output, Basis basis) {
        return workload.withLengths(input, output)
                .with(Workload.DATASET, RANDOM, basis)
                .with(INPUT_LEN, JsonValues.text(input), basis)
                .with(OUTPUT_LEN, JsonValues.text(output), basis);
    }
}
