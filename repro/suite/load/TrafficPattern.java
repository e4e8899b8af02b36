package repro.suite.load;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import repro.base.Failure;
import repro.base.Fmt;

/**
 * An arrival pattern.
 *
 * @param key its name in a record, as it was typed
 * @param size requests a second, or how many at once
 */
record TrafficPattern(String key, Shape shape, double size) {
    static final List<String> PUBLISHED = List.of("saturating", "poisson_1.0", "poisson_0.2", "poisson_0.05", "burst");
    static final int MOST_AT_ONCE = 8192;
    static final int HIGHEST_RATE = 10_000;
    private static final int PUBLISHED_BURST = 20;

    enum Shape {
        /** A closed loop. */
        CONCURRENT,
        POISSON,
        /** All at the start, then idle. */
        BURST
    }

    static Optional<TrafficPattern> parse(String key) {
        String spelt =
                key.equals("saturating") ? "concurrent_1" : key.equals("burst") ? "burst_" + PUBLISHED_BURST : key;
        if (!spelt.matches("poisson_\\d*\\.?\\d+|(burst|concurrent)_\\d+")) {
            return Optional.empty();
        }
        int cut = spelt.indexOf('_');
        TrafficPattern load = new TrafficPattern(
                key,
                Shape.valueOf(spelt.substring(0, cut).toUpperCase(Locale.ROOT)),
                Double.parseDouble(spelt.substring(cut + 1)));
        return Optional.of(load)
                .filter(_ -> load.size > 0 && load.size <= (load.shape == Shape.POISSON ? HIGHEST_RATE : MOST_AT_ONCE));
    }

    static TrafficPattern of(String key) {
        return parse(key)
                .orElseThrow(() -> Failure.input(
                        "unknown pattern '%s'; use saturating, burst, poisson_RATE (up to %d), burst_N or concurrent_N (up to %d)",
                        Fmt.line(key), HIGHEST_RATE, MOST_AT_ONCE));
    }

    /** The record's own key where this is one of its patterns, however it was spelt. */
    String canonical() {
        return PUBLISHED.stream()
                .map(TrafficPattern::of)
                .filter(load -> load.shape == shape && load.size == size)
                .map(TrafficPattern::key)
                .findFirst()
                .orElse(key);
    }

    /** For people. A quick run sends at another rate than its pattern's, so the rate is given. */
    String name(double rate) {
        return switch (shape) {
            case CONCURRENT -> (size == 1 ? "1 at a time" : atOnce() + " at once") + ", back to back";
            case POISSON -> Fmt.number(rate) + (rate == 1 ? " request" : " requests") + " a second, at random";
            case BURST -> atOnce() + " at once, then idle";
        };
    }

    /** The same as part of a sentence. */
    String phrase(double rate) {
        return switch (shape) {
            case CONCURRENT -> size == 1 ? "one request at a time" : atOnce() + " requests at a time";
            case POISSON -> Fmt.number(rate) + " random " + (rate == 1 ? "request" : "requests") + " a second";
            case BURST -> "a single burst of " + Fmt.count(atOnce(), "request");
        };
    }

    double defaultWindowS() {
        return switch (canonical()) {
            case "poisson_1.0", "poisson_0.2" -> 300;
            case "poisson_0.05" -> 600;
            case "burst" -> 360;
            default -> shape == Shape.BURST ? 10 : 120;
        };
    }

    int atOnce() {
        return shape == Shape.POISSON ? 1 : (int) size;
    }
}
