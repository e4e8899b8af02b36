package repro.workload;

import repro.base.Failure;

/** The most that a workload may ask for. docs/workloads.md states the same figures. */
final class Limits {
    static final int POINTS = 200;
    static final int PROMPTS = 1_000_000;
    /** In one conversation. */
    static final int TURNS = 5_000;
    /** Between two turns. */
    static final int THINK_S = 86_400;
    /** In one prompt, or in one answer. */
    static final int TOKENS = 2_000_000;
    /** In all prompts of one point, which are kept in a temporary file. */
    static final long POINT_TOKENS = 100_000_000;

    static final int FILE_GIB = 4;
    /** The largest seed that NumPy's legacy generator takes. */
    static final long SEED = 0xFFFF_FFFFL;

    /** When the last request of a trace may be due. */
    static final int TRACE_DAYS = 7;

    private Limits() {}

    static void checkPrompts(long count) {
        if (count > PROMPTS) {
            throw Failure.input("%d prompts are more than the limit of %d; lower --num-prompts", count, PROMPTS);
        }
    }

    static void checkTokens(long tokens) {
        if (tokens > POINT_TOKENS) {
            throw Failure.input(
                    "the prompts of one point have more than the limit of %d million tokens; lower --num-prompts",
                    POINT_TOKENS / 1_000_000);
        }
    }
}
