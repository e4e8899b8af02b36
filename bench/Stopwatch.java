//JAVA 25
//SOURCES ../repro/package-info.java Answer.java Contender.java Floor.java Scenario.java TimingServer.java Trial.java
//DEPS io.netty:netty-transport-native-epoll:4.2.21.Final:linux-x86_64
//RUNTIME_OPTIONS --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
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
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Fmt;
import repro.base.Programs;
import repro.base.Progress;
import repro.client.Client;
import repro.client.Endpoint;
import repro.client.HttpCall;

/**
 * Measures what repro adds to a timing, beside bare sockets and the other clients that are on the PATH. Linux only.
 * From the project's root: {@code ./jbang bench/Stopwatch.java [ROUNDS [SCENARIO...]]}.
 */
public final class Stopwatch {
    private final Map<String, List<Double>> results = new TreeMap<>();
    private final List<Contender> contenders = Stream.of(Contender.values())
            .filter(contender ->
                    !contender.peer() || Programs.find(contender.program).isPresent())
            .toList();

    private Stopwatch() {}

    public static void main(String[] args) throws IOException {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 5;
        List<String> only = Stream.of(args).skip(1).toList();
        List<String> names = Stream.concat(Scenario.EVERY_ROUND.stream(), Scenario.ONCE.stream())
                .map(Scenario::name)
                .toList();
        if (!names.containsAll(only)) {
            System.err.println("The scenarios are " + String.join(", ", names) + ".");
            System.exit(2);
        }
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Programs.run(600, "./jbang", "repro@catalog", "--version").orFail("building repro");
        List<String> command = new ArrayList<>(java("bench.TimingServer"));
        command.add("" + port);
        Path scratch = Files.createTempDirectory("repro-bench");
        Stopwatch stopwatch = new Stopwatch();
        try (Child _ = Child.start(new ProcessBuilder(command).inheritIO());
                Client control = new Client(Endpoint.loopback(port))) {
            Clock.await(30, () -> control.call(HttpCall.get("/health"), 1).status() == 200);
            stopwatch.measure(
                    new Trial(control, port, scratch),
                    rounds,
                    scenario -> only.isEmpty() || only.contains(scenario.name()));
        }
        Disk.delete(scratch);
        stopwatch.print();
    }

    static List<String> java(String mainClass) {
        return Programs.java(System.getProperty("java.class.path"), mainClass, List.of("-XX:+UseSerialGC"));
    }

    private void measure(Trial trial, int rounds, Predicate<Scenario> chosen) throws IOException {
        // The server must be warm too.
        trial.run(Contender.FLOOR, Scenario.PACKED);
        trial.run(Contender.FLOOR, Scenario.STREAMS);
        for (int round = 0; round < rounds; round++) {
            List<Contender> order = new ArrayList<>(contenders);
            // These two are quick to start, and close enough that noise matters, so they go twice.
            order.addAll(List.of(Contender.REPRO, Contender.FLOOR));
            Collections.rotate(order, round);
            for (Scenario scenario :
                    Scenario.EVERY_ROUND.stream().filter(chosen).toList()) {
                for (Contender contender : order) {
                    if (!contender.peer() || scenario.requests() > 0) {
                        record(trial, contender, scenario);
                    }
                }
            }
        }
        for (Scenario scenario : Scenario.ONCE.stream().filter(chosen).toList()) {
            record(trial, Contender.REPRO, scenario);
        }
    }

    private void record(Trial trial, Contender contender, Scenario scenario) throws IOException {
        Map<String, Double> measures = trial.run(contender, scenario);
        measures.forEach((name, value) -> results.computeIfAbsent(
                        scenario.name() + " " + name + " " + contender, _ -> new ArrayList<>())
                .add(value));
        Progress.say(
                "%s, %s: %.2f ms added, %s ms late, %.0f tokens/s",
                scenario.name(),
                contender,
                measures.get("added_ms"),
                Fmt.number(measures.getOrDefault("late_ms", Double.NaN)),
                measures.get("tokens_per_s"));
    }

    private void print() {
        System.out.println("Medians, with the least and the most of the rounds.\n");
        System.out.println("| | " + contenders.stream().map(Contender::name).collect(joining(" | "))
                + " | over floor | over best peer |");
        System.out.println("|---".repeat(contenders.size() + 3) + "|");
        for (String measure : List.of(
                "single added_ms",
                "burst added_ms",
                "streams added_ms",
                "poisson added_ms",
                "poisson late_ms",
                "poisson late_first_half_ms",
                "poisson late_second_half_ms",
                "packed tokens_per_s",
                "packed server_cpu",
                "streams peak_mb",
                "single first_request_s")) {
            if (!measured(measure)) {
                continue;
            }
            double[] peers =
                    Stats.of(contenders, contender -> contender.peer() ? median(measure, contender) : Double.NaN);
            double ours = median(measure, Contender.REPRO);
            System.out.println("| " + measure + " | "
                    + contenders.stream()
                            .map(contender -> cell(measure, contender))
                            .collect(joining(" | ")) + " | " + Fmt.number(ours / median(measure, Contender.FLOOR))
                    + " | " + Fmt.number(ours / (measure.endsWith("per_s") ? Stats.max(peers) : Stats.min(peers)))
                    + " |");
        }
        ToDoubleFunction<String> ours = measure -> median(measure, Contender.REPRO);
        if (measured("short requests") && measured("long requests")) {
            System.out.println(Fmt.of(
                    "%n%.1f times the requests took %.1f times as long, report included. While it sent them, memory went from %.0f to %.0f MB.",
                    ours.applyAsDouble("long requests") / ours.applyAsDouble("short requests"),
                    ours.applyAsDouble("long wall_s") / ours.applyAsDouble("short wall_s"),
                    ours.applyAsDouble("long early_mb"),
                    ours.applyAsDouble("long late_mb")));
        }
        if (measured("wide sent")) {
            System.out.println(Fmt.of(
                    "%.0f streams at once: %.0f of %.0f tokens were timed.",
                    ours.applyAsDouble("wide sent"),
                    ours.applyAsDouble("wide timed_tokens"),
                    Answer.TOKENS * ours.applyAsDouble("wide sent")));
        }
    }

    private boolean measured(String measure) {
        return values(measure, Contender.REPRO).length > 0;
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
