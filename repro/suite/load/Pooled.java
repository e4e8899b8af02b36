package repro.suite.load;

import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.result.Request;

/** The runs of one pattern, taken together. */
record Pooled(String pattern, List<LoadRun> runs, double usdPerHour) {
    /** Below this share of time in flight, the median power sample is an idle one. */
    private static final double MOSTLY_IDLE = 0.1;
    /** A smaller excess is within what a few samples more or less would make. */
    private static final double LEAST_EXCESS = 0.02;

    static List<Pooled> of(List<LoadRun> runs, double usdPerHour) {
        return runs.stream()
                .collect(groupingBy(LoadRun::pattern, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(entry -> new Pooled(entry.getKey(), entry.getValue(), usdPerHour))
                // The heaviest first, whatever the order in the file.
                .sorted(Comparator.comparing((Pooled pooled) -> TrafficPattern.parse(pooled.pattern())
                                .map(TrafficPattern::shape)
                                .orElse(TrafficPattern.Shape.BURST))
                        .thenComparing(pooled -> -TrafficPattern.parse(pooled.pattern())
                                .map(TrafficPattern::size)
                                .orElse(0.0))
                        .thenComparing(Pooled::pattern))
                .toList();
    }

    static boolean sampled(List<Pooled> patterns) {
        return patterns.stream().allMatch(pooled -> pooled.busy().length > 0);
    }

    /** The random patterns under which "busy" exceeds the time with a request in flight. */
    static List<Pooled> overstated(List<Pooled> patterns) {
        return patterns.stream()
                .filter(pooled -> pooled.runs().getFirst().poisson() && pooled.excess() > LEAST_EXCESS)
                .toList();
    }

    static String excessRange(List<Pooled> patterns) {
        return Units.range(Stats.of(patterns, Pooled::excess), Fmt::percent);
    }

    /** The GPU's power with nothing to do; NaN unless some pattern leaves it mostly idle. */
    static double idleW(List<Pooled> patterns) {
        return Stats.median(Stats.of(
                patterns.stream()
                        .filter(pooled -> pooled.inFlight() < MOSTLY_IDLE)
                        .flatMap(pooled -> pooled.runs().stream())
                        .toList(),
                run -> run.node().get("median_power_w").numberOrNaN()));
    }

    /** Such as "1 request a second, at random". */
    String name() {
        return TrafficPattern.parse(pattern).map(load -> load.name(rate(load))).orElse(pattern);
    }

    /** Such as "1 random request a second", to follow the word "with". */
    String phrase() {
        return TrafficPattern.parse(pattern)
                .map(load -> load.phrase(rate(load)))
                .orElse(pattern);
    }

    private double rate(TrafficPattern load) {
        double sentAt = Stats.mean(Stats.of(runs, run -> run.live().get("rate").numberOrNaN()));
        return Double.isNaN(sentAt) ? load.size() : sentAt;
    }

    /** How many requests are in flight on average, while any is. */
    double atOnce() {
        return total(LoadRun::totalRequestS) / total(LoadRun::inFlightS);
    }

    String canonical() {
        return TrafficPattern.parse(pattern).map(TrafficPattern::canonical).orElse(pattern);
    }

    double[] each(ToDoubleFunction<Request> value) {
        return runs.stream()
                .flatMapToDouble(run -> Arrays.stream(Stats.of(run.requests(), value)))
                .toArray();
    }

    int requests() {
        return runs.stream().mapToInt(run -> run.requests().size()).sum();
    }

    double[] busy() {
        return Stats.of(runs, LoadRun::busy);
    }

    double inFlight() {
        return total(LoadRun::inFlightS) / total(LoadRun::wallS);
    }

    /** How much "busy" exceeds the time with a request in flight. */
    double excess() {
        return Stats.mean(busy()) / inFlight() - 1;
    }

    double tokensPerS() {
        return total(LoadRun::tokens) / total(LoadRun::wallS);
    }

    double joulesPerToken() {
        return perToken(total(LoadRun::energyJ));
    }

    double usdPerMillion() {
        return perToken(1e6 * usdPerHour * total(LoadRun::wallS) / 3600);
    }

    double mean(String field) {
        return Stats.mean(Stats.of(runs, run -> run.node().get(field).numberOrNaN()));
    }

    /** NaN if any run lacks the value. */
    double total(ToDoubleFunction<LoadRun> value) {
        return runs.stream().mapToDouble(value).sum();
    }

    private double perToken(double amount) {
        return total(LoadRun::tokens) > 0 ? amount / total(LoadRun::tokens) : Double.NaN;
    }
}
