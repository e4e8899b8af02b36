package repro.suite.bench.search;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;

/**
 * The search for the highest sustained rate, as far as it has come. Its first probe sends a few requests one at a time.
 * It then doubles or lowers the rate until one is sustained and one is not, and bisects between them. Last, it
 * repeats two probes, to see that the server is still the one that it began with. The next step depends on the probes
 * alone, so a resumed search takes the same path.
 */
public record RateSearch(List<Probe> probes) {
    public static final RateSearch NEW = new RateSearch(List.of());

    /** The search ends when the lowest failed rate is at most this many times the highest sustained one. */
    public static final double PRECISION = 1.1;

    /** Requests a second. Past this, one client is no longer sure to be faster than the server. */
    public static final double HIGHEST_RATE = 4096;

    public static final int MOST_PROBES = 30;
    public static final int RECHECKS = 2;

    /** A probe lasts this many latencies at least. Shorter ones cannot tell a filling server from a growing queue. */
    private static final int LATENCIES = 20;

    private static final int MOST_REQUESTS = 200_000;

    public RateSearch after(Probe probe) {
        return new RateSearch(Stream.concat(probes.stream(), Stream.of(probe)).toList());
    }

    /** The highest rate that was sustained. */
    public Optional<Probe> best() {
        return rated().filter(Probe::sustained).max(Comparator.comparingDouble(Probe::rate));
    }

    /** The most requests a second that the server has finished over a whole probe, sustained or not. */
    public double provenRate() {
        return rated().mapToDouble(Probe::throughput).max().orElse(0);
    }

    /** The lowest rate that was not sustained. */
    public Optional<Probe> bound() {
        return rated().filter(probe -> !probe.sustained()).min(Comparator.comparingDouble(Probe::rate));
    }

    /**
     * The rate to try next; empty when the search is over.
     *
     * @param startRate where the user asked it to start; infinite if they did not
     */
    public OptionalDouble nextRate(double startRate) {
        Probe alone = probes.getFirst();
        if (!alone.sustained() || probes.size() >= MOST_PROBES) {
            return OptionalDouble.empty();
        }
        double low = best().map(Probe::rate).orElse(0.0);
        Probe failed = bound().orElse(null);
        if (failed == null) {
            // A rate that is too high is given up in seconds, while a low one takes long, so the first guess is high.
            double guess = Math.scalb(1.0, Math.getExponent(4 / alone.latencyS()));
            double rate = low > 0 ? 2 * low : Double.isFinite(startRate) ? startRate : guess;
            return low >= HIGHEST_RATE ? OptionalDouble.empty() : rounded(Math.min(rate, HIGHEST_RATE));
        }
        if (low > 0) {
            return failed.rate() <= PRECISION * low ? OptionalDouble.empty() : rounded(Math.sqrt(low * failed.rate()));
        }
        // What an overloaded server got through is close to the most that it can take.
        double lower = failed.outcome() == Probe.Ending.QUEUE_GREW
                ? Math.clamp(0.9 * failed.throughput(), failed.rate() / 8, failed.rate() / 1.2)
                : failed.rate() / 2;
        // At a tenth of the rate that one user makes, requests hardly ever meet, and a lower rate will do no better.
        return failed.rate() * alone.latencyS() < 0.1 ? OptionalDouble.empty() : rounded(lower);
    }

    /**
     * The rate to repeat once the search is over: that of the bracket's older end, and then the requests that went one at
     * a time. Empty when both are done, or if no rate was tried.
     */
    public OptionalDouble nextRecheck() {
        List<Probe> tried = rated().toList();
        return tried.isEmpty()
                ? OptionalDouble.empty()
                : Stream.concat((tried.getLast().sustained() ? bound() : best()).stream(), Stream.of(probes.getFirst()))
                        .filter(probe -> rechecks().noneMatch(again -> again.rate() == probe.rate()))
                        .mapToDouble(Probe::rate)
                        .findFirst();
    }

    /** The probes that repeat an earlier one. They are no part of the bracket. */
    public Stream<Probe> rechecks() {
        return IntStream.range(0, probes.size())
                .filter(i -> firstAt(probes.get(i).rate()) < i)
                .mapToObj(probes::get);
    }

    /** The index of the first probe at this rate; the number of probes if there is none. */
    public int firstAt(double rate) {
        return (int) probes.stream().takeWhile(probe -> probe.rate() != rate).count();
    }

    /** How many requests a probe at this rate needs, if it must have {@code fewest} and last {@code shortestS}. */
    public int requests(double rate, int fewest, double shortestS) {
        // A recheck gets as many as the probe that it repeats, and so the same arrivals.
        if (firstAt(rate) < probes.size()) {
            return new RateSearch(probes.subList(0, firstAt(rate))).requests(rate, fewest, shortestS);
        }
        // Under load a request takes longer than alone, but most of a long wait is queueing, which needs no settling.
        double aloneS = probes.getFirst().latencyS();
        double latencyS =
                Math.clamp(Stats.max(aloneS, best().map(Probe::latencyS).orElse(0.0)), aloneS, 3 * aloneS);
        double needed = Math.ceil(rate * Math.max(shortestS, LATENCIES * latencyS));
        return (int) Math.max(fewest, Math.min(needed, MOST_REQUESTS));
    }

    private Stream<Probe> rated() {
        return IntStream.range(1, probes.size())
                .filter(i -> firstAt(probes.get(i).rate()) == i)
                .mapToObj(probes::get);
    }

    private static OptionalDouble rounded(double rate) {
        return OptionalDouble.of(BigDecimal.valueOf(rate)
                .round(new MathContext(rate < 1000 ? 3 : 4))
                .doubleValue());
    }
}
