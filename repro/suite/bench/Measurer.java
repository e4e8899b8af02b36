package repro.suite.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoublePredicate;
import java.util.function.ObjIntConsumer;
import repro.base.Failure;
import repro.base.Json;
import repro.client.Traffic;
import repro.engine.EngineSpec;
import repro.result.Goodput;
import repro.result.Request;
import repro.runner.Driver;
import repro.runner.MeasuredEngine;
import repro.runner.Runner;
import repro.workload.PointSettings;
import repro.workload.Schedule;

/** Sends one point's requests to an engine, and writes each answer to the journal as it comes. */
final class Measurer {
    private final BenchPlan bench;
    private final Map<String, String> headers;
    private final ContextCheck context = new ContextCheck();

    /**
     * One run of a point.
     *
     * @param value which value of the varied flag its engine has
     * @param variant which variant of the prompts it sends
     */
    record Assignment(PointSettings point, EngineSpec engine, int value, int repeat, int variant) {}

    Measurer(BenchPlan bench, Map<String, String> headers) {
        this.bench = bench;
        this.headers = headers;
    }

    void measure(Runner runner, Assignment job) {
        try (PreparedRequests requests = prepare(runner, job)) {
            run(runner, job, requests, (_, _) -> {}, _ -> false);
        }
    }

    /** A hopeless probe stops sending but waits for its answers, so that the next one finds the server idle. */
    Probe probe(Runner runner, Assignment job, double attainment, double provenRate) {
        double rate =
                Double.isFinite(job.point().load().rate()) ? job.point().load().rate() : 0;
        try (PreparedRequests requests = prepare(runner, job)) {
            ProbeJudge judge = new ProbeJudge(
                    rate, requests.dueS(), new Goodput(job.point().goodputMs()), attainment);
            run(runner, job, requests, (request, index) -> judge.add(index, request), judge::hopeless);
            return judge.verdict(provenRate);
        }
    }

    private PreparedRequests prepare(Runner runner, Assignment job) {
        if (!headers.keySet().containsAll(bench.headerNames())) {
            throw Failure.input(
                    "this run sends the header %s, whose value was not saved; give it again with --header KEY=VALUE",
                    String.join(" and ", bench.headerNames()));
        }
        return PreparedRequests.of(runner, job, bench.points(), headers, context);
    }

    private static void run(
            Runner runner,
            Assignment job,
            PreparedRequests requests,
            ObjIntConsumer<Request> seen,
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
                            (_, _, _) -> {})
                    .play();
        }
        AtomicInteger served = new AtomicInteger();
        Driver driver = new Driver(
                runner,
                measured.engine(),
                "",
                Schedule.at(requests.dueS(), cap),
                requests::call,
                (index, answer, startS) -> {
                    Request request = RequestRows.timed(
                            answer, requests.promptTokens(index), requests.requiredTokens(index), startS);
                    runner.log("request", RequestRows.write(index, request, answer.unshownSteps(), answer.text()));
                    seen.accept(request, index);
                    if (request.ok()) {
                        served.set(index);
                    }
                });
        runner.measure("requests", measured, () -> driver.playUntil(givenUp));
        // A request that was served before shows best whether the server has changed.
        runner.trial(requests.call(served.get()).withId("trial"));
        ObjectNode row = Json.object().put("value", job.value()).put("repeat", job.repeat());
        row.put("start_t", driver.startS()).set("flags", Json.tree(job.point().flags()));
        runner.log("run", row.setAll(requests.describe()));
    }
}
