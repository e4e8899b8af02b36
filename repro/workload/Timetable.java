package repro.workload;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import repro.analysis.Stats;
import repro.base.Failure;

/** What is known of a point's requests before any is made. */
public final class Timetable {
    private Timetable() {}

    /** How many there will be; empty if only making them can show that. */
    public static OptionalInt count(PointSettings point) {
        if (point.dataset().equals("timed_trace")) {
            return traced(point).stream().mapToInt(times -> times.length).findFirst();
        }
        return point.numPrompts() <= 0
                        || point.dataset().equals(ConversationTrace.NAME)
                        || point.given(Flag.NO_OVERSAMPLE)
                ? OptionalInt.empty()
                : OptionalInt.of(point.numPrompts());
    }

    /** When the last is due; 0 if all go at once, or if that is not known. */
    public static double lengthS(PointSettings point) {
        Load load = point.load();
        if (load.selfTimed()) {
            return traced(point).map(Stats::max).orElse(0.0);
        }
        int count = count(point).orElse(0);
        return load.ramp()
                .map(ramp -> IntStream.range(0, count)
                        .mapToDouble(i -> 1 / ramp.rateAt((double) i / Math.max(1, count - 1)))
                        .sum())
                .orElse(count / load.rate());
    }

    /** A fault in the file is told when its prompts are made. A finished run no longer needs the file. */
    private static Optional<double[]> traced(PointSettings point) {
        try {
            return point.dataset().equals("timed_trace")
                    ? Optional.of(TraceDataset.of(new FlagValues(point.flags())).times(point.numPrompts()))
                    : Optional.empty();
        } catch (Failure _) {
            return Optional.empty();
        }
    }
}
