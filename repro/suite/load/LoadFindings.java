package repro.suite.load;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.report.Finding;
import repro.result.Request;
import repro.study.Warning;

/** What a careful reader finds in a load record. */
final class LoadFindings {
    /** Below this share of time in flight, the median power sample is an idle one. */
    private static final double MOSTLY_IDLE = 0.1;
    /** Below this many busy samples, one more or less moves the fraction by over 5%. */
    private static final int FEW_SAMPLES = 20;

    private LoadFindings() {}

    static List<Finding> of(List<Pooled> patterns, List<LoadRun> runs, double intervalS) {
        return Stream.of(
                        failures(runs),
                        excess(patterns, intervalS),
                        idle(patterns),
                        cost(patterns),
                        schedules(runs),
                        coarse(patterns, intervalS),
                        saturating(patterns),
                        scaled(runs),
                        shortAnswers(runs),
                        cache(runs),
                        lateness(runs))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> excess(List<Pooled> patterns, double intervalS) {
        List<Pooled> poisson = patterns.stream()
                .filter(p -> p.runs().getFirst().poisson() && p.excess() > 0)
                .toList();
        if (poisson.isEmpty()) {
            return Optional.empty();
        }
        double[] excess = Stats.of(poisson, Pooled::excess);
        double gainedS = Stats.sum(Stats.of(poisson, p -> p.total(run -> run.busy() * run.wallS() - run.inFlightS())))
                / Stats.sum(
                        Stats.of(poisson, p -> p.total(run -> run.stretches().size())));
        return Optional.of(Finding.of(
                "\"Busy\" is more than the time at work",
                "Under Poisson arrivals it exceeds the time with a request in flight by %.0f to %.0f%%. A sample counts as busy when any part of its period was,"
                        + " so each stretch of work gains about %.2f s; the period is %s s.",
                100 * Stats.min(excess),
                100 * Stats.max(excess),
                gainedS,
                Fmt.number(intervalS)));
    }

    private static Optional<Finding> idle(List<Pooled> patterns) {
        double idleW = Stats.median(Stats.of(
                patterns.stream()
                        .filter(p -> p.inFlight() < MOSTLY_IDLE)
                        .flatMap(p -> p.runs().stream())
                        .toList(),
                run -> run.node().get("median_power_w").numberOrNaN()));
        Pooled busiest = patterns.getFirst();
        return Optional.of(Finding.of(
                        "Idle is not free",
                        "With the model loaded and nothing to do, the GPU draws %.0f W. Under %s it draws %.0f W.",
                        idleW,
                        busiest.pattern(),
                        busiest.mean("mean_power_w")))
                .filter(_ -> Double.isFinite(idleW));
    }

    private static Optional<Finding> cost(List<Pooled> patterns) {
        List<Pooled> byCost = patterns.stream()
                .filter(p -> p.usdPerMillion() > 0)
                .sorted(Comparator.comparingDouble(Pooled::usdPerMillion))
                .toList();
        if (byCost.size() < 2) {
            return Optional.empty();
        }
        Pooled cheap = byCost.getFirst();
        Pooled dear = byCost.getLast();
        return Optional.of(Finding.of(
                "Traffic sets the price of a token",
                "At $%.2f an hour, a million tokens cost $%.2f under %s and $%.2f under %s: %.0f times as much, since the machine is paid for while it waits.",
                cheap.usdPerHour(),
                cheap.usdPerMillion(),
                cheap.pattern(),
                dear.usdPerMillion(),
                dear.pattern(),
                dear.usdPerMillion() / cheap.usdPerMillion()));
    }

    private static Optional<Finding> schedules(List<LoadRun> runs) {
        double[] errorsS = Stats.of(runs, run -> run.live().present() ? Double.NaN : run.scheduleErrorS());
        return Optional.of(Finding.of(
                        "The schedules can be replayed exactly",
                        "CPython's random generator, given each run's seed, yields the arrivals of all %d Poisson runs to within %.0f ms.",
                        errorsS.length,
                        1e3 * Stats.max(errorsS)))
                .filter(_ -> Stats.max(errorsS) <= LoadClaims.TIMER_SLACK_S);
    }

    private static Optional<Finding> coarse(List<Pooled> patterns, double intervalS) {
        return patterns.stream()
                .filter(p -> Stats.max(busySamples(p, intervalS)) < FEW_SAMPLES)
                .findFirst()
                .map(p -> Finding.of(
                        "Too few samples under " + p.pattern(),
                        "Its busy fraction is %.0f to %.0f samples, too coarse for a verdict.",
                        Stats.min(busySamples(p, intervalS)),
                        Stats.max(busySamples(p, intervalS))));
    }

    private static double[] busySamples(Pooled pooled, double intervalS) {
        return Stats.of(pooled.runs(), run -> run.busy() * run.wallS() / intervalS);
    }

    private static Optional<Finding> saturating(List<Pooled> patterns) {
        return patterns.stream()
                .filter(p -> p.canonical().equals("saturating") && p.tokensPerS() > 0)
                .findFirst()
                .map(p -> {
                    double[] rates = Stats.of(p.runs(), run -> run.tokens() / run.wallS());
                    return Finding.of(
                            "\"Saturating\" is one request at a time",
                            "Its %.0f tokens a second are not the peak throughput; concurrent_N measures that.%s",
                            p.tokensPerS(),
                            rates.length < 2
                                    ? ""
                                    : " Its runs differ by " + Fmt.percent(Stats.max(rates) / Stats.min(rates) - 1)
                                            + " among themselves.");
                });
    }

    private static Optional<Finding> failures(List<LoadRun> runs) {
        List<Request> all =
                runs.stream().flatMap(run -> run.requests().stream()).toList();
        List<Request> failed = all.stream().filter(request -> !request.ok()).toList();
        String where = runs.stream()
                .filter(run -> run.requests().stream().anyMatch(r -> !r.ok()))
                .map(LoadRun::pattern)
                .distinct()
                .collect(joining(", "));
        return failed.stream()
                .findFirst()
                .map(first -> Warning.FAILED_REQUESTS.with(
                        failed.size(),
                        all.size(),
                        first.error().contains("time limit")
                                ? "The engine could not keep up under " + where
                                        + ": they were still open at the time limit or when the drain time ran out."
                                : "Under " + where + "; the first with: " + first.error()));
    }

    private static Optional<Finding> scaled(List<LoadRun> runs) {
        List<LoadRun> scaled = runs.stream()
                .filter(run -> run.live().get("service_s").present())
                .toList();
        String rates = scaled.stream()
                .filter(LoadRun::poisson)
                .map(run -> run.pattern() + " ran at "
                        + Fmt.number(run.live().get("rate").number()) + " a second")
                .distinct()
                .collect(joining(", "));
        return scaled.stream()
                .findFirst()
                .map(run -> Finding.of(
                        "Scaled to this machine",
                        "Answers were cut to %d tokens, which take %.2f s%s.",
                        run.live().get("max_tokens").integer(),
                        run.live().get("service_s").number(),
                        rates.isEmpty() ? "" : "; " + rates));
    }

    private static Optional<Finding> shortAnswers(List<LoadRun> runs) {
        long count = runs.stream()
                .mapToLong(run -> run.requests().stream()
                        .filter(r -> r.ok()
                                && r.tokens().output()
                                        < run.live().get("max_tokens").numberOrNaN())
                        .count())
                .sum();
        return count == 0
                ? Optional.empty()
                : Optional.of(Warning.SHORT_ANSWERS.with(Fmt.count(count, "answer") + " stopped early"));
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
                        "Poisson sends were %.2f ms late at the median, and %.2f ms at worst.",
                        Stats.median(lateMs),
                        Stats.max(lateMs)))
                .filter(_ -> lateMs.length > 0);
    }
}
