package bench;

import java.util.List;

/**
 * One load on the server.
 *
 * @param pattern as repro spells it
 * @param requests how many a peer sends, since the peers count requests and not seconds; 0 if they sit this one out
 */
record Scenario(String name, String pattern, double seconds, int requests, int ttftUs, int gapUs) {
    static final Scenario SINGLE = new Scenario("single", "concurrent_1", 4, 48, 20_000, 500);
    static final Scenario BURST = new Scenario("burst", "burst_20", 0.5, 20, 20_000, 2000);
    static final Scenario STREAMS = new Scenario("streams", "concurrent_256", 3, 512, 20_000, 15_000);
    static final Scenario POISSON = new Scenario("poisson", "poisson_200", 8, 0, 20_000, 2000);
    static final Scenario PACKED = new Scenario("packed", "concurrent_32", 3, 800, 0, -1);
    static final Scenario SHORT = new Scenario("short", "concurrent_32", 3, 0, 0, 0);
    static final Scenario LONG = new Scenario("long", "concurrent_32", 30, 0, 0, 0);
    static final Scenario WIDE = new Scenario("wide", "concurrent_4096", 1, 0, 20_000, 50_000);

    static final List<Scenario> EVERY_ROUND = List.of(SINGLE, BURST, STREAMS, POISSON, PACKED);
    /** For repro alone. */
    static final List<Scenario> ONCE = List.of(SHORT, LONG, WIDE);

    String atOnce() {
        return pattern.substring(pattern.indexOf('_') + 1);
    }
}
