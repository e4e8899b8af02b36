package repro.result;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.analysis.Stats;
import repro.result.Quantity.Faster;

/** What a run is measured by. Each is defined once, here and in {@link Request}, and named as vLLM names it. */
public enum Metric {
    OUTPUT_THROUGHPUT("output_throughput", Quantity.THROUGHPUT, "tokens/s"),
    REQUEST_THROUGHPUT("request_throughput", "request throughput", "requests/s"),
    GOODPUT("request_goodput", "goodput", "requests/s"),
    /** The rate of a test that sends no requests, as llama-bench gives it. */
    TOKENS_PER_S("tokens_per_s", "rate", "tokens/s"),
    /** The next five are what a page may state. This one is one stream's. */
    DECODE("decode_tok_s", "decoding speed", "tokens/s"),
    PREFILL("prefill_tok_s", "speed of reading prompts", "tokens/s"),
    TOTAL_THROUGHPUT("total_token_throughput", "throughput of input and output", "tokens/s"),
    /** A speed whose kind the page does not give. */
    UNCLEAR("unclear_tok_s", "speed", "tokens/s"),
    /** Seconds of work for a second of audio. */
    REAL_TIME_FACTOR("real_time_factor", "real-time factor", ""),
    TTFT("ttft", Quantity.TTFT, "ms"),
    TPOT("tpot", Quantity.TPOT, "ms"),
    ITL("itl", "gap between chunks", "ms"),
    E2EL("e2el", Quantity.LATENCY, "ms"),
    /** The last four are of speech, as {@link Playback} defines them. This is also how many could listen at once. */
    AUDIO_THROUGHPUT("audio_throughput", "audio throughput", "s of audio/s"),
    AUDIO_TTFP("audio_ttfp", "time to first audio", "ms"),
    FIRST_SOUND("first_sound", "time to first sound", "ms"),
    STALL("stall", "time stalled", "ms");

    /** The statistics that --json gives for each time. */
    public static final List<String> STATISTICS = List.of("mean", "median", "p90", "p95", "p99");

    /** The times of a text request. */
    public static final List<Metric> TIMES = List.of(TTFT, TPOT, ITL, E2EL);

    /** The keys that --json gives for every point. */
    public static final List<String> KEYS = keys(EnumSet.range(OUTPUT_THROUGHPUT, E2EL));

    /** The further keys of a point of speech. */
    public static final List<String> SPEECH_KEYS = keys(EnumSet.range(AUDIO_THROUGHPUT, STALL));

    /** The speeds by which results are told and ranked. Of those that a result has, the first is its main one. */
    public static final List<Metric> SPEEDS =
            List.of(OUTPUT_THROUGHPUT, TOKENS_PER_S, DECODE, UNCLEAR, TOTAL_THROUGHPUT, PREFILL, REAL_TIME_FACTOR);

    static final Pattern TIME_KEY = Pattern.compile("(mean|median|std|p(\\d{1,2}(?:\\.\\d+)?|100))_([a-z2_]+)_ms");

    private static final Map<String, Optional<Metric>> BY_KEY = new ConcurrentHashMap<>();

    private final String id;
    private final String label;
    private final String unit;

    Metric(String id, String label, String unit) {
        this.id = id;
        this.label = label;
        this.unit = unit;
    }

    /** The metric that a key such as {@code p99_ttft_ms} or {@code output_throughput} belongs to. */
    public static Optional<Metric> ofKey(String key) {
        return BY_KEY.computeIfAbsent(key, Metric::parse);
    }

    private static List<String> keys(Set<Metric> metrics) {
        return metrics.stream()
                .flatMap(metric -> STATISTICS.stream().map(metric::key))
                .distinct()
                .toList();
    }

    private static Optional<Metric> parse(String key) {
        var time = TIME_KEY.matcher(key);
        String id = time.matches() ? time.group(3) : key;
        return Arrays.stream(values())
                .filter(metric -> metric.id.equals(id) && metric.isTime() == time.matches())
                .findFirst();
    }

    static boolean needsTokenTimes(String key) {
        return ofKey(key)
                .filter(metric -> TIMES.contains(metric) && metric != E2EL)
                .isPresent();
    }

    /** The percentile that the key of a time stands for, as 99 for {@code p99_ttft_ms}; NaN for any other key. */
    public static double percentile(String key) {
        Matcher time = TIME_KEY.matcher(key);
        return time.matches() && time.group(2) != null ? Double.parseDouble(time.group(2)) : Double.NaN;
    }

    public String id() {
        return id;
    }

    /** Its name in a sentence. */
    public String label() {
        return label;
    }

    public String unit() {
        return unit;
    }

    /** Whether each request has a value of its own, so that a run has a distribution of it. */
    public boolean isTime() {
        return unit.equals("ms");
    }

    public Faster faster() {
        return isTime() || this == REAL_TIME_FACTOR ? Faster.LOWER : Faster.HIGHER;
    }

    /** The key of one statistic of a time, such as {@code median_ttft_ms}. A rate has one key, its id. */
    public String key(String statistic) {
        return isTime() ? statistic + "_" + id + "_ms" : id;
    }

    /** The key by which to set these points side by side: that of the median, unless more of them have the mean. */
    public String keyFor(List<Point> points) {
        ToLongFunction<String> having = statistic ->
                points.stream().filter(point -> point.value(key(statistic)) > 0).count();
        return key(having.applyAsLong("mean") > having.applyAsLong("median") ? "mean" : "median");
    }

    /** Its values in these requests, in milliseconds; none for a rate. */
    public double[] samples(List<Request> requests) {
        return switch (this) {
            case TTFT -> Stats.of(requests, Request::ttftMs);
            case TPOT -> Stats.of(requests, Request::tpotMs);
            case E2EL -> Stats.of(requests, Request::latencyMs);
            case ITL -> gapsMs(requests);
            case AUDIO_TTFP -> Stats.of(requests, request -> request.playback().firstAudioMs());
            case FIRST_SOUND -> Stats.of(requests, request -> request.playback().firstSoundMs());
            case STALL -> Stats.of(requests, request -> request.playback().stallMs());
            default -> new double[0];
        };
    }

    /** How many {@link #samples} there are. */
    public int count(List<Request> requests) {
        return this == ITL ? requests.stream().mapToInt(Request::gaps).sum() : samples(requests).length;
    }

    /** There may be millions, so they go straight into an array of their own size. */
    private static double[] gapsMs(List<Request> requests) {
        DoubleBuffer gaps = DoubleBuffer.allocate(ITL.count(requests));
        requests.forEach(request -> gaps.put(request.gapsMs()));
        return Stats.present(gaps.array());
    }
}
