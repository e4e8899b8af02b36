package repro.runner;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import repro.analysis.Stats;
import repro.base.Fmt;

/** What can be said of the time that a run still needs. It goes by schedules and by what was measured, never by a guess. */
final class TimeLeft {
    private static final double BEHIND = 1.5;

    private final DoubleSupplier clock;
    private final Map<String, Double> takenS = new HashMap<>();
    private Unit.Length current = Unit.Length.open(0);
    private List<Unit> later = List.of();
    private double startS;
    private double endS = Double.NaN;
    private boolean measured;
    private boolean fellBehind;

    TimeLeft(DoubleSupplier clock) {
        this.clock = clock;
    }

    void begin(Unit unit, List<Unit> after) {
        current = unit.length();
        later = after;
        startS = clock.getAsDouble();
        endS = startS + expectedS(current);
        measured = takenS.containsKey(current.like());
    }

    /** When the current unit is expected to end; NaN if that is not known. */
    double endS() {
        return endS;
    }

    void endsAt(double timeS) {
        endS = Stats.known(timeS, endS);
        measured |= !Double.isNaN(timeS);
    }

    /** Takes the rest of the current unit to go as this share of it did. */
    void reached(double share) {
        endsAt(startS + (clock.getAsDouble() - startS) / share);
    }

    void end() {
        if (!current.isOpen()) {
            takenS.put(current.like(), clock.getAsDouble() - startS);
        }
        fellBehind |= clock.getAsDouble() - startS > BEHIND * current.scheduledS();
    }

    /** The end of a progress line; empty while nothing is known. */
    String words() {
        double ownS = endS - clock.getAsDouble();
        List<Unit.Length> rest = later.stream().map(Unit::length).toList();
        double restS = current.isOpen()
                ? Double.NaN
                : rest.stream()
                        .mapToDouble(its -> its.like().equals(current.like()) ? endS - startS : expectedS(its))
                        .sum();
        boolean onTrust = !measured
                || rest.stream().anyMatch(its -> !its.like().equals(current.like()) && !takenS.containsKey(its.like()));
        if (Double.isNaN(restS) || (onTrust && endS - startS > BEHIND * current.scheduledS())) {
            return ownS >= 1 ? "; about " + Fmt.duration(ownS) + " left in this part" : "";
        }
        return ownS > 0 && ownS + restS >= 1
                ? "; about " + Fmt.duration(ownS + restS) + " left" + (onTrust ? " if it keeps up" : "")
                : "";
    }

    /** A server that has missed one schedule cannot be trusted to keep the next. */
    private double expectedS(Unit.Length length) {
        return takenS.getOrDefault(length.like(), fellBehind ? Double.NaN : length.scheduledS());
    }
}
