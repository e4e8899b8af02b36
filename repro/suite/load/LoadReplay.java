package repro.suite.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import repro.base.Json;
import repro.base.Node;
import repro.client.Arrivals;
import repro.client.Completion;
import repro.client.HttpCall;
import repro.client.Traffic;
import repro.engine.TextApi;
import repro.result.Request;
import repro.runner.Driver;
import repro.runner.MeasuredEngine;
import repro.runner.Plan;
import repro.runner.Runner;
import repro.runner.Unit;
import repro.workload.Schedule;

/** Plays the arrival patterns against an engine. */
final class LoadReplay {
    /** The record does not give its prompt. This one is short, and invites a long answer. */
    private static final String PROMPT = "Tell a long story about a lighthouse.";

    private static final int PROBE_TOKENS = 16;

    /** The answer length of a quick run, and how long it takes. */
    private record Scale(int tokens, double serviceS) {}

    private final Plan plan;
    private final double windowS;
    private @Nullable Scale scale;

    LoadReplay(Plan plan) {
        this.plan = plan;
        windowS = plan.work().get("window_s").numberOrNaN();
    }

    /** Each seed has a fresh engine, so that the repeats take in the variation between starts. */
    List<Unit> units() {
        List<Unit> units = new ArrayList<>();
        for (Node node : plan.work().get("seeds").list()) {
            long seed = node.json().longValue();
            for (String key : plan.work().get("patterns").texts()) {
                TrafficPattern load = TrafficPattern.of(key);
                Pace guess = plan.quick()
                        ? Pace.quick(load, seed, windowS, 0, Pace.QUICK_SERVICE_S)
                        : Pace.full(load, windowS);
                units.add(new Unit(
                        LoadRun.unit(key, "" + seed),
                        "seed " + seed,
                        new Unit.Length(guess.windowS(), plan.quick() ? Double.NaN : guess.windowS(), key),
                        load.atOnce(),
                        runner -> run(runner, load, seed)));
            }
        }
        return units;
    }

    private void run(Runner runner, TrafficPattern load, long seed) {
        MeasuredEngine measured = runner.measuredEngine();
        // On a CPU, reading the chat template would take longer than a quick run's whole answer.
        TextApi api = measured.text(
                plan.engine().builtin() ? TextApi.Route.COMPLETIONS : TextApi.Route.CHAT,
                Json.object().put("ignore_eos", true));
        if (plan.quick() && scale == null) {
            Completion probe = time(measured, api, PROBE_TOKENS);
            int tokens = Double.isNaN(probe.tpotS())
                    ? Pace.quickTokens(0, probe.elapsedS() / probe.tokens())
                    : Pace.quickTokens(probe.ttftS(), probe.tpotS());
            scale = new Scale(tokens, time(measured, api, tokens).elapsedS());
        }
        Pace pace = scale == null
                ? Pace.full(load, windowS)
                : Pace.quick(load, seed, windowS, scale.tokens(), scale.serviceS());
        HttpCall request = api.request(PROMPT, pace.tokens());
        Driver driver = new Driver(
                runner,
                measured.engine(),
                "",
                schedule(load, pace, seed),
                _ -> request,
                (_, answer, _) -> runner.log("request", row(answer)));
        runner.measure(load.key(), measured, driver::play);
        ObjectNode run = Json.object()
                .put("pattern", load.key())
                .put("seed", seed)
                .put("start_t", driver.startS())
                .put("window_s", pace.windowS());
        run.put("rate", pace.rate()).put("max_tokens", pace.tokens());
        runner.log("run", run.set("service_s", Json.tree(pace.serviceS())));
    }

    private Schedule schedule(TrafficPattern load, Pace pace, long seed) {
        Schedule arrivals = switch (load.shape()) {
            case CONCURRENT -> Schedule.backToBack(load.atOnce(), plan.quick() ? Pace.FEWEST_REQUESTS : 0);
            case POISSON ->
                Schedule.at(Arrivals.poisson(seed, pace.rate(), pace.windowS()).toArray(), Traffic.NO_CAP);
            case BURST -> Schedule.at(new double[load.atOnce()], Traffic.NO_CAP);
        };
        return arrivals.within(pace.windowS(), plan.work().get("drain_s").number());
    }

    private Completion time(MeasuredEngine measured, TextApi api, int tokens) {
        Completion completion = api.complete(api.request(PROMPT, tokens), plan.requestLimitS());
        if (!completion.ok()) {
            throw measured.engine().failure("the request that measures the service time failed: " + completion.error());
        }
        return completion;
    }

    private static ObjectNode row(Completion completion) {
        ObjectNode row = Json.object().put("planned_t", completion.plannedS()).put("send_t", completion.sentS());
        row.set("first_token_t", Json.tree(completion.sentS() + completion.ttftS()));
        row.put("done_t", completion.doneS())
                .put("n_tokens", completion.tokens())
                .put("ok", completion.ok())
                .put("error", completion.error());
        Request.Tokens tokens = completion.request().tokens();
        if (completion.ok() && tokens.paced() != tokens.output() - 1) {
            row.set(LoadRun.PACED, Json.tree(Double.isNaN(tokens.output()) ? Double.NaN : tokens.paced()));
        }
        return row.put("timed_tokens", completion.tokenOffsetsS().length)
                .put("cached_tokens", completion.cachedTokens());
    }
}
