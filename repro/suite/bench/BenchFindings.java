package repro.suite.bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.report.Finding;
import repro.report.Finding.Severity;
import repro.result.Metric;
import repro.result.Request;
import repro.result.Run;
import repro.study.Warning;

/** What a reader should know about a bench run. */
final class BenchFindings {
    private final BenchRecord record;
    private final List<Finding> findings = new ArrayList<>();

    private BenchFindings(BenchRecord record) {
        this.record = record;
    }

    static List<Finding> of(BenchRecord record) {
        BenchFindings found = new BenchFindings(record);
        if (record.capacity().isEmpty()) {
            Sweep.of(record.points()).forEach(found::knee);
            found.growingQueues();
        }
        record.capacity().ifPresent(found::lateBound);
        record.capacity().ifPresent(found::drift);
        found.costs();
        found.failures();
        found.answers();
        found.findings.addAll(CacheFindings.of(record));
        found.uncheckedLimits();
        found.findings.addAll(PromptFindings.of(found.reportedRuns()));
        found.waiting();
        found.tails();
        if (record.repeatCount() > 1 && !record.freshEngines()) {
            found.findings.add(Warning.ONE_SERVER.with());
        }
        return List.copyOf(found.findings);
    }

    private void knee(Sweep sweep) {
        sweep.best().ifPresent(best -> {
            String which = sweep.name().isEmpty() ? "" : " with " + sweep.name();
            BenchPoint last = sweep.points().getLast();
            if (sweep.knee().isEmpty()) {
                findings.add(Finding.of(
                        "no-knee",
                        Severity.NOTE,
                        "The sweep" + which + " ends before the knee",
                        "Up to its heaviest load, %s, throughput grew faster than latency. Add heavier points to find where that stops.",
                        last.load()));
                return;
            }
            findings.add(Finding.of(
                    "knee",
                    Severity.NOTE,
                    "The knee" + which + ": " + best.load()
                            + (best.equals(sweep.points().getFirst())
                                            && best.workload().maxConcurrency() > 1
                                    ? ", or lower"
                                    : ""),
                    "There the server gives the most throughput for its latency: %s, with %s for a median request. Going on to %s gives %s times the throughput at %s times the latency.",
                    Units.tokensPerS(best.value(Metric.OUTPUT_THROUGHPUT)),
                    Units.ms(best.value(Metric.E2EL)),
                    last.load(),
                    Fmt.of("%.2f", last.value(Metric.OUTPUT_THROUGHPUT) / best.value(Metric.OUTPUT_THROUGHPUT)),
                    Fmt.of("%.2f", last.value(Metric.E2EL) / best.value(Metric.E2EL))));
        });
    }

    private void growingQueues() {
        List<BenchPoint> overloaded = record.points().stream()
                .filter(point ->
                        2 * point.runs().stream().filter(BenchRun::queueGrew).count()
                                > point.runs().size())
                .toList();
        if (!overloaded.isEmpty()) {
            findings.add(Finding.of(
                    "growing-queue",
                    Severity.WARNING,
                    "The queue kept growing",
                    "With %s, requests came faster than they were finished, so a longer run would show longer waits. --find-rate finds a rate that the server sustains.",
                    overloaded.stream().map(record::name).collect(joining("; "))));
        }
    }

    /** A probe that the client could not send in time says little about the server. */
    private void lateBound(Capacity capacity) {
        Capacity.Found found = capacity.typical();
        found.search()
                .bound()
                .ifPresent(probe -> found.run(probe).figures().conditions().stream()
                        .filter(condition -> !condition.met())
                        .forEach(condition -> findings.add(Finding.of(
                                "client-bound",
                                Severity.WARNING,
                                "The client may have set the limit",
                                "In the probe that failed at %s a second, %s. The server may take more; give the client a core of its own.",
                                Fmt.number(probe.rate()),
                                condition.fault()))));
    }

    /** A search takes it for granted that a higher rate never does better. A probe that stopped early shows nothing here. */
    private void drift(Capacity capacity) {
        Capacity.Found found = capacity.typical();
        if (found.drift().isPresent()) {
            findings.add(
                    Finding.of(
                            "speed-changed",
                            Severity.WARNING,
                            "The server's speed changed during the search",
                            "Other work may share the machine, or its GPUs may be throttled. Search again when its speed is steady."));
            return;
        }
        found.search()
                .bound()
                .ifPresent(bound -> found.search().probes().stream()
                        .filter(probe -> probe.rate() > bound.rate()
                                && probe.sent()
                                        == found.run(probe)
                                                .node()
                                                .get("offered")
                                                .integer()
                                && probe.latencyS() > 0
                                && Drift.FACTOR * probe.latencyS() < bound.latencyS())
                        .findFirst()
                        .ifPresent(higher -> findings.add(Finding.of(
                                "speed-changed",
                                Severity.WARNING,
                                "The server's speed changed during the search",
                                "A median request took %s at %s a second, but only %s at %s a second. Other work may share the machine, so the result may be too low. Repeat it when the machine is quiet.",
                                Units.ms(1e3 * bound.latencyS()),
                                Fmt.number(bound.rate()),
                                Units.ms(1e3 * higher.latencyS()),
                                Fmt.number(higher.rate())))));
    }

