package repro.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Json;

/**
 * A workload on one set-up, and its runs, which are true repeats of each other.
 *
 * @param runs none where the work is not text requests, as in speech
 * @param headlines a suite's own quantities, which take the place of the metrics against another result of that suite
 */
public record Point(Workload workload, Setup setup, List<Run> runs, List<Quantity> headlines) {
    public Point(Workload workload, Setup setup, List<Run> runs) {
        this(workload, setup, runs, List.of());
    }

    public static Point of(Workload workload, Setup setup, Run run) {
        return new Point(workload, setup, List.of(run));
    }

    /** This point with the runs of another, which repeats it. */
    Point joined(Point repeat) {
        return new Point(
                workload,
                setup,
                Stream.concat(runs.stream(), repeat.runs.stream()).toList(),
                Quantity.pool(List.of(headlines, repeat.headlines)));
    }

    /** This point without all that rests on when its tokens came, for a run whose streams were buffered on the way. */
    public Point withoutTokenTimes() {
        return new Point(
                workload,
                setup,
                runs.stream().map(Run::withoutTokenTimes).toList(),
                headlines.stream()
                        .map(quantity ->
                                Metric.needsTokenTimes(quantity.noisyAs()) ? quantity.with(List.of()) : quantity)
                        .toList());
    }

    /** A figure in each run that has it. */
    public double[] values(String key) {
        return Stats.of(runs, run -> run.value(key));
    }

    /** The figure of a typical repeat, which is the median over the runs. */
    public double value(String key) {
        return Stats.median(values(key));
    }

    public double value(Metric metric) {
        return value(metric.key("median"));
    }

    /** The point as --json gives it. */
    public ObjectNode json() {
        ObjectNode json = Json.object();
        json.set(
                "request_rate",
                Double.isInfinite(workload.requestRate()) ? Json.tree("inf") : whole(workload.requestRate()));
        json.set("max_concurrency", whole(workload.maxConcurrency()));
        json.set("input_len", whole(workload.inputLen()));
        json.set("output_len", whole(workload.outputLen()));
        json.put("repeats", runs.size());
        for (String count : List.of(Run.COMPLETED, Run.FAILED)) {
            json.set(count, whole(value(count)));
        }
        for (Metric metric : Metric.values()) {
            Metric.STATISTICS.stream().map(metric::key).distinct().forEach(key -> json.set(key, Json.tree(value(key))));
        }
        String test = workload.setting(Workload.TEST);
        return json.put(Workload.TEST, test.isEmpty() ? null : test);
    }

    /** A count is written without a decimal point, so that a script can use it as one. */
    private static JsonNode whole(double value) {
        return Double.isFinite(value) && value == Math.rint(value) ? Json.tree((long) value) : Json.tree(value);
    }
}
