package repro.suite.load;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Severity;
import repro.report.Finding;
import repro.result.Request;

/** What a careful reader finds in a load record. */
final class LoadFindings {
    /** Prices that differ by less than this factor are not worth a finding. */
    private static final double NOTABLE_COST_RATIO = 1.2;
    /** Below this many busy samples, one more or less moves the fraction by over 5%. */
    private static final int FEW_SAMPLES = 20;

    private LoadFindings() {}

    static List<Finding> of(List<Pooled> patterns, List<LoadRun> runs, double intervalS) {
        return Stream.of(
                        cost(patterns),
                        excess(patterns, intervalS),
                        idle(patterns),
                        memory(patterns),
                        schedules(runs),
                        coarse(patterns, intervalS),
                        saturating(patterns),
                        scaled(patterns),
                        cache(runs),
                        lateness(runs))
                .flatMap(Optional::stream)
                .toList();
    }

    static String watts(double power) {
        return Double.isNaN(power) ? "n/a" : Fmt.of("%.0f W", power);
    }

    private static Optional<Finding> excess(List<Pooled> patterns, double intervalS) {
        List<Pooled> poisson = Pooled.overstated(patterns);
        double gainedS = Stats.sum(Stats.of(poisson, p -> p.total(run -> run.busy() * run.wallS() - run.inFlightS())))
                / Stats.sum(
                        Stats.of(poisson, p -> p.total(run -> run.stretches().size())));
        return Optional.of(Finding.of(
                        "busy-overstates",
                        Severity.NOTE,
                        "\"Busy\" is more than the time at work",
                        "Under random arrivals it exceeds the time with a request in flight by %s. Each stretch of work gains about %.2f s. %s",
                        Pooled.excessRange(poisson),
                        gainedS,
                        gainedS < 2 * intervalS
                                ? Fmt.of(
                                        "That fits how it is measured: the GPU is read every %s, and a reading counts as busy if any part of its period was.",
                                        Units.seconds(intervalS))
                                : Fmt.of(
                                        "That is more than reading the GPU every %s explains. Its driver may average over longer, or another program may have used it.",
                                        Units.seconds(intervalS))))
                .filter(_ -> !poisson.isEmpty());
    }

    private static Optional<Finding> idle(List<Pooled> patterns) {
        double idleW = Pooled.idleW(patterns);
        return patterns.stream()
                .filter(p -> Double.isFinite(idleW + p.mean("mean_power_w")))
                .max(Comparator.comparingDouble(p -> p.mean("mean_power_w")))
                .map(hungriest -> Finding.of(
                        "Idle is not free",
                        "With the model loaded and nothing to do, the GPU draws %s. With %s it draws %s.",
                        watts(idleW),
                        hungriest.phrase(),
                        watts(hungriest.mean("mean_power_w"))));
    }

    private static Optional<Finding> memory(List<Pooled> patterns) {
        double[] usedGib = Stats.of(patterns, p -> p.mean("mean_mem_used_gib"));
        double[] inFlight = Stats.of(patterns, Pooled::inFlight);
        return Optional.of(Finding.of(
                        "The memory in use does not follow the traffic",
                        "The GPU holds %s under every pattern, so that figure says nothing of how hard it works.",
                        Units.range(usedGib, gib -> Units.with(gib, "GiB"))))
                .filter(_ -> usedGib.length > 1
                        && Stats.max(usedGib) < 1.01 * Stats.min(usedGib)
                        && Stats.max(inFlight) > 2 * Stats.min(inFlight));
    }

    /** The cheapest pattern against the dearest. */
    static Optional<Finding> cost(List<Pooled> patterns) {
        List<Pooled> byCost = patterns.stream()
                .filter(p -> p.usdPerMillion() > 0)
                .sorted(Comparator.comparingDouble(Pooled::usdPerMillion))
                .toList();
        if (byCost.size() < 2
                || byCost.getLast().usdPerMillion()
                        < NOTABLE_COST_RATIO * byCost.getFirst().usdPerMillion()) {
            return Optional.empty();
        }
        Pooled cheap = byCost.getFirst();
        Pooled dear = byCost.getLast();
        double ratio = dear.usdPerMillion() / cheap.usdPerMillion();
        // A cause is named only if it was measured to account for at least half of the ratio, on a logarithmic scale.
        String cause = cheap.inFlight() / dear.inFlight() >= Math.sqrt(ratio)
                ? ", since the machine is paid for while it waits"
                : cheap.atOnce() / dear.atOnce() >= Math.sqrt(ratio)
                        ? ", since the engine then serves fewer requests together"
                        : "";
        return Optional.of(Finding.of(
                "Traffic sets the price of a token",
                "At %s an hour, a million tokens cost %s with %s and %s with %s: %s as much%s.",
                Units.usd(cheap.usdPerHour()),
                Units.usd(cheap.usdPerMillion()),
                cheap.phrase(),
                Units.usd(dear.usdPerMillion()),
                dear.phrase(),
                Units.times(ratio),
                cause));
    }

