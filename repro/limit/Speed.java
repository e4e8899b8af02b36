package repro.limit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import repro.analysis.Stats;
import repro.result.Metric;
import repro.result.Place;
import repro.result.Point;
import repro.result.Run;
import repro.result.Workload;

/**
 * A speed in tokens a second, and the work that it is the speed of.
 *
 * @param value NaN where nothing was measured
 * @param streams the most that were served at once; infinite if that is not known
 * @param input the tokens before the first one that is written; 0 if that is not known, as is {@code output}
 * @param bare whether llama-bench timed it, which has no speculation and no cache of prompts
 * @param place where a page states it
 */
public record Speed(Kind kind, double value, double streams, double input, double output, boolean bare, Place place) {
    public Speed(Kind kind, double value, double streams, double input, double output, boolean bare) {
        this(kind, value, streams, input, output, bare, Place.NONE);
    }

    /** What a speed counts. */
    public enum Kind {
        /** The tokens of one stream after its first. */
        DECODE("one stream's decoding"),
        /** The same for a stream that shares the device with others. */
        SHARED_DECODE("one stream's decoding"),
        /** What other times suggest of that, if the answers were as long as is said and their tokens came one by one. */
        IMPLIED("the decoding that its times imply"),
        /** The output of all streams, over the whole run. */
        OUTPUT("output"),
        /** The same, as a figure that no count of tokens backs, so that it may count the input too. */
        STATED_OUTPUT("output"),
        /** The same, where requests came at a set rate, so that the server may have been idle. */
        OFFERED("output"),
        /** A page does not say what it counts. It is taken for output, of one stream unless the page speaks of batches. */
        UNCLEAR("its speed"),
        PREFILL("reading of prompts"),
        /** Input and output together. */
        TOTAL("reading and writing");

        public final String label;

        Kind(String label) {
            this.label = label;
        }
    }

    /** The speeds that a point states or implies. The first is its main one. */
    static List<Speed> of(Point point) {
        return stated(point).stream()
                .map(one -> new Speed(one.kind, one.value, one.streams, one.input, one.output, one.bare, point.place()))
                .toList();
    }

    private static List<Speed> stated(Point point) {
        Workload workload = point.workload();
        Matcher test = Workload.LLAMA_BENCH_TEST.matcher(workload.setting(Workload.TEST));
        double rate = point.value(Metric.TOKENS_PER_S);
        if (rate > 0 && test.matches()) {
            double prompt = count(test, "prompt");
            double written = count(test, "generated");
            Kind kind = written == 0 ? Kind.PREFILL : prompt == 0 ? Kind.DECODE : Kind.TOTAL;
            return prompt + written == 0
                    ? List.of()
                    : List.of(new Speed(
                            kind, rate, 1, kind == Kind.DECODE ? count(test, "depth") : prompt, written, true));
        }
        double input = Stats.known(point.mean(Run.INPUT_TOKENS), workload.inputLen(), 0);
        double output = Stats.known(point.mean(Run.OUTPUT_TOKENS), workload.outputLen(), 0);
        double streams = streams(point);
        boolean counted = point.value(Run.OUTPUT_TOKENS) > 0;
        List<Speed> speeds = new ArrayList<>(List.of(
                new Speed(
                        Double.isFinite(workload.requestRate())
                                        || !workload.setting(Workload.WINDOW).isEmpty()
                                ? Kind.OFFERED
                                : counted ? Kind.OUTPUT : Kind.STATED_OUTPUT,
                        point.value(Metric.OUTPUT_THROUGHPUT),
                        streams,
                        input,
                        output,
                        false),
                // Most of a conversation's prompt was read in its earlier turns.
                new Speed(
                        Kind.PREFILL,
                        workload.conversations() ? Double.NaN : 1e3 * input / slower(point, Metric.TTFT),
                        1,
                        input,
                        0,
                        false)));
        boolean batched = !workload.setting(Workload.BATCHED).isEmpty();
        double decode = Stats.known(point.value(Metric.DECODE), 1e3 / slower(point, Metric.TPOT));
        speeds.add(1, new Speed(Kind.PREFILL, point.value(Metric.PREFILL), 1, input, 0, false));
        speeds.add(
                1,
                new Speed(
                        Kind.UNCLEAR,
                        point.value(Metric.UNCLEAR),
                        Double.isFinite(streams) || batched ? streams : 1,
                        0,
                        0,
                        false));
        if (streams == 1 && Stats.min(workload.maxConcurrency(), workload.count()) == 1) {
            speeds.addFirst(new Speed(Kind.DECODE, decode, 1, input, output, false));
        } else {
            // Among many streams, the fast ones may have far shorter contexts than the mean.
            speeds.add(1, new Speed(Kind.SHARED_DECODE, decode, batched ? streams : 1, 0, 0, false));
        }
        if (Double.isNaN(point.value(Metric.OUTPUT_THROUGHPUT))) {
            speeds.add(1, new Speed(Kind.TOTAL, point.value(Metric.TOTAL_THROUGHPUT), streams, input, output, false));
        }
        speeds.removeIf(speed -> !speed.known());
        if (speeds.stream().noneMatch(Speed::writes)) {
            double byLength = Stats.known(
                    1e3 * output / slower(point, Metric.E2EL),
                    point.value(Metric.REQUEST_THROUGHPUT) * output / streams);
            double byGaps = 1e3 / slower(point, Metric.ITL);
            speeds.addFirst(
                    new Speed(Kind.IMPLIED, output > 0 ? Stats.known(byLength, byGaps) : byGaps, 1, 0, 0, false));
            speeds.removeIf(speed -> !speed.known());
        }
        return speeds;
    }

