package repro.result;

import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.analysis.Stats;

/**
 * Something that two results can be compared on.
 *
 * @param name what scripts know it by
 * @param label what a report calls it
 * @param deciding whether it is a headline, which takes part in the verdict
 * @param knownNoise what is known of its noise from outside these observations
 * @param noisyAs the key of the metric whose prior noise applies to it; empty if none does
 * @param rounding how far its values may be from the true ones, as a share of them
 */
public record Quantity(
        String name,
        String label,
        String unit,
        Faster faster,
        boolean deciding,
        List<Observation> observations,
        Optional<Noise> knownNoise,
        String noisyAs,
        double rounding) {
    /** The common vocabulary; docs/metrics.md defines it. */
    public static final String TTFT = "time to first token";

    public static final String TPOT = "time per output token";
    public static final String LATENCY = "end-to-end latency";
    public static final String THROUGHPUT = "output throughput";
    public static final String FIRST_AUDIO = "wait for first audio";
    public static final String STEP = "time a step";
    public static final String TOKENS_A_STEP = "tokens a step";

    private static final Map<String, String> LABELS =
            Map.of(STEP, "length of a step", TOKENS_A_STEP, "number of tokens in a step");

    /** Which way is faster. */
    public enum Faster {
        HIGHER,
        LOWER
    }

    /**
     * One measured value.
     *
     * @param run the independent run that it belongs to
     * @param key what pairs it with the other side: a prompt, a seed, or nothing
     * @param expected what its key alone would make it; runs with unlike keys are divided by this to show their noise
     */
    public record Observation(String run, String key, double value, double expected) {
        public Observation(String run, String key, double value) {
            this(run, key, value, 1);
        }
    }

    /** Ratios need positive values, so the others count as not measured. */
    public Quantity {
        observations = observations.stream()
                .filter(o -> o.value() > 0 && Double.isFinite(o.value()))
                .toList();
    }

    /** A quantity that is shown and does not decide. */
    public static Quantity of(String name, String unit, Faster faster, List<Observation> observations) {
        return new Quantity(
                name, LABELS.getOrDefault(name, name), unit, faster, false, observations, Optional.empty(), "", 0);
    }

    /** A quantity with one value, from one run. */
    public static Quantity of(String name, String unit, Faster faster, double value) {
        return of(name, unit, faster, List.of(new Observation("", "", value)));
    }

    public Quantity labelled(String words) {
        return new Quantity(name, words, unit, faster, deciding, observations, knownNoise, noisyAs, rounding);
    }

    public Quantity deciding(boolean decides) {
        return new Quantity(name, label, unit, faster, decides, observations, knownNoise, noisyAs, rounding);
    }

    public Quantity withKnownNoise(Optional<Noise> noise) {
        return new Quantity(name, label, unit, faster, deciding, observations, noise, noisyAs, rounding);
    }

    public Quantity noisyAs(Metric metric) {
        return new Quantity(
                name, label, unit, faster, deciding, observations, knownNoise, metric.key("median"), rounding);
    }

    /** Joins the quantities of several records, each of which holds runs of its own. */
    public static List<Quantity> pool(List<List<Quantity>> records) {
        Map<String, Quantity> pooled = new LinkedHashMap<>();
        for (int i = 0; i < records.size(); i++) {
            String prefix = i + "/";
            for (Quantity quantity : records.get(i)) {
                Quantity earlier = pooled.get(quantity.name());
                Stream<Observation> added = quantity.observations().stream()
                        .map(o -> new Observation(prefix + o.run(), o.key(), o.value(), o.expected()));
                Stream<Observation> kept = earlier == null ? Stream.empty() : earlier.observations().stream();
                pooled.put(
                        quantity.name(),
                        quantity.with(Stream.concat(kept, added).toList()));
            }
        }
        return List.copyOf(pooled.values());
    }

    public Quantity with(List<Observation> others) {
        return new Quantity(name, label, unit, faster, deciding, others, knownNoise, noisyAs, rounding);
    }

    /** The average over its runs, and within a run over its prompts. */
    public double value() {
        return Stats.ofRepeats(Stats.of(runs(), run -> Stats.ofRepeats(Stats.of(run, Observation::value))));
    }

    public Collection<List<Observation>> runs() {
        return observations.stream()
                .collect(groupingBy(Observation::run, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** The mean logarithm for each key. */
    public Map<String, Double> logsByKey() {
        return observations.stream()
                .collect(groupingBy(
                        Observation::key, TreeMap::new, Collectors.averagingDouble(o -> Math.log(o.value()))));
    }

    /** The logarithm of each run's level, after what its keys explain is taken out. */
    public double[] levels() {
        return Stats.of(runs(), run -> Stats.mean(Stats.of(run, o -> Math.log(o.value() / o.expected()))));
    }

    /** The spread between its runs. Requests within a run never count as repeats, so a lone run has none. */
    public Optional<Noise> spread() {
        double[] levels = Arrays.stream(levels()).map(Math::exp).toArray();
        return levels.length < 2
                ? Optional.empty()
                : Optional.of(Noise.of(levels, "the spread of " + levels.length + " runs"));
    }

    /** The larger of its spread and its known noise. */
    public Optional<Noise> noise() {
        return Stream.concat(spread().stream(), knownNoise.stream()).max(Comparator.comparingDouble(Noise::sd));
    }
}
