package repro.check;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.result.Goodput;
import repro.result.LiveNotes;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;

/** Where requests waited: in a queue that grew, behind the cap, or for a client that was late. */
public final class QueueChecks {
    private QueueChecks() {}

    /** It takes most of a point's repeats, since one alone may have met a burst of arrivals. */
    static Optional<Caveat> growing(Result result) {
        String overloaded = names(
                        result,
                        point -> 2
                                        * point.runs().stream()
                                                .filter(run -> grew(result, point, run))
                                                .count()
                                > point.runs().size())
                .collect(joining("; "));
        return overloaded.isEmpty()
                ? Optional.empty()
                : Warning.GROWING_QUEUE.found(
                        "With %s, requests came faster than they were finished, so a longer run may show longer waits. repro bench --find-rate finds a rate that the server sustains.",
                        overloaded);
    }

    /** Only a fixed rate can be too high, and only if it counts requests. */
    private static boolean grew(Result result, Point point, Run run) {
        Workload workload = point.workload();
        double rate = workload.requestRate();
        ToDoubleFunction<Request> arrival =
                request -> Stats.known(request.send().plannedS(), request.send().sentS());
        if (!Double.isFinite(rate)
                || run.requests().size() < QueueGrowth.FEWEST_REQUESTS
                || !workload.coversWholeRun()
                || run.requests().stream()
                        .anyMatch(request -> !Double.isFinite(arrival.applyAsDouble(request) + request.endS()))) {
            return false;
        }
        List<Request> requests = run.requests().stream()
                .sorted(Comparator.comparingDouble(arrival))
                .toList();
        // Each source has a clock of its own. The run began about one gap before its first arrival.
        double startS = Stats.min(Stats.of(requests, arrival)) - 1 / rate;
        return QueueGrowth.of(
                        rate,
                        Stats.of(requests, request -> arrival.applyAsDouble(request) - startS),
                        Stats.of(requests, request -> request.endS() - startS))
                .growing(provenRate(result, point));
    }

    /** The most requests a second that the same server finished, of the same lengths, at any of the result's points. */
    private static double provenRate(Result result, Point point) {
        return Stats.sum(Stats.max(Stats.of(
                result.points(),
                other -> other.setup().equals(point.setup())
                                && other.workload()
                                        .lengths()
                                        .equals(point.workload().lengths())
                                && other.workload()
                                        .setting(Workload.DATASET)
                                        .equals(point.workload().setting(Workload.DATASET))
                        ? other.value(Metric.REQUEST_THROUGHPUT)
                        : Double.NaN)));
    }

    /** Told of the point with the longest waits. */
    static Optional<Caveat> waiting(Result result) {
        return result.points().stream()
                .filter(point -> point.waitMs(90) > 0)
                .max(Comparator.comparingDouble(point -> point.waitMs(90)))
                .map(point -> Warning.WAITED_BEHIND_CAP
                        .of(
                                "With %s, the median request waited %s before it was sent, and one in ten %s or more. That is in no latency here, but a user would feel it.",
                                names(result, other -> other.equals(point))
                                        .findFirst()
                                        .orElseThrow(),
                                Units.ms(point.waitMs(50)),
                                Units.ms(point.waitMs(90)))
                        .as(point.waitMs(50) > point.value(Metric.TTFT) ? Severity.WARNING : Severity.NOTE));
    }

    /** A run of our own has this among its conditions of validity, and so needs no warning. */
    static Optional<Caveat> lateness(Workload workload, Run run) {
        return run.conditions().stream().anyMatch(condition -> condition.name().equals(Lateness.CONDITION))
                ? Optional.empty()
                : Lateness.fault(Stats.of(run.requests(), Request::lateMs)).map(QueueChecks::fellBehind);
    }

    public static Caveat fellBehind(String how) {
        return Warning.CLIENT_FELL_BEHIND.of(
                "Its client sent requests late, so the load was lighter than planned and the waiting is in no latency: %s.",
                how);
    }

    /** Whether each answer could be held to the limits of goodput. */
    public static Optional<Caveat> uncheckedLimits(Result result) {
        long answers = 0;
        long unproven = 0;
        boolean onTokens = false;
        for (Point point : result.points()) {
            Goodput goodput = Goodput.of(point.workload());
            onTokens |=
                    goodput.limitsMs().containsKey("ttft") || goodput.limitsMs().containsKey("tpot");
            for (Run run : point.runs()) {
                answers += run.completed().size();
                unproven += run.requests().stream().filter(goodput::unproven).count();
            }
        }
        boolean buffered = onTokens && result.notes().stream().anyMatch(LiveNotes::buffered);
        if (!buffered && unproven == 0) {
            return Optional.empty();
        }
        return Optional.of(Warning.LIMITS_NOT_CHECKED
                .of(
                        "%s%sHave the server stream each token as it is made, or limit e2el.",
                        buffered
                                ? "A buffered answer has no token times, so its whole latency was held to any limit on the first token. "
                                : "",
                        unproven > 0
                                ? Fmt.count(unproven, "answer")
                                        + " had no time per token, and took too long in all to prove that limit kept. Each counts as a miss, so the goodput and any capacity may be too low. "
                                : "")
                .as(buffered || unproven > 0.01 * answers ? Severity.SERIOUS : Severity.WARNING));
    }

    private static Stream<String> names(Result result, Predicate<Point> which) {
        List<Integer> chosen = IntStream.range(0, result.points().size())
                .filter(i -> which.test(result.points().get(i)))
                .boxed()
                .toList();
        return chosen.isEmpty() ? Stream.empty() : chosen.stream().map(result.pointNames()::get);
    }
}