    /** The cheapest point of a sweep, or the rate that a search found. */
    private void costs() {
        Costs costs = record.costs();
        cheapest(costs::usdPerMillionTokens)
                .ifPresent(point -> findings.add(Finding.of(
                        "The price of a token",
                        "At %s an hour, a million output tokens cost %s with %s%s. Reading the prompts is included in that.",
                        Units.usd(costs.usdPerHour()),
                        Units.usd(point.median(costs::usdPerMillionTokens)),
                        record.name(point),
                        record.points().size() > 1 ? ", the cheapest point" : "")));
        cheapest(costs::joulesPerToken)
                .ifPresent(point -> findings.add(Finding.of(
                        "The energy of a token",
                        "The GPUs used %s for each output token with %s%s. The rest of the machine is not counted.",
                        Units.with(point.median(costs::joulesPerToken), "J"),
                        record.name(point),
                        record.points().size() > 1 ? ", the thriftiest point" : "")));
    }

    private Optional<BenchPoint> cheapest(ToDoubleFunction<BenchRun> cost) {
        return record.points().stream()
                .filter(point -> point.median(cost) > 0)
                .min(Comparator.comparingDouble(point -> point.median(cost)));
    }

    private void failures() {
        List<Request> all = reportedRuns().stream()
                .flatMap(run -> run.figures().requests().stream())
                .toList();
        List<Request> failed = all.stream().filter(request -> !request.ok()).toList();
        if (!failed.isEmpty()) {
            String causes =
                    failed.stream().collect(groupingBy(Request::status, TreeMap::new, counting())).entrySet().stream()
                            .map(cause -> cause.getValue() + " " + cause.getKey())
                            .collect(joining(", "));
            findings.add(Warning.FAILED_REQUESTS.with(
                    failed.size(),
                    all.size(),
                    Fmt.of(
                            "By cause: %s. The first error was: %s",
                            causes, Fmt.line(failed.getFirst().error()))));
        }
    }

    private void answers() {
        double cutShort = total(run -> run.figures().value(Run.CUT_SHORT));
        if (cutShort > 0) {
            findings.add(Warning.SHORT_ANSWERS.with(Fmt.of(
                    "%.0f of %.0f answers ended before the length that was asked for, which flatters the latency and the goodput",
                    cutShort, total(run -> run.figures().value(Run.COMPLETED)))));
        }
        double uncounted = total(run -> run.total(request -> request.counted() ? 0 : 1));
        if (uncounted > 0) {
            findings.add(Warning.TOKENS_UNCOUNTED.with((long) uncounted));
        }
        double tokens = total(run -> run.figures().value(Run.OUTPUT_TOKENS));
        double timed = total(run -> run.total(BenchRequest::timedTokens));
        if (timed < 0.9 * tokens) {
            findings.add(Warning.CHUNK_TIMING.with((long) timed, (long) tokens));
        }
    }

    private void uncheckedLimits() {
        Map<String, Double> limits = record.runs().getFirst().point().goodputMs();
        Goodput goodput = new Goodput(limits);
        // In a search, the probes that failed decide the capacity too.
        List<BenchRequest> answers =
                record.runs().stream().flatMap(run -> run.completed().stream()).toList();
        long unproven = answers.stream()
                .map(BenchRequest::request)
                .filter(goodput::unproven)
                .count();
        boolean buffered =
                record.notes().orElseThrow().buffered() && (limits.containsKey("ttft") || limits.containsKey("tpot"));
        if (buffered || unproven > 0) {
            findings.add(Finding.of(
                    "limits-not-checked",
                    buffered || unproven > 0.01 * answers.size() ? Severity.SERIOUS : Severity.WARNING,
                    "The limits on token times could not be checked",
                    "%s%sHave the server stream each token as it is made, or limit e2el.",
                    buffered
                            ? "A buffered answer has no token times, so its whole latency was held to any limit on the first token. "
                            : "",
                    unproven > 0
                            ? Fmt.count(unproven, "answer")
                                    + " had no time per token, and took too long in all to prove that limit kept. Each counts as a miss, so the goodput and any capacity may be too low. "
                            : ""));
        }
    }

    private void waiting() {
        record.points().stream()
                .filter(point -> point.waitMs(90) > 0)
                .max(Comparator.comparingDouble(point -> point.waitMs(90)))
                .ifPresent(point -> findings.add(Finding.of(
                        "waited-behind-cap",
                        point.waitMs(50) > point.value(Metric.TTFT) ? Severity.WARNING : Severity.NOTE,
                        "Requests waited behind the cap",
                        "With %s, the median request waited %s before it was sent, and one in ten %s or more. That is in no latency here, but a user would feel it.",
                        record.name(point),
                        Units.ms(point.waitMs(50)),
                        Units.ms(point.waitMs(90)))));
    }

    private void tails() {
        record.points().stream()
                .filter(point -> point.value(Run.COMPLETED) > 0)
                .min(Comparator.comparingDouble(point -> point.value(Run.COMPLETED)))
                .ifPresent(point -> {
                    double count = point.value(Run.COMPLETED);
                    List<String> thin =
                            BenchTables.unsupported(point.runs().getFirst().statistics(), count);
                    if (!thin.isEmpty()) {
                        findings.add(Finding.of(
                                "few-requests",
                                Severity.NOTE,
                                "Too few requests for " + String.join(", ", thin),
                                "With %s in a run, such a percentile is little more than the slowest of them. %s needs at least %.0f; raise --num-prompts.",
                                Fmt.count(Math.round(count), "request"),
                                thin.getLast(),
                                BenchTables.samplesNeeded(thin.getLast())));
                    }
                });
    }

    private List<BenchRun> reportedRuns() {
        return record.points().stream().flatMap(point -> point.runs().stream()).toList();
    }

    private double total(ToDoubleFunction<BenchRun> figure) {
        return Stats.sum(Stats.of(reportedRuns(), figure));
    }
}
