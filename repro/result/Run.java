package repro.result;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import repro.analysis.Stats;

/**
 * One measurement of a workload.
 *
 * @param name what a report calls it, such as "benchmark 2"; empty where its point and its place among the repeats do
 * @param requests all of its requests, failed ones too; none where the source has only a summary or a sample
 * @param stated figures that the source gives, under the keys of {@link Metric} and those below, and in our
 *     definitions. A stated figure is used in place of the one from the requests, so a reader leaves out any that the
 *     requests give better.
 * @param rounding how far a stated time or rate may be from the true one: 0.005 for two decimals
 * @param conditions its conditions of validity, met or not
 */
public record Run(
        String name,
        List<Request> requests,
        Map<String, Double> stated,
        double rounding,
        List<Condition> conditions,
        AnswerHashes answers,
        Place place) {
    public static final String COMPLETED = "completed";
    /** Counts empty answers too, and not the requests that the client itself withdrew. */
    public static final String FAILED = "failed";
    /** Completed requests with fewer tokens than they had to have. */
    public static final String CUT_SHORT = "cut_short";

    /** Completed speech requests whose {@link Playback} stalled. */
    public static final String STALLED = "stalled";
    /** Those whose audio is silence or noise. */
    public static final String UNUSABLE = "unusable";

    public static final String AUDIO_SECONDS = "total_audio_duration_s";
    public static final String DURATION = "duration";
    public static final String INPUT_TOKENS = "total_input_tokens";
    public static final String OUTPUT_TOKENS = "total_output_tokens";

    /** Requests that were still running when their tool stopped. They are not failures. */
    public static final String CANCELLED = "cancelled";
    /** The highest percentile that is reported of it, where that figure itself is not among those stated. */
    public static final String HIGHEST_PERCENTILE = "highest_percentile";
    /** Prompts with the same text as an earlier one. */
    public static final String REPEATED_PROMPTS = "repeated_prompts";
    /** Is 1 where the prompts were made with another tokenizer than the model's. */
    public static final String STAND_IN_TOKENIZER = "stand_in_tokenizer";

    /** Before a figure's key, for its own rounding, where a source does not print all figures alike. */
    public static final String ROUNDING_OF = "rounding_of_";

    public static final List<String> COUNTS =
            List.of(COMPLETED, FAILED, CUT_SHORT, STALLED, Turns.COMPLETED, Turns.FAILED, INPUT_TOKENS, OUTPUT_TOKENS);

    /** The keys of the figures that stand for a run where its requests are not kept. */
    public static final List<String> SUMMARY_KEYS = Stream.concat(
                    Stream.of(COMPLETED, FAILED, CUT_SHORT, DURATION, INPUT_TOKENS, OUTPUT_TOKENS),
                    Metric.KEYS.stream())
            .toList();

    public Run {
        Map<String, Double> finite = new TreeMap<>(stated);
        finite.values().removeIf(value -> !Double.isFinite(value));
        stated = Collections.unmodifiableMap(finite);
    }

    public Run(
            String name,
            List<Request> requests,
            Map<String, Double> stated,
            double rounding,
            List<Condition> conditions) {
        this(name, requests, stated, rounding, conditions, AnswerHashes.NONE);
    }

    public Run(
            String name,
            List<Request> requests,
            Map<String, Double> stated,
            double rounding,
            List<Condition> conditions,
            AnswerHashes answers) {
        this(name, requests, stated, rounding, conditions, answers, Place.NONE);
    }

    public static Run of(List<Request> requests) {
        return new Run("", requests, Map.of(), 0, List.of());
    }

    public static Run ofSummary(Map<String, Double> stated, double rounding) {
        return new Run("", List.of(), stated, rounding, List.of());
    }

    public Run named(String other) {
        return new Run(other, requests, stated, rounding, conditions, answers, place);
    }

    /** This run with one more stated figure. */
    public Run with(String key, double value) {
        return with(Map.of(key, value));
    }

    public Run with(Map<String, Double> figures) {
        Map<String, Double> more = new TreeMap<>(stated);
        more.putAll(figures);
        return new Run(name, requests, more, rounding, conditions, answers, place);
    }

    public Run with(AnswerHashes given) {
        return new Run(name, requests, stated, rounding, conditions, given, place);
    }

    public Run at(Place where) {
        return new Run(name, requests, stated, rounding, conditions, answers, where);
    }

    public Run with(Condition condition) {
        return new Run(
                name,
                requests,
                stated,
                rounding,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
                answers,
                place);
    }

    /** This run without all that rests on when its tokens came. */
    public Run withoutTokenTimes() {
        Map<String, Double> kept = new TreeMap<>(stated);
        kept.keySet().removeIf(Metric::needsTokenTimes);
        return new Run(
                name,
                requests.stream()
                        .map(r -> r.with(Request.Times.of(
                                Double.NaN, Double.NaN, r.times().doneS())))
                        .toList(),
                kept,
                rounding,
                conditions,
                answers,
                place);
    }

    /** The share by which rounding may have moved this figure. */
    double roundingShare(String key) {
        double slack = stated.getOrDefault(ROUNDING_OF + key, rounding);
        return slack == 0 ? 0 : slack / aboveZero(key);
    }

    /** A figure by its key; NaN if the run does not have it. A run with nothing completed has no times or rates. */
    public double value(String key) {
        Double given = stated.get(key);
        double value = given != null ? given : computed(key);
        return !Double.isNaN(value) && Metric.ofKey(key).isPresent() && value(COMPLETED) == 0 ? Double.NaN : value;
    }

    /** A rate, or the median of a time. */
    public double value(Metric metric) {
        return value(metric.key("median"));
    }

    /**
     * A figure as an average or a ratio takes it. A rate of 0 is a measurement, but has no logarithm, so it counts as half
     * a request or token in the run. A run of unknown length is taken to have lasted ten minutes.
     */
    double aboveZero(String key) {
        double value = value(key);
        return value == 0
                        && Metric.ofKey(key).filter(metric -> !metric.isTime()).isPresent()
                ? 0.5 / (value(DURATION) > 0 ? value(DURATION) : 600)
                : value;
    }

    /** The median of a time, or failing that its mean. */
    public double typical(Metric time) {
        return Stats.known(value(time), value(time.key("mean")));
    }

    /** The requests that failed or were cancelled. */
    public double unfinished() {
        return value(FAILED) + Stats.sum(value(CANCELLED));
    }

    /** A total of tokens over the completed requests; NaN unless that is above 0. */
    public double mean(String total) {
        double mean = value(total) / value(COMPLETED);
        return mean > 0 && Double.isFinite(mean) ? mean : Double.NaN;
    }

    /** The requests that succeeded. */
    public List<Request> completed() {
        return requests.stream().filter(Request::ok).toList();
    }

    /** A count of tokens, summed over the completed requests that have it. */
    public double tokens(ToDoubleFunction<Request.Tokens> count) {
        return Stats.sum(Stats.of(completed(), request -> count.applyAsDouble(request.tokens())));
    }

    private double computed(String key) {
        return switch (key) {
            case "output_throughput" -> perSecond(OUTPUT_TOKENS);
            case "total_token_throughput" -> perSecond(INPUT_TOKENS) + perSecond(OUTPUT_TOKENS);
            case "audio_throughput" -> perSecond(AUDIO_SECONDS);
            case "request_throughput" -> perSecond(COMPLETED);
            // A stream's rate of decoding is its time per token, turned over.
            case "mean_tpot_ms" ->
                requests.isEmpty() ? 1e3 / stated.getOrDefault(Metric.DECODE.id(), Double.NaN) : fromRequests(key);
            default -> requests.isEmpty() ? Double.NaN : fromRequests(key);
        };
    }

    private double fromRequests(String key) {
        Matcher time = Metric.TIME_KEY.matcher(key);
        if (time.matches()) {
            double[] samples =
                    Metric.ofKey(key).map(metric -> metric.samples(requests)).orElse(new double[0]);
            return Stats.named(time.group(1), samples);
        }
        return switch (key) {
            case COMPLETED -> total(request -> request.ok() ? 1 : 0);
            case FAILED -> total(request -> request.ok() || request.status() == Request.Status.CANCELLED ? 0 : 1);
            case CUT_SHORT -> total(request -> request.cutShort() ? 1 : 0);
            case INPUT_TOKENS ->
                total(request -> request.ok() ? request.tokens().input() : 0);
            case OUTPUT_TOKENS ->
                total(request -> request.ok() ? request.tokens().output() : 0);
            case STALLED -> ofSpeech(Stats::sum, request -> request.playback().stalled() ? 1 : 0);
            case AUDIO_SECONDS ->
                ofSpeech(Stats::sum, request -> request.playback().audioMs() / 1e3);
            case "real_time_factor" ->
                ofSpeech(
                        Stats::median,
                        request -> request.latencyMs() / request.playback().audioMs());
            case DURATION ->
                Stats.max(Stats.of(requests, Request::endS))
                        - Stats.min(Stats.of(requests, r -> r.send().sentS()));
            default -> Double.NaN;
        };
    }

    /** A statistic of the requests that brought audio; NaN if none did. */
    private double ofSpeech(ToDoubleFunction<double[]> statistic, ToDoubleFunction<Request> each) {
        List<Request> spoken = requests.stream()
                .filter(request -> request.playback().audioMs() > 0)
                .toList();
        return spoken.isEmpty() ? Double.NaN : statistic.applyAsDouble(Stats.of(spoken, each));
    }

    private double perSecond(String key) {
        return value(DURATION) > 0 ? value(key) / value(DURATION) : Double.NaN;
    }

    private double total(ToDoubleFunction<Request> each) {
        return requests.stream().mapToDouble(each).sum();
    }
}
