package repro.rerun;

import java.util.Map;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.format.reading.Workloads;
import repro.result.Fact.Basis;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Run;
import repro.result.Workload;
import repro.workload.Flag;

/** What a rerun may assume of a point from a page, which seldom states its whole workload. */
final class PageAssumptions {
    /** One stream's decoding hardly depends on its lengths while they are short. */
    private static final int PROMPT = 64;

    private static final int ANSWER = 128;
    private static final int REQUESTS = 5;

    private PageAssumptions() {}

    /** False for a page's row whose only speed is of a kind that a server's client cannot time. */
    static boolean canBeTimed(Point point) {
        return point.speed().isEmpty()
                || point.place().line() == 0
                || Stream.of(Metric.DECODE, Metric.OUTPUT_THROUGHPUT, Metric.TOTAL_THROUGHPUT)
                        .anyMatch(metric -> point.value(metric) > 0);
    }

    /** The point with what can be assumed of it. {@code given} has the user's flags. */
    static Point of(Point point, Map<String, String> given) {
        if (point.speed().isEmpty() || point.place().line() == 0) {
            return point;
        }
        boolean decodes = point.value(Metric.DECODE) > 0;
        if (!canBeTimed(point)) {
            throw point.speed().get() == Metric.UNCLEAR
                    ? Recovery.missing(
                            "what its speed counts",
                            "--column 'HEAD=KEY' for its column, with a key such as decode_tok_s or output_throughput")
                    : Failure.input(
                            "it has only a %s, which a rerun on a server cannot time",
                            point.speed().get().label());
        }
        Workload workload = point.workload();
        boolean loadGiven = given.containsKey(Flag.MAX_CONCURRENCY.key()) || given.containsKey(Flag.REQUEST_RATE.key());
        boolean oneStream = workload.maxConcurrency() == 1
                || (decodes
                        && workload.load().isEmpty()
                        && !loadGiven
                        && workload.setting(Workload.BATCHED).isEmpty());
        return oneStream && !(point.value(Run.COMPLETED) > 0)
                ? point.with(ofOneStream(workload, given, decodes))
                : point;
    }

    /** A length is assumed only for a speed of decoding. */
    private static Workload ofOneStream(Workload stated, Map<String, String> given, boolean decodes) {
        Workload workload = stated;
        if (Double.isNaN(workload.maxConcurrency())) {
            workload =
                    workload.withLoad(workload.requestRate(), 1).with(Flag.MAX_CONCURRENCY.key(), "1", Basis.ASSUMED);
        }
        if (Double.isNaN(workload.count()) && !given.containsKey(Flag.NUM_PROMPTS.key())) {
            workload = workload.withCount(REQUESTS).with(Flag.NUM_PROMPTS.key(), "" + REQUESTS, Basis.ASSUMED);
        }
        if (Double.isNaN(workload.inputLen()) && decodes && lacks(given, Flag.INPUT_LEN, Flag.RANDOM_INPUT_LEN)) {
            workload = workload.withLengths(PROMPT, workload.outputLen())
                    .with(Workloads.INPUT_LEN, "" + PROMPT, Basis.ASSUMED);
        }
        if (Double.isNaN(workload.outputLen()) && decodes && lacks(given, Flag.OUTPUT_LEN, Flag.RANDOM_OUTPUT_LEN)) {
            workload = workload.withLengths(workload.inputLen(), ANSWER)
                    .with(Workloads.OUTPUT_LEN, "" + ANSWER, Basis.ASSUMED);
        }
        return workload;
    }

    private static boolean lacks(Map<String, String> given, Flag general, Flag random) {
        return !given.containsKey(general.key()) && !given.containsKey(random.key());
    }
}
