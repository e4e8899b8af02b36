package repro.suite.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Caveat;
import repro.check.PromptChecks;
import repro.check.QueueChecks;
import repro.check.Severity;
import repro.check.Warning;
import repro.report.Finding;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Workload;

/** What only a bench run has to say: its knees and costs, and what happened during its search. */
final class BenchFindings {
    private final BenchRecord record;
    private final List<Finding> findings = new ArrayList<>();
    private final List<Caveat> caveats = new ArrayList<>();

    private BenchFindings(BenchRecord record) {
        this.record = record;
    }

    static List<Finding> notes(BenchRecord record) {
        BenchFindings found = new BenchFindings(record);
        record.sweeps().forEach(found::knee);
        found.findings.addAll(ServerFindings.causes(record.saturation()));
        found.costs();
        return found.findings;
    }

    static List<Caveat> caveats(BenchRecord record) {
        BenchFindings found = new BenchFindings(record);
        record.capacity().ifPresent(found::search);
        found.tokens();
        found.caveats.addAll(ServerFindings.caveats(record));
        if (record.medium() == Medium.SPEECH) {
            found.caveats.addAll(new Listeners(record).caveats());
        }
        return found.caveats;
    }

    /** A search's result holds only the probes that it reports, but those that failed decide the capacity too. */
    private void search(Capacity capacity) {
        lateBound(capacity);
        drift(capacity);
        Result probes = record.resultOf(record.runs().stream()
                .map(run -> BenchRun.point(List.of(run), record.setup()))
                .toList());
        Stream.of(QueueChecks.uncheckedLimits(probes), PromptChecks.cache(probes))
                .flatMap(Optional::stream)
                .forEach(caveats::add);
    }

    private void tokens() {
        double uncounted = Stats.sum(Stats.of(record.points(), point -> Stats.sum(point.values(BenchRun.UNCOUNTED))));
        if (uncounted > 0) {
            caveats.add(Warning.TOKENS_UNCOUNTED.of(
                    "%d answers came with no count. One that ran to a forced length is taken to have that length. In the others each chunk"
                            + " counts as one token, so the throughput may be too low and the time per token too high. Have the server report usage.",
                    (long) uncounted));
        }
        BenchRun first = record.runs().getFirst();
        if (first.figures().value(Run.STAND_IN_TOKENIZER) == 1) {
            double ratio = first.figures().tokens(Request.Tokens::input)
                    / first.figures().tokens(Request.Tokens::sent);
            boolean telling = ratio > 0
                    && ratio != 1
                    && PromptChecks.cut(Workload.UNKNOWN, first.figures()).isEmpty();
            caveats.add(Warning.APPROXIMATE_LENGTHS.of(
                    "The model's tokenizer was not found, so the prompts were made with that of %s.%s Name the right one with --tokenizer.",
                    first.node().get("tokenizer").text(),
                    telling ? Fmt.of(" The server counted %.2f times as many tokens.", ratio) : ""));
        }
    }

    static String kneeTitle(Sweep sweep) {
        String which = sweep.which();
        return sweep.knee().isEmpty()
                ? "The sweep" + which + " ends before the knee"
                : "The knee" + which + ": " + sweep.kneeLoad();
    }

    static String priceTitle(Medium medium) {
        return medium == Medium.TEXT ? "The price of a token" : "The price of audio";
    }

    private void knee(Sweep sweep) {
        sweep.best()
                .ifPresent(best -> findings.add(
                        sweep.knee().isEmpty()
                                ? Finding.of(
                                        "no-knee",
                                        Severity.NOTE,
                                        kneeTitle(sweep),
                                        "Up to its heaviest load, %s, throughput grew faster than latency. Add heavier points to find where that stops.",
                                        record.name(best))
                                : Finding.of(
                                        "knee",
                                        Severity.NOTE,
                                        kneeTitle(sweep),
                                        "There the server gives the most throughput for its latency: %s, with %s for a median request. Past it, %s",
                                        record.medium().speed(best),
                                        Units.ms(best.value(Metric.E2EL)),
                                        sweep.beyond())));
    }

    /** The cheapest point of a sweep, or the rate that a search found. */
    private void costs() {

        cheapest(record.medium().price)
                .ifPresent(point -> findings.add(Finding.of(
                        priceTitle(record.medium()),
                        "At %s an hour, %s with %s%s.%s",
                        Units.usd(record.usdPerHour()),
                        record.medium().costs(point.value(record.medium().price)),
                        record.name(point),
                        record.points().size() > 1 ? ", the cheapest point" : "",
                        record.medium() == Medium.TEXT ? " Reading the prompts is included in that." : "")));
        cheapest(Costs.JOULES)
                .ifPresent(point -> findings.add(Finding.of(
                        "The energy of a token",
                        "The GPUs used %s for each output token with %s%s. The rest of the machine is not counted.",
                        Units.with(point.value(Costs.JOULES), "J"),
                        record.name(point),
                        record.points().size() > 1 ? ", the thriftiest point" : "")));
    }

    private Optional<Point> cheapest(String cost) {
        return record.sound().stream()
                .filter(point -> point.value(cost) > 0)
                .min(Comparator.comparingDouble(point -> point.value(cost)));
    }

    /** A probe that the client could not send in time says little about the server. */
    private void lateBound(Capacity capacity) {
        Capacity.Found found = capacity.typical();
        found.search()
                .bound()
                .ifPresent(probe -> found.run(probe).figures().conditions().stream()
                        .filter(condition -> !condition.met())
                        .forEach(condition -> caveats.add(Warning.CLIENT_BOUND.of(
                                "In the probe that failed at %s a second, %s. The server may take more; give the client a core of its own.",
                                Fmt.number(probe.rate()), condition.fault()))));
    }

    /** A search takes it for granted that a higher rate never does better. A probe that stopped early shows nothing here. */
    private void drift(Capacity capacity) {
        Capacity.Found found = capacity.typical();
        if (found.drift().isPresent()) {
            caveats.add(
                    Warning.SPEED_CHANGED.of(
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
                        .ifPresent(higher -> caveats.add(Warning.SPEED_CHANGED.of(
                                "A median request took %s at %s a second, but only %s at %s a second. Other work may share the machine, so the result may be too low. Repeat it when the machine is quiet.",
                                Units.ms(1e3 * bound.latencyS()),
                                Fmt.number(bound.rate()),
                                Units.ms(1e3 * higher.latencyS()),
                                Fmt.number(higher.rate())))));
    }
}
