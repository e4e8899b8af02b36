package repro.suite.load;

import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import repro.analysis.Stats;
import repro.result.Request;

/** The runs of one pattern, taken together. */
record Pooled(String pattern, List<LoadRun> runs, double usdPerHour) {
    static List<Pooled> of(List<LoadRun> runs, double usdPerHour) {
        return runs.stream()
                .collect(groupingBy(LoadRun::pattern, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(entry -> new Pooled(entry.getKey(), entry.getValue(), usdPerHour))
                // The heaviest first, whatever the order in the file.
                .sorted(Comparator.comparing((Pooled pooled) ->
                                Load.parse(pooled.pattern()).map(Load::shape).orElse(Load.Shape.BURST))
                        .thenComparing(pooled -> -pooled.inFlight()))
                .toList();
    }

    String canonical() {
        return Load.parse(pattern).map(Load::canonical).orElse(pattern);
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
