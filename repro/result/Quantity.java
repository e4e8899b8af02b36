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
 * @param deciding whether it is a headline, which takes part in the verdict
 * @param knownNoise what is known of its noise from outside these observations
 */
public record Quantity(
        String name,
        String unit,
        Faster faster,
        boolean deciding,
        List<Observation> observations,
        Optional<Noise> knownNoise) {
    /** The common vocabulary; docs/metrics.md defines it. */
    public static final String TTFT = "time to first token";

    public static final String TPOT = "time per output token";
    public static final String LATENCY = "end-to-end latency";
    public static final String THROUGHPUT = "output throughput";
    public static final String STEP = "time a step";
    public static final String TOKENS_A_STEP = "tokens a step";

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

    /** The standard deviation of a run's logarithm, which is its relative noise. */
    public record Noise(double sd, double degreesOfFreedom, String source) {
        public static Noise of(double[] runs, String source) {
            // Rounded figures can agree exactly, but no timing is free of noise.
            return new Noise(
                    Math.max(
                            0.001,
                            Stats.stdev(Arrays.stream(runs).map(Math::log).toArray())),
                    runs.length - 1,
                    source);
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
        return new Quantity(name, unit, faster, false, observations, Optional.empty());
    }

    /** A quantity with one value, from one run. */
    public static Quantity of(String name, String unit, Faster faster, double value) {
        return of(name, unit, faster, List.of(new Observation("", "", value)));
    }

    public Quantity asHeadline(Optional<Noise> noise) {
        return new Quantity(name, unit, faster, true, observations, noise);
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
        return new Quantity(name, unit, faster, deciding, others, knownNoise);
    }

    /** Each run's median alone, to set beside a result whose keys mean something else. */
    public Quantity unpaired() {
        return with(runs().stream()
                .map(run -> new Observation(run.getFirst().run(), "", Stats.median(Stats.of(run, Observation::value))))
                .toList());
    }

    /** The median of each run, averaged over the runs. */
    public double value() {
        return Stats.mean(Stats.of(runs(), run -> Stats.median(Stats.of(run, Observation::value))));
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

    /** The larger of the spread between these runs and the known noise. Requests within a run never count as repeats. */
    public Optional<Noise> noise() {
        double[] levels =
                Stats.of(runs(), run -> Math.exp(Stats.mean(Stats.of(run, o -> Math.log(o.value() / o.expected())))));
        Stream<Noise> own = levels.length < 2
                ? Stream.empty()
                : Stream.of(Noise.of(levels, "the spread of " + levels.length + " runs"));
        return Stream.concat(own, knownNoise.stream()).max(Comparator.comparingDouble(Noise::sd));
    }
}
