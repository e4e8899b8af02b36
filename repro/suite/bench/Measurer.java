package repro.suite.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import repro.base.Clock;
import repro.base.Failure;
import repro.base.Json;
import repro.client.HttpCall;
import repro.client.Traffic;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.result.Request;
import repro.runner.MeasuredEngine;
import repro.runner.Runner;
import repro.workload.PointSettings;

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
            run(runner, job, requests, (_, _) -> {}, traffic -> traffic.play(requests.dueS()));
        }
    }

    /** A hopeless probe stops sending but waits for its answers, so that the next one finds the server idle. */
    Probe probe(Runner runner, Assignment job, double attainment, double provenRate) {
        double rate =
                Double.isFinite(job.point().load().rate()) ? job.point().load().rate() : 0;
        try (PreparedRequests requests = prepare(runner, job)) {
            ProbeJudge judge = new ProbeJudge(
                    rate, requests.dueS(), new Goodput(job.point().goodputMs()), attainment);
            run(runner, job, requests, (request, index) -> judge.add(index, request), traffic -> {
                double startS = traffic.prepare(1);
                traffic.open(
                        startS,
                        Arrays.stream(requests.dueS()).takeWhile(_ -> !judge.hopeless(Clock.now() - startS)),
                        Double.POSITIVE_INFINITY);
            });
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
            Consumer<Traffic> send) {
        MeasuredEngine measured = runner.measuredEngine(job.engine());
        int warmups = job.point().numWarmups();
        if (warmups > 0) {
            // vLLM warms up with the first prompt too.
            traffic(
                            runner,
                            job,
                            _ -> requests.call(0).withId("warm-up"),
                            (_, _) -> {},
                            () -> runner.status("warming up"))
                    .play(new double[warmups]);
        }
        AtomicInteger answered = new AtomicInteger();
        AtomicInteger served = new AtomicInteger();
        AtomicReference<Traffic> running = new AtomicReference<>();
        Traffic traffic = traffic(
                runner,
                job,
                requests::call,
                (index, completion) -> {
                    BenchRequest request = BenchRequest.of(
                            index,
                            completion,
                            requests.promptTokens(index),
                            requests.requiredTokens(index),
                            requireNonNull(running.get()).startS());
                    runner.log("request", request.json());
                    seen.accept(request.request(), index);
                    answered.incrementAndGet();
                    if (request.request().ok()) {
                        served.set(index);
                    }
                },
                () -> runner.status("%d of %d answered", answered.get(), requests.dueS().length));
        running.set(traffic);
        // A window opens with a full collection. What is made before that, later collections need not copy.
        traffic.prepare(requests.dueS());
        runner.measure("requests", measured, () -> send.accept(traffic));
        // A request that was served before shows best whether the server has changed.
        runner.trial(requests.call(served.get()).withId("trial"));
        ObjectNode row = Json.object().put("value", job.value()).put("repeat", job.repeat());
        row.put("start_t", traffic.startS()).set("flags", Json.tree(job.point().flags()));
        runner.log("run", row.setAll(requests.describe()));
    }

    private static Traffic traffic(
            Runner runner, Assignment job, IntFunction<HttpCall> calls, Traffic.Sink sink, Runnable status) {
        Engine engine = runner.measuredEngine(job.engine()).engine();
        return new Traffic(engine.client(), calls, sink, () -> {
                    engine.checkAlive();
                    status.run();
                })
                .cap(job.point().load().maxConcurrency().orElse(Traffic.NO_CAP))
                .limitEach(runner.plan().requestLimitS());
    }
}
