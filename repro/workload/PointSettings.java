package repro.workload;

import static repro.workload.Flag.DATASET_NAME;
import static repro.workload.Flag.DATASET_PATH;
import static repro.workload.Flag.GOODPUT;
import static repro.workload.Flag.NUM_PROMPTS;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import repro.base.Failure;
import repro.base.Fmt;
import repro.result.Fact.Basis;
import repro.result.Playback;
import repro.result.Workload;

/**
 * The settings of one point: the flags that were given for it, by their names without dashes, each with one value. It
 * is saved as JSON, holds no header, and is checked when it is made. Making one reads no file.
 */
public record PointSettings(Map<String, String> flags) {
    /** What a {@link Workload} holds apart from its settings. */
    private static final List<Flag> APART = List.of(
            Flag.REQUEST_RATE,
            Flag.MAX_CONCURRENCY,
            NUM_PROMPTS,
            Flag.INPUT_LEN,
            Flag.OUTPUT_LEN,
            Flag.EACH_INPUT_LEN,
            Flag.EACH_OUTPUT_LEN,
            Flag.NO_SERVER_METRICS);

    /** What a workload says where a trace decides its turns and its pauses. */
    private static final String ALL_TURNS = "all";

    private static final String OWN_PAUSES = "the trace's";

    public PointSettings {
        flags = Collections.unmodifiableSortedMap(new TreeMap<>(flags));
        FlagValues values = new FlagValues(flags);
        Pacing.of(values);
        Dataset.of(values);
        values.whole(Flag.SEED, 0, Limits.SEED);
        values.integer(Flag.NUM_WARMUPS, 0, Limits.PROMPTS);

        Load.of(values);
        var _ = new RequestFormat(values);
        goodputOf(values);
        percentilesOf(values);
    }

    /**
     * One point for each combination of the listed values, the load varying fastest. Flags that shape no workload are
     * passed over, as are the values None and False of a logged Namespace. A flag that repro lacks is refused.
     */
    public static List<PointSettings> expand(Map<String, String> flags) {
        Map<String, String> used = new LinkedHashMap<>();
        flags.forEach((key, value) -> {
            if (!value.matches("None|[Ff]alse")) {
                OtherFlags.refuseIfLacking(key, value);
                Flag.named(key).filter(flag -> flag != Flag.HEADER).ifPresent(_ -> used.put(key, value));
            }
        });
        List<Map<String, String>> points = List.of(used);
        for (Flag flag : Flag.values()) {
            String list = used.get(flag.key());
            if (flag.sweeps() && list != null) {
                points = combine(points, flag, list);
            }
        }
        List<PointSettings> settings = points.stream().map(PointSettings::new).toList();
        if (settings.stream().map(PointSettings::effect).distinct().count() < settings.size()) {
            throw Failure.input("a list makes the same point twice: a value is repeated, or its flag has no effect on"
                    + " this dataset. To measure a point again, use --repeat");
        }
        return settings;
    }

    /**
     * The settings that a workload describes; the reverse of {@link #describe}. Its rate, cap and count hold where they
     * are known, and its lengths where the dataset is random and no setting gives them.
     */
    public static PointSettings of(Workload workload) {
        Map<String, String> flags = flagsOf(workload);
        BiConsumer<Flag, Double> put = (flag, value) -> {
            if (Double.isFinite(value)) {
                flags.put(
                        flag.key(),
                        BigDecimal.valueOf(value).stripTrailingZeros().toPlainString());
            } else if (Double.isInfinite(value)) {
                flags.remove(flag.key());
            }
        };
        put.accept(Flag.REQUEST_RATE, workload.requestRate());
        put.accept(Flag.MAX_CONCURRENCY, workload.maxConcurrency());
        put.accept(NUM_PROMPTS, workload.count());
        if (new FlagValues(flags).text(DATASET_NAME).equals("random")) {
            if (!flags.containsKey(Flag.RANDOM_INPUT_LEN.key())) {
                put.accept(Flag.RANDOM_INPUT_LEN, Math.rint(workload.inputLen()));
            }
            if (!flags.containsKey(Flag.RANDOM_OUTPUT_LEN.key())) {
                put.accept(Flag.RANDOM_OUTPUT_LEN, Math.rint(workload.outputLen()));
            }
        }
        List<PointSettings> points = expand(flags);
        if (points.size() > 1) {
            throw Failure.input("a setting of one point holds a list of values");
        }
        return points.getFirst();
    }

