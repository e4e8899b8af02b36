package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Progress;
import repro.engine.EngineSpec;
import repro.runner.Plan;
import repro.runner.Unit;
import repro.suite.bench.search.Probe;
import repro.suite.bench.search.RateSearch;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.Timetable;

/**
 * Lays a bench run out as units. Each repeat is a round of all points on a fresh engine. With --vary a round has one
 * engine for each value, and every other round goes backwards, so that a machine that drifts favours none.
 */
final class BenchUnits {
    /** The requests of a search's first probe, which go one at a time. */
    private static final int ALONE_REQUESTS = 5;

    /** A search usually takes this many probes. It serves the estimate of its duration only, as do the next four. */
    private static final int USUAL_PROBES = 8;

    private static final double USUAL_PROBE_S = 20;
    private static final double USUAL_TOKEN_S = 0.025;
    private static final double USUAL_SPEECH_S = 1;
    private static final int USUAL_BATCH = 16;

    private final Plan plan;
    private final BenchPlan bench;
    private final Measurer measurer;
    private final Map<PointSettings, Double> schedules = new HashMap<>();

    /** One start of an engine: a repeat, and which value of the varied flag it has. */
    private record Round(int repeat, int value, EngineSpec engine, String name) {}

    BenchUnits(Plan plan, Map<String, String> headers) {
        this.plan = plan;
        bench = BenchPlan.of(plan);
        measurer = new Measurer(bench, headers);
    }

    List<Unit> units() {
        List<EngineSpec> engines = bench.engines(plan.engine());
        List<Unit> units = new ArrayList<>();
        for (int repeat = 1; repeat <= bench.repeats(); repeat++) {
            for (int i = 0; i < engines.size(); i++) {
                int value = repeat % 2 == 1 ? i : engines.size() - 1 - i;
                String name = "repeat " + repeat
                        + (bench.vary() == null ? "" : ", " + bench.vary().label(value));
                Round round = new Round(repeat, value, engines.get(value), name);
                if (bench.search() != null) {
                    units.add(probe(round, bench.search(), RateSearch.NEW, 0));
                } else {
                    for (int point = 0; point < bench.points().size(); point++) {
                        units.add(point(round, point));
                    }
                }
            }
        }
        return units;
    }

    private Unit point(Round round, int index) {
        PointSettings point = bench.points().get(index);
        Measurer.Assignment job = job(round, point, index, bench.points().size());
        return new Unit(
                Fmt.of("point %d, %s", index + 1, round.name()),
                round.name(),
                length(point, index + " " + round.value()),
                atOnce(point),
                runner -> measurer.measure(runner, job));
    }

    /** The next probe of a search, which leads to the one after it. A rate of 0 makes the first. */
    private Unit probe(Round round, BenchPlan.Search options, RateSearch search, double rate) {
        PointSettings base = bench.points().getFirst();
        PointSettings point = rate == 0
                ? base.without(Flag.REQUEST_RATE).with(Flag.MAX_CONCURRENCY, 1).with(Flag.NUM_PROMPTS, ALONE_REQUESTS)
                : base.with(Flag.REQUEST_RATE, Fmt.number(rate))
                        .with(Flag.NUM_PROMPTS, search.requests(rate, options.fewestRequests(), options.shortestS()));
        int index = search.probes().size();
        Measurer.Assignment job = job(round, point, index, RateSearch.MOST_PROBES + RateSearch.RECHECKS);
        double eachS = rate == 0
                ? Math.max(USUAL_PROBE_S, seconds(base.with(Flag.NUM_PROMPTS, options.fewestRequests())))
                : seconds(point);
        return new Unit(
                Fmt.of("probe %d, %s", index + 1, round.name()),
                round.name(),
                Unit.Length.open(Math.max(eachS, options.shortestS()) * Math.max(1, USUAL_PROBES - index)),
                1,
                runner -> {
                    Probe probe = measurer.probe(runner, job, options.attainment(), search.provenRate());
                    Progress.say("%s", probe.words(point.describe().unit()));
                    runner.conclude((ObjectNode) Json.tree(probe));
                },
                conclusion -> {
                    RateSearch further = search.after(conclusion.as(Probe.class));
                    OptionalDouble next = further.nextRate(base.load().rate());
                    return (next.isEmpty() && options.rechecks() ? further.nextRecheck() : next)
                            .stream()
                                    .mapToObj(its -> probe(round, options, further, its))
                                    .findFirst();
                });
    }

    /**
     * The first run on a server gets vLLM's own prompts. Each later one gets another variant of them, which the server's
     * prefix cache has not seen. A server at a URL is the same one in every repeat.
     */
    private Measurer.Assignment job(Round round, PointSettings point, int index, int inRound) {
        int variant = plan.engine().launched() ? index : (round.repeat() - 1) * inRound + index;
        return new Measurer.Assignment(point, round.engine(), round.value(), round.repeat(), variant);
    }

    private static int atOnce(PointSettings point) {
        return !point.describe().scheduled()
                ? Math.min(count(point), point.load().maxConcurrency().orElse(Integer.MAX_VALUE))
                : 1;
    }

    private Unit.Length length(PointSettings point, String like) {
        double scheduledS = schedules.computeIfAbsent(point, Timetable::lengthS);
        return new Unit.Length(
                Math.max(scheduledS, seconds(point)),
                scheduledS >= 1 && !point.describe().conversations() ? scheduledS : Double.NaN,
                like);
    }

    /** A guess, since the speed of the server is what is to be found out. */
    private double seconds(PointSettings point) {
        boolean cpu = plan.engine().builtin();
        int batch =
                Math.min(cpu ? 2 : USUAL_BATCH, point.load().maxConcurrency().orElse(USUAL_BATCH));
        // Reading a token of the prompt takes a small part of the time that writing one does.
        double answerS =
                (point.outputLen().orElse(256) + point.inputLen().orElse(200) / (cpu ? 4.0 : 200.0)) * USUAL_TOKEN_S;
        answerS = point.format().speech()
                ? USUAL_SPEECH_S
                : point.turns() * answerS + (point.turns() - 1) * point.thinkS();
        double rate = point.load()
                .ramp()
                .map(ramp -> Math.sqrt((double) ramp.startRps() * ramp.endRps()))
                .orElse(point.load().rate());
        return Math.max(count(point) / rate + answerS, Math.ceilDiv(count(point), batch) * answerS);
    }

    /** A custom dataset takes 0 for all of its lines, whose number is not known before it is read. */
    private static int count(PointSettings point) {
        return point.numPrompts() > 0 ? point.numPrompts() : Integer.parseInt(Flag.NUM_PROMPTS.byDefault());
    }
}
