package bench;

import java.util.List;
import java.util.stream.Stream;

/**
 * One load, and the pace at which the server answers it.
 *
 * @param gapUs the time between tokens; negative for the whole answer in one write
 */
record Scenario(String name, int inputTokens, int outputTokens, int atOnce, int requests, int ttftUs, int gapUs) {
    private static final String TLS = "tls-";

    static final List<Scenario> TIMING = Stream.of("", TLS)
            .flatMap(route -> Stream.of(
                            single(1024), single(8192), twenty(1024), twenty(8192), streams(1024), streams(8192))
                    .map(plain -> plain.named(route + plain.name)))
            .toList();

    /** The server never waits, so the client's own work is the limit. */
    static final Scenario PACKED = new Scenario("packed", 16, 512, 32, 2000, 0, -1);

    /** The load of 256 streams again, since watching a process's memory disturbs its timing. */
    static final Scenario MEMORY = new Scenario("memory", 1024, 128, 256, 512, 20_000, 10_000);

    static final Scenario TENFOLD = new Scenario("tenfold", 1024, 128, 256, 5120, 20_000, 10_000);

    /** Only the time to its first request counts. */
    static final Scenario START = new Scenario("start", 16, 4, 1, 1, 1000, 1000);

    static final Scenario PREPARE = new Scenario("prepare", 8192, 4, 32, 1000, 1000, 1000);

    /** These take long and vary little, so they run in the last round only. */
    static final List<Scenario> ONCE = List.of(MEMORY, TENFOLD, PREPARE);

    /** Python's client is slow to start, so unless it is named it runs only these, in the last round. */
    static final List<Scenario> OF_PYTHON = List.of(twenty(1024), PREPARE);

    private static Scenario single(int inputTokens) {
        return new Scenario("single-" + inputTokens, inputTokens, 4, 1, 100, 10_000, 1000);
    }

    private static Scenario twenty(int inputTokens) {
        return new Scenario("twenty-" + inputTokens, inputTokens, 16, 20, 200, 20_000, 2000);
    }

    private static Scenario streams(int inputTokens) {
        return new Scenario("streams-" + inputTokens, inputTokens, 128, 256, 512, 20_000, 10_000);
    }

    private Scenario named(String other) {
        return new Scenario(other, inputTokens, outputTokens, atOnce, requests, ttftUs, gapUs);
    }

    boolean secure() {
        return name.startsWith(TLS);
    }

    boolean watchesMemory() {
        return equals(MEMORY) || equals(TENFOLD);
    }
}
