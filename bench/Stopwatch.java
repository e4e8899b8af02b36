//JAVA 25
//SOURCES ../repro/package-info.java Answer.java Contender.java Floor.java Scenario.java TimingServer.java Trial.java
//DEPS io.netty:netty-transport-native-epoll:4.2.21.Final:linux-x86_64
//RUNTIME_OPTIONS --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
//RUNTIME_OPTIONS --add-exports=java.base/sun.nio.ch=ALL-UNNAMED
//RUNTIME_OPTIONS -XX:+UseSerialGC -XX:TieredStopAtLevel=1

package bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Fmt;
import repro.base.Programs;
import repro.base.Progress;
import repro.client.Client;
import repro.client.HttpCall;
import repro.client.wire.Endpoint;

/**
 * Measures what repro adds to a timing, beside bare sockets and those of vLLM's clients that are on the PATH. Linux only.
 * From the project's root: {@code ./jbang bench/Stopwatch.java [ROUNDS [NAME...]]}, where a name picks a client or the
 * scenarios that start with it.
 */
public final class Stopwatch {
    private static final List<Scenario> SCENARIOS = Stream.of(
                    Scenario.TIMING, List.of(Scenario.PACKED, Scenario.START), Scenario.ONCE)
            .flatMap(List::stream)
            .toList();

    /** The measures that are printed, for the scenarios whose names match. */
    private static final List<List<String>> SHOWN = List.of(
            List.of("(tls-)?(single|twenty|streams).*", "first_median_ms", "first_p99_ms"),
            List.of("(tls-)?streams.*", "p99_gap_ms", "each_gap_p99_ms", "server_cpu"),
            List.of("packed", "tokens_per_s", "server_cpu", "untimed_chunks"),
            List.of("memory|tenfold", "sending_mb", "peak_mb"),
            List.of("start|prepare", "first_request_s"),
            List.of("(?!start).*", "pauses", "longest_pause_ms"));

    private final Map<String, List<Double>> results = new TreeMap<>();
    private final List<Contender> contenders;
    private final List<Scenario> scenarios;
    private final boolean allOfPython;

    private Stopwatch(List<String> names) {
        contenders = chosen(
                Stream.of(Contender.values())
                        .filter(contender -> !contender.peer() || contender.onPath())
                        .toList(),
                contender -> names.contains(name(contender)));
        allOfPython = names.contains(name(Contender.PYTHON));
        scenarios = chosen(SCENARIOS, scenario -> names.stream().anyMatch(scenario.name()::startsWith));
    }

    public static void main(String[] args) throws IOException {
        List<String> names = Stream.of(args).skip(1).toList();
        List<String> known = Stream.concat(
                        Stream.of(Contender.values())
                                .filter(contender -> !contender.peer() || contender.onPath())
                                .map(Stopwatch::name),
                        SCENARIOS.stream().map(Scenario::name))
                .toList();
        if ((args.length > 0 && !args[0].matches("[1-9]\\d?"))
                || !names.stream()
                        .allMatch(name ->
                                known.stream().anyMatch(other -> other.equals(name) || other.startsWith(name + "-")))) {
            System.err.println("Give the number of rounds, and then any of " + String.join(", ", known) + ".");
            System.exit(2);
        }
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        if (!Contender.REPRO.onPath()) {
            Programs.run(600, "./jbang", "repro@catalog", "--version").orFail("building repro");
        }
        List<String> command = new ArrayList<>(java("bench.TimingServer"));
        Path scratch = Files.createTempDirectory("repro-bench");
        command.addAll(List.of("" + port, scratch.toString()));
        Stopwatch stopwatch = new Stopwatch(names);
        try (Child _ = Child.start(new ProcessBuilder(command).inheritIO());
                Client control = new Client(Endpoint.loopback(port))) {
            Clock.await(30, () -> control.call(HttpCall.get("/health"), 1).status() == 200);
            stopwatch.measure(new Trial(control, port, scratch), args.length > 0 ? Integer.parseInt(args[0]) : 5);
        }
        Disk.delete(scratch);
        stopwatch.print();
    }