    /** A workload's settings, without those that only say that a flag was not given. */
    public static Map<String, String> flagsOf(Workload workload) {
        Map<String, String> flags = new LinkedHashMap<>();
        workload.settings().forEach((key, fact) -> flags.put(key, fact.value()));
        flags.remove(Flag.TURNS.key(), ALL_TURNS);
        flags.remove(Flag.THINK_TIME.key(), OWN_PAUSES);
        return flags;
    }

    /**
     * The point in the terms of a result. A flag that was given is stated, and a default that shapes the requests is
     * assumed. The rate, the cap and the count are not repeated among the settings.
     */
    public Workload describe() {
        Load load = load();
        Dataset dataset = Dataset.of(values());
        boolean ownTimes = load.selfTimed() || load.ramp().isPresent();
        Workload workload = new Workload(
                ownTimes ? Double.NaN : load.rate(),
                load.maxConcurrency().isPresent() ? load.maxConcurrency().getAsInt() : Double.POSITIVE_INFINITY,
                numPrompts() > 0 ? numPrompts() : Double.NaN,
                dataset.inputLen().isPresent() ? dataset.inputLen().getAsInt() : Double.NaN,
                dataset.outputLen().isPresent() ? dataset.outputLen().getAsInt() : Double.NaN,
                Map.of());
        List<Flag> shaping = new ArrayList<>(dataset.flags());
        shaping.addAll(List.of(DATASET_NAME, Flag.SEED, Flag.BURSTINESS, Flag.BACKEND));
        for (Flag flag : Flag.values()) {
            // --input-len and --output-len go by the name of the flag that they replace.
            Flag source = shaping.contains(flag) ? values().deciding(flag) : flag;
            boolean apart = APART.contains(flag) && (flag != NUM_PROMPTS || numPrompts() > 0);
            if (!apart
                    && (given(source) || (shaping.contains(flag) && !text(flag).equals("{}")))) {
                workload = workload.with(flag.key(), text(source), given(source) ? Basis.STATED : Basis.ASSUMED);
            }
        }
        return conversations() ? withPacing(workload, dataset) : workload;
    }

    /** Each has one spelling, so that .5 and 0.50 are the same pause. */
    private Workload withPacing(Workload workload, Dataset dataset) {
        boolean ownPauses = dataset instanceof ConversationTrace && !given(Flag.THINK_TIME);
        return workload.stated(Workload.CONVERSATIONS, "true")
                .stated(Flag.TURNS.key(), given(Flag.TURNS) ? "" + turns() : ALL_TURNS)
                .stated(
                        Flag.THINK_TIME.key(),
                        ownPauses
                                ? OWN_PAUSES
                                : BigDecimal.valueOf(thinkS())
                                        .stripTrailingZeros()
                                        .toPlainString());
    }

    /** The same settings with one flag replaced. */
    public PointSettings with(Flag flag, Object value) {
        return new PointSettings(replaced(flags, flag, value.toString()));
    }

    /** The same settings with one flag at its default. */
    public PointSettings without(Flag flag) {
        Map<String, String> rest = new TreeMap<>(flags);
        rest.remove(flag.key());
        return new PointSettings(rest);
    }

    public boolean given(Flag flag) {
        return values().has(flag);
    }

    /** The flag's text, its default, or else empty. */
    public String text(Flag flag) {
        return values().text(flag);
    }

    public String dataset() {
        return text(DATASET_NAME);
    }

    public Optional<String> datasetPath() {
        return Optional.ofNullable(flags.get(DATASET_PATH.key()));
    }

    /** The requests asked for. A file may give fewer, and 0 or less asks for every line of a custom dataset. */
    public int numPrompts() {
        return Integer.parseInt(text(NUM_PROMPTS).strip());
    }

    /** The nominal length of a prompt without its prefix, which only the random dataset has. */
    public OptionalInt inputLen() {
        return Dataset.of(values()).inputLen();
    }