    private static Optional<Finding> schedules(List<LoadRun> runs) {
        double[] errorsS = Stats.of(runs, run -> run.live().present() ? Double.NaN : run.scheduleErrorS());
        return Optional.of(Finding.of(
                        "A rerun can send the same random traffic",
                        "Python's random generator, given each run's seed, yields the schedule of %s. The record's requests left within %.0f ms of"
                                + " those times, which is the error of the publisher's timer.",
                        errorsS.length == 1 ? "the one random run" : "all " + errorsS.length + " random runs",
                        1e3 * Stats.max(errorsS)))
                .filter(_ -> Stats.max(errorsS) <= LoadClaims.TIMER_SLACK_S);
    }

    private static Optional<Finding> coarse(List<Pooled> patterns, double intervalS) {
        String few = patterns.stream()
                .filter(p -> Stats.max(busySamples(p, intervalS)) < FEW_SAMPLES)
                .map(p -> Units.range(busySamples(p, intervalS), count -> Fmt.of("%.0f samples", count)) + " with "
                        + p.phrase())
                .collect(joining(", and on "));
        return Optional.of(Finding.of(
                        "Too few samples for a verdict",
                        "A run's busy share rests on %s. One sample more or less would move it by over 5%%.",
                        few))
                .filter(_ -> !few.isEmpty());
    }

    private static double[] busySamples(Pooled pooled, double intervalS) {
        return Stats.of(pooled.runs(), run -> run.busy() * run.wallS() / intervalS);
    }

    private static Optional<Finding> saturating(List<Pooled> patterns) {
        return patterns.stream()
                .filter(p -> p.pattern().equals("saturating") && p.tokensPerS() > 0)
                .findFirst()
                .map(p -> {
                    double[] rates = Stats.of(p.runs(), run -> run.tokens() / run.wallS());
                    return Finding.of(
                            "The pattern called \"saturating\" is one request at a time",
                            "Its %s are not the most that the server can deliver. A live run with --pattern concurrent_64, say, comes closer to that.%s",
                            Units.tokensPerS(p.tokensPerS()),
                            rates.length < 2
                                    ? ""
                                    : " Its runs differ by " + Fmt.percent(Stats.max(rates) / Stats.min(rates) - 1)
                                            + " among themselves.");
                });
    }

    private static Optional<Finding> scaled(List<Pooled> patterns) {
        String rates = patterns.stream()
                .filter(p -> p.runs().getFirst().poisson())
                .map(p -> Fmt.number(p.runs().getFirst().live().get("rate").numberOrNaN()) + " a second stands for "
                        + Fmt.number(TrafficPattern.of(p.pattern()).size()))
                .collect(joining(", "));
        return patterns.stream()
                .map(p -> p.runs().getFirst())
                .filter(run -> run.live().get("service_s").present())
                .findFirst()
                .map(run -> Finding.of(
                        "Scaled to this machine",
                        "Answers were cut to %d tokens, which take %s.%s",
                        run.live().get("max_tokens").integer(),
                        Units.ms(1e3 * run.live().get("service_s").number()),
                        rates.isEmpty()
                                ? ""
                                : " The random patterns ran at other rates than their own: " + rates + "."));
    }

    private static Optional<Finding> cache(List<LoadRun> runs) {
        double cached = Stats.sum(
                Stats.of(runs, run -> run.live().get("cached_requests").numberOrNaN()));
        return Optional.of(Finding.of(
                        "The prompt came from the cache",
                        "%.0f requests hit the engine's prefix cache. The suite repeats one prompt with the engine's default flags, as the publisher is assumed to have done.",
                        cached))
                .filter(_ -> cached > 0);
    }

    private static Optional<Finding> lateness(List<LoadRun> runs) {
        double[] lateMs = runs.stream()
                .filter(LoadRun::poisson)
                .flatMapToDouble(run -> Arrays.stream(Stats.of(run.requests(), Request::lateMs)))
                .toArray();
        return Optional.of(Finding.of(
                        "How well the schedule was kept",
                        "The random requests left %s late at the median, and %s at worst.",
                        Units.ms(Stats.median(lateMs)),
                        Units.ms(Stats.max(lateMs))))
                .filter(_ -> lateMs.length > 0);
    }
}