    /** The floor and the server get the optimising compiler, and a young generation too large to fill in a trial. */
    static List<String> java(String mainClass) {
        return Programs.java(
                System.getProperty("java.class.path"), mainClass, List.of("-XX:+UseSerialGC", "-Xms640m", "-Xmn512m"));
    }

    /** Those that were named, or all if none was. */
    private static <T> List<T> chosen(List<T> all, Predicate<T> named) {
        return all.stream().anyMatch(named) ? all.stream().filter(named).toList() : all;
    }

    private static String name(Contender contender) {
        return contender.name().toLowerCase(Locale.ROOT);
    }

    private void measure(Trial trial, int rounds) throws IOException {
        // The server must be warm too.
        trial.run(Contender.FLOOR, Scenario.PACKED);
        for (Scenario scenario : Scenario.TIMING) {
            if (scenario.name().endsWith("streams-8192")) {
                trial.run(scenario.secure() ? Contender.REPRO : Contender.FLOOR, scenario);
            }
        }
        for (int round = 0; round < rounds; round++) {
            List<Contender> order = new ArrayList<>(contenders);
            Collections.rotate(order, round);
            for (Scenario scenario : scenarios) {
                for (Contender contender : order) {
                    if (takesPart(contender, scenario, round == rounds - 1)) {
                        record(trial, contender, scenario);
                    }
                }
            }
        }
    }

    private boolean takesPart(Contender contender, Scenario scenario, boolean lastRound) {
        if (contender == Contender.PYTHON && !allOfPython) {
            return lastRound && Scenario.OF_PYTHON.contains(scenario);
        }
        // The floor has no TLS and makes no prompts, and its memory and its start are a Java program's of no interest.
        boolean timing = (Scenario.TIMING.contains(scenario) && !scenario.secure()) || scenario.equals(Scenario.PACKED);
        return (timing || contender != Contender.FLOOR) && (lastRound || !Scenario.ONCE.contains(scenario));
    }

    private void record(Trial trial, Contender contender, Scenario scenario) throws IOException {
        Map<String, Double> measures = trial.run(contender, scenario);
        measures.forEach((name, value) -> results.computeIfAbsent(
                        scenario.name() + " " + name + " " + contender, _ -> new ArrayList<>())
                .add(value));
        Progress.say(
                "%s, %s: %s",
                scenario.name(),
                name(contender),
                shown(scenario)
                        .filter(measures::containsKey)
                        .map(name -> name + " " + Fmt.number(measures.get(name)))
                        .collect(joining(", ")));
    }

    private static Stream<String> shown(Scenario scenario) {
        return SHOWN.stream()
                .filter(row -> scenario.name().matches(row.getFirst()))
                .flatMap(row -> row.stream().skip(1));
    }

    private void print() {
        System.out.println("Medians, with the least and the most of the rounds.\n");
        System.out.println("| | " + contenders.stream().map(Stopwatch::name).collect(joining(" | "))
                + " | repro over floor | repro over rust |");
        System.out.println("|---".repeat(contenders.size() + 3) + "|");
        scenarios.stream()
                .flatMap(scenario -> shown(scenario).map(name -> scenario.name() + " " + name))
                .forEach(measure -> System.out.println(Fmt.of(
                        "| %s | %s | %s | %s |",
                        measure,
                        contenders.stream()
                                .map(contender -> cell(measure, contender))
                                .collect(joining(" | ")),
                        Fmt.number(median(measure, Contender.REPRO) / median(measure, Contender.FLOOR)),
                        Fmt.number(median(measure, Contender.REPRO) / median(measure, Contender.RUST)))));
    }

    private double[] values(String measure, Contender contender) {
        return Stats.of(results.getOrDefault(measure + " " + contender, List.of()), Double::doubleValue);
    }

    private double median(String measure, Contender contender) {
        return Stats.median(values(measure, contender));
    }

    private String cell(String measure, Contender contender) {
        double[] values = values(measure, contender);
        return values.length == 0
                ? ""
                : Fmt.of(
                        "%s (%s to %s)",
                        Fmt.number(Stats.median(values)), Fmt.number(Stats.min(values)), Fmt.number(Stats.max(values)));
    }
}