    /** The nominal length of an answer, unless the file decides it. */
    public OptionalInt outputLen() {
        return Dataset.of(values()).outputLen();
    }

    public boolean conversations() {
        return values().conversations();
    }

    /** The turns of a conversation, as far as the flags say; otherwise 1. */
    public int turns() {
        return given(Flag.TURNS) ? Pacing.of(values()).orElseThrow().turns() : 1;
    }

    /** The pause between turns, as far as the flags say; otherwise 0. */
    public double thinkS() {
        return Pacing.of(values()).map(pacing -> pacing.thinkS().orElse(0)).orElse(0.0);
    }

    public long seed() {
        return values().whole(Flag.SEED, 0, Limits.SEED);
    }

    public int numWarmups() {
        return values().integer(Flag.NUM_WARMUPS, 0, Limits.PROMPTS);
    }

    public Load load() {
        return Load.of(values());
    }

    public RequestFormat format() {
        return new RequestFormat(values());
    }

    /** The limits of --goodput in milliseconds, by the id of a time. Speech that stalls is never good, unless they allow it. */
    public Map<String, Double> goodputMs() {
        return goodputOf(values());
    }

    public List<Double> percentiles() {
        return percentilesOf(values());
    }

    FlagValues values() {
        return new FlagValues(flags);
    }

    /** What a list can vary, so that two points with the same effect can be told from two that differ. */
    private List<Object> effect() {
        return List.of(load(), Dataset.of(values()), Pacing.of(values()));
    }

    private static List<Map<String, String>> combine(List<Map<String, String>> points, Flag flag, String list) {
        String[] items = list.split(",", -1);
        if ((long) points.size() * items.length > Limits.POINTS) {
            throw Failure.input("the lists make more than the limit of %d points", Limits.POINTS);
        }
        if (Arrays.stream(items).skip(1).anyMatch(item -> item.matches("0\\d\\d"))) {
            throw Failure.input("%s %s: a comma separates points, so write numbers without one", flag, Fmt.line(list));
        }
        return points.stream()
                .flatMap(point -> Arrays.stream(items).map(item -> replaced(point, flag, item.strip())))
                .toList();
    }

    private static Map<String, String> replaced(Map<String, String> flags, Flag flag, String value) {
        Map<String, String> changed = new TreeMap<>(flags);
        changed.put(flag.key(), value);
        return changed;
    }

    private static Map<String, Double> goodputOf(FlagValues values) {
        Map<String, Double> limits = new LinkedHashMap<>();
        if (values.has(GOODPUT)) {
            for (String pair : values.text(GOODPUT).strip().split("[\\s,]+", -1)) {
                String[] parts = pair.split(":", 2);
                // vLLM-Omni calls the first audio audio_ttft here.
                String key = values.speech() ? parts[0].replaceFirst("^(audio_)?ttft$", "audio_ttfp") : parts[0];
                double ms = parts.length == 2 ? FlagValues.parse(parts[1]) : Double.NaN;
                if (!(ms >= 0)
                        || !key.matches(values.speech() ? "audio_ttfp|first_sound|stall|e2el" : "ttft|tpot|e2el")) {
                    throw values.wrong(
                            GOODPUT,
                            "limits in milliseconds on "
                                    + (values.speech()
                                            ? "audio_ttfp, first_sound, stall or e2el, such as audio_ttfp:500"
                                            : "ttft, tpot or e2el, such as ttft:1000"));
                }
                limits.put(key, ms);
            }
        }
        if (values.speech()) {
            limits.putIfAbsent("stall", Playback.STALLED_MS);
        }
        return limits;
    }

    private static List<Double> percentilesOf(FlagValues values) {
        List<Double> percentiles = Pattern.compile(",")
                .splitAsStream(values.text(Flag.METRIC_PERCENTILES))
                .map(FlagValues::parse)
                .toList();
        if (!percentiles.stream().allMatch(p -> p >= 0 && p <= 100)) {
            throw values.wrong(Flag.METRIC_PERCENTILES, "numbers from 0 to 100, such as 50,99");
        }
        return percentiles;
    }
}
