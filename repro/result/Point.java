package repro.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

    public Point with(Workload other) {
        return new Point(other, setup, runs, headlines);
    }

    public Point with(Setup other) {
        return new Point(workload, other, runs, headlines);
    }

    public Point withEachRun(UnaryOperator<Run> change) {
        return new Point(workload, setup, runs.stream().map(change).toList(), headlines);
    }

    /** This point with the runs of another, which repeats it. */
    public Point joined(Point repeat) {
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

    /** Where its first run stands in a text. */
    public Place place() {
        return runs.isEmpty() ? Place.NONE : runs.getFirst().place();
    }

    /** Its main speed, if it has any. */
    public Optional<Metric> speed() {
        return Metric.SPEEDS.stream().filter(metric -> value(metric) > 0).findFirst();
    }

    /** A figure in each run that has it. */
    public double[] values(String key) {
        return Stats.of(runs, run -> run.value(key));
    }

    /** A figure, averaged over the runs. A count is not averaged: it is the middle one. */
    public double value(String key) {
        if (runs.size() == 1) {
            return runs.getFirst().value(key);
        }
        double[] values = values(key);
        if (Run.COUNTS.contains(key)) {
            return Stats.median(values);
        }
        return Stats.min(values) == 0 && Stats.max(values) > 0
                ? average(run -> run.aboveZero(key))
                : Stats.ofRepeats(values);
    }

    /** Any other figure of a run, averaged in the same way. */
    public double average(ToDoubleFunction<Run> figure) {
        return Stats.ofRepeats(Stats.of(runs, figure));
    }

    /** A total of tokens for each completed request. It is taken run by run, since repeats may complete unlike numbers. */
    public double mean(String total) {
        return average(run -> run.mean(total));
    }

    /** A percentile of the wait behind the cap. It is absent unless arrivals have times, since a closed loop waits by design. */
    public double waitMs(double percentile) {
        return workload.scheduled() && Double.isFinite(workload.maxConcurrency())
                ? average(run -> 1e3
                        * Stats.percentile(
                                Stats.of(
                                        run.requests(),
                                        request -> request.turn() == 1
                                                ? request.send().queuedS()
                                                : Double.NaN),
                                percentile))
                : Double.NaN;
    }

    /** The values of a metric, by a key such as {@code p99_ttft_ms}, for a comparison. */
    public Quantity quantity(String key) {
        Metric metric = Metric.ofKey(key).orElseThrow();

        String name = (metric.isTime() && !key.startsWith("median") ? key.substring(0, key.indexOf('_')) + " " : "")
                + metric.label();
        return new Quantity(
                name,
                name,
                metric.unit(),
                metric.faster(),
                false,
                IntStream.range(0, runs.size())
                        .mapToObj(i ->
                                new Quantity.Observation("" + i, "", runs.get(i).aboveZero(key)))
                        .toList(),
                Optional.empty(),
                key,
                Stats.max(0, Stats.max(Stats.of(runs, run -> run.roundingShare(key)))));
    }

    /** A suite's own quantity of this name, if the point has it. */
    public Optional<Quantity> headline(String name) {
        return headlines.stream()
                .filter(quantity -> quantity.name().equals(name))
                .findFirst();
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
        Metric.KEYS.forEach(key -> json.set(key, Json.tree(value(key))));
        addServing(json);
        String test = workload.setting(Workload.TEST);
        json.put(Workload.TEST, orNull(test));
        Hardware hardware = setup.hardware();
        json.putObject("setup")
                .put(
                        "hardware",
                        orNull(
                                hardware.onCpu()
                                        ? hardware.name()
                                        : hardware.device().value()))
                .<ObjectNode>set("devices", whole(hardware.count() > 0 ? hardware.count() : setup.number(Setup.GPUS)))
                .put("model", orNull(setup.model().name().value()))
                .put("precision", orNull(setup.model().precision().value()))
                .put("engine", orNull(setup.engine().build().value()));
        json.put("line", place().line() > 0 ? Integer.valueOf(place().line()) : null);
        json.put("label", orNull(place().label()));
        ObjectNode inferred = json.putObject("inferred");
        place().inferred().forEach(inferred::put);
        return json;
    }

    /** The keys that only speech, conversations, or a server with metrics give a point. */
    private void addServing(ObjectNode json) {
        if (workload.speech()) {
            Metric.SPEECH_KEYS.forEach(key -> json.set(key, Json.tree(value(key))));
            json.set(Run.STALLED, whole(value(Run.STALLED)));
        }
        if (value(Turns.COMPLETED) >= 0) {
            ObjectNode conversations = json.putObject(Workload.CONVERSATIONS);
            conversations.set(Run.COMPLETED, whole(value(Turns.COMPLETED)));
            conversations.set(Run.FAILED, whole(value(Turns.FAILED)));
            conversations.set("median_duration_s", Json.tree(value(Turns.DURATION)));
            json.set("turns", Json.tree(Turns.of(this)));
        }
        if (ServerFigure.anyOf(this)) {
            ObjectNode server = json.putObject("server");
            Stream.of(ServerFigure.values()).forEach(figure -> server.set(figure.id(), whole(figure.of(this))));
        }
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    /** A count is written without a decimal point, so that a script can use it as one. */
    private static JsonNode whole(double value) {
        return Double.isFinite(value) && value == Math.rint(value) ? Json.tree((long) value) : Json.tree(value);
    }
}
