package repro.result;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Decides whether two runs are repeats of each other: the same workload on the same set-up, metadata included. */
public final class Repeats {
    /** Mean lengths differ a little between repeats, because answers are sampled and a seed picks the prompts. */
    private static final double MEAN_LENGTH_RATIO = 1.1;

    private static final Set<String> FREE_SETTINGS = Set.of("seed");

    private Repeats() {}

    static boolean of(Point first, Point second) {
        return sameWorkload(first.workload(), second.workload())
                && values(first.setup().facts()).equals(values(second.setup().facts()));
    }

    public static boolean sameWorkload(Workload a, Workload b) {
        return Double.compare(a.requestRate(), b.requestRate()) == 0
                && Double.compare(a.maxConcurrency(), b.maxConcurrency()) == 0
                && Double.compare(a.count(), b.count()) == 0
                && sameLength(a.inputLen(), b.inputLen())
                && sameLength(a.outputLen(), b.outputLen())
                && settings(a).equals(settings(b));
    }

    /** A whole number is a length that was asked for, and must be equal. A run in which all failed has no length. */
    private static boolean sameLength(double a, double b) {
        if (a == Math.rint(a) && b == Math.rint(b)) {
            return a == b;
        }
        return !(Math.max(a, b) > MEAN_LENGTH_RATIO * Math.min(a, b));
    }

    /** An inferred setting follows from the run's own figures, so it may differ between repeats as they do. */
    private static Map<String, String> settings(Workload workload) {
        Map<String, Fact> settings = new TreeMap<>(workload.settings());
        settings.keySet().removeAll(FREE_SETTINGS);
        settings.values().removeIf(fact -> fact.basis() == Fact.Basis.INFERRED);
        return values(settings);
    }

    private static Map<String, String> values(Map<String, Fact> facts) {
        Map<String, String> values = new TreeMap<>();
        facts.forEach((name, fact) -> values.put(name, fact.value()));
        return values;
    }
}
