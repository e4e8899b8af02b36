package repro.suite.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoublePredicate;
import java.util.function.ObjIntConsumer;
import repro.base.Json;
import repro.client.Traffic;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.ServerWatch;
import repro.result.Goodput;
import repro.result.Request;
import repro.runner.Driver;
import repro.runner.MeasuredEngine;
import repro.runner.Runner;
import repro.suite.bench.search.Probe;
import repro.suite.bench.search.ProbeJudge;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.Schedule;

/** Sends one point's requests to an engine, and writes each answer to the journal as it comes. */
final class Measurer {
    private final Preparer preparer;
    private final Map<String, String> headers;
    private final Map<Engine, ServerWatch> watches = new HashMap<>();

    /**
     * One run of a point.
     *
     * @param value which value of the varied flag its engine has
     * @param variant which variant of the prompts it sends
     */
    record Assignment(PointSettings point, EngineSpec engine, int value, int repeat, int variant) {}

    Measurer(BenchPlan bench, Map<String, String> headers) {
        preparer = new Preparer(bench, headers);
        this.headers = headers;
    }

    void measure(Runner runner, Assignment job) {
        try (Prepared requests = preparer.prepare(runner, job)) {
            run(runner, job, requests, (_, _) -> {}, _ -> false);
        }
    }

    /** A hopeless probe stops sending but waits for its answers, so that the next one finds the server idle. */
    Probe probe(Runner runner, Assignment job, double attainment, double provenRate) {
        double rate =
                Double.isFinite(job.point().load().rate()) ? job.point().load().rate() : 0;
        try (Prepared requests = preparer.prepare(runner, job)) {
            ProbeJudge judge = new ProbeJudge(
                    rate, requests.dueS(), new Goodput(job.point().goodputMs()), attainment);
            run(runner, job, requests, (turns, index) -> judge.add(index, turns), judge::hopeless);
            return judge.verdict(provenRate);
        }
    }

    /** @param ended gets the requests of each conversation, or each request alone, once that is over */
    private void run(
            Runner runner,
            Assignment job,
            Prepared requests,
            ObjIntConsumer<List<Request>> ended,
            DoublePredicate givenUp) {
        MeasuredEngine measured = runner.measuredEngine(job.engine());
        int cap = job.point().load().maxConcurrency().orElse(Traffic.NO_CAP);
        if (job.point().numWarmups() > 0) {
            // vLLM warms up with the first prompt too.
            new Driver(
                            runner,
                            measured.engine(),
                            "warming up",
                            Schedule.at(new double[job.point().numWarmups()], cap),
                            _ -> requests.call(0).withId("warm-up"),
                            (_, _, answer, _) -> answer.release())
                    .play();
        }
        Map<Integer, List<Request>> open = new ConcurrentHashMap<>();
        AtomicInteger served = new AtomicInteger();
        Driver driver = new Driver(
                runner,
                measured.engine(),
                "",
                Schedule.at(requests.dueS(), cap),
                requests::call,
                (index, turn, exchange, startS) -> {
                    Prepared.Answer answer = requests.read(index, turn, exchange, startS);
                    runner.log("request", answer.row());
                    open.computeIfAbsent(index, _ -> new ArrayList<>()).add(answer.request());
                    if (turn == requests.turns(index) || !answer.request().ok()) {
                        ended.accept(requireNonNull(open.remove(index)), index);
                    }
                    if (answer.request().ok()) {
                        served.set(index);
                    }
                });
        requests.followUp(driver);
        Optional<ServerWatch.Watch> watch = watch(job, measured.engine());
        Runnable play = () -> driver.playUntil(givenUp);
        runner.measure("requests", measured, () -> watch.ifPresentOrElse(its -> its.during(play), play));
        // A request that was served before shows best whether the server has changed.
        runner.trial(requests.call(served.get()).withId("trial"));
        ObjectNode row = Json.object().put("value", job.value()).put("repeat", job.repeat());
        row.put("start_t", driver.startS()).set("flags", Json.tree(job.point().flags()));
        watch.ifPresent(its -> row.set("server", its.end(driver.startS())));
        runner.log("run", row.setAll(requests.describe()));
    }

    private Optional<ServerWatch.Watch> watch(Assignment job, Engine engine) {
        watches.keySet().retainAll(Set.of(engine));
        return job.point().given(Flag.NO_SERVER_METRICS)
                ? Optional.empty()
                : Optional.of(watches.computeIfAbsent(engine, _ -> new ServerWatch(engine, headers))
                        .begin());
    }
}
