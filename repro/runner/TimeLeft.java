package repro.runner;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import repro.analysis.Stats;
import repro.base.Clock;
import repro.base.Fmt;

/** What can be said of the time that a run still needs. It goes by schedules and by what was measured, never by a guess. */
final class TimeLeft {
    private final Map<String, Double> takenS = new HashMap<>();
    private Unit.Length current = Unit.Length.open(0);
    private List<Unit> later = List.of();
    private double startS;
    private double endS = Double.NaN;

    void begin(Unit unit, List<Unit> after) {
        current = unit.length();
        later = after;
        startS = Clock.now();
        endS = startS + expectedS(current);
    }

    /** When the current unit is expected to end; NaN if that is not known. */
    double endS() {
        return endS;
    }

    void endsAt(double timeS) {
        endS = Stats.known(timeS, endS);
    }

    /** Takes the rest of the current unit to go as this share of it did. */
    void reached(double share) {
        endS = startS + (Clock.now() - startS) / share;
    }

    void end() {
        if (!current.isOpen()) {
            takenS.put(current.like(), Clock.now() - startS);
        }
    }

    /** The end of a progress line; empty while nothing is known. */
    String words() {
        double ownS = endS - Clock.now();
        double restS = current.isOpen()
                ? Double.NaN
                : later.stream()
                        .map(Unit::length)
                        .mapToDouble(its -> its.like().equals(current.like()) ? endS - startS : expectedS(its))
                        .sum();
        return ownS >= 1 || (ownS > 0 && restS >= 1)
                ? "; about "
                        + (Double.isNaN(restS)
                                ? Fmt.duration(ownS) + " left in this part"
                                : Fmt.duration(ownS + restS) + " left")
                : "";
    }

    private double expectedS(Unit.Length length) {
        return takenS.getOrDefault(length.like(), length.scheduledS());
    }
}