    private boolean known() {
        return value > 0 && Double.isFinite(value);
    }

    /** Whether it rests on when the tokens came. */
    boolean timesTokens() {
        return !bare && (kind == Kind.DECODE || kind == Kind.SHARED_DECODE);
    }

    /** A decoding whose page speaks of batches is one stream's if it can be, and otherwise that of a batch. */
    Speed settled(Roof roof) {
        if (kind != Kind.SHARED_DECODE || streams == 1) {
            return this;
        }
        boolean alone = value <= roof.output(1, 0);
        return new Speed(alone ? kind : Kind.UNCLEAR, value, alone ? 1 : streams, input, output, bare, place);
    }

    /** Whether what it counts, or how many streams ran, is in doubt. */
    public boolean guessed() {
        return place.guessed() || kind == Kind.UNCLEAR;
    }

    Speed implied() {
        return new Speed(Kind.IMPLIED, value, streams, input, output, bare, place);
    }

    /** The length of a stream's context, on average over its answer. */
    public double context() {
        return input + output / 2;
    }

    public boolean writes() {
        return kind != Kind.PREFILL && kind != Kind.TOTAL;
    }

    /** The most that this speed can be. */
    public double limit(Roof roof) {
        return switch (kind) {
            case PREFILL -> roof.prefill();
            // A server may read one prompt while it writes other answers.
            case TOTAL ->
                bare
                        ? (input + output) / (input / roof.prefill() + output / roof.output(1, context()))
                        : Stats.min(
                                roof.prefill(),
                                input > 0 ? (input + output) / output * roof.output(streams, context()) : Double.NaN);
            default -> roof.output(streams, context());
        };
    }

    /** The mean of a time where it is above the median, since the lengths that it is set against are means. */
    private static double slower(Point point, Metric time) {
        return Stats.max(point.value(time), point.value(time.key("mean")));
    }

    /** Without a cap that binds, Little's law gives the mean number in flight, which bounds the throughput as well. */
    private static double streams(Point point) {
        Workload workload = point.workload();
        double inFlight = point.value(Metric.REQUEST_THROUGHPUT) * point.value(Metric.E2EL.key("mean")) / 1e3;
        double cap = workload.conversations() ? Double.NaN : workload.maxConcurrency();
        double most = Stats.known(Stats.min(cap, workload.count()), Double.POSITIVE_INFINITY);
        boolean binds = Double.isFinite(cap) && !Double.isFinite(workload.requestRate());
        return Math.max(
                1,
                binds
                        ? Stats.max(most, Math.floor(inFlight))
                        : Stats.known(Math.min(Math.ceil(inFlight), Math.max(most, Math.floor(inFlight))), most));
    }

    private static double count(Matcher test, String group) {
        return test.group(group) == null ? 0 : Double.parseDouble(test.group(group));
    }
}
