package repro.suite.pareton;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import repro.base.Json;
import repro.base.Node;
import repro.base.Progress;
import repro.client.Arrivals;
import repro.client.Completion;
import repro.client.HttpCall;
import repro.client.Traffic;
import repro.engine.EngineSpec;
import repro.engine.TextApi;
import repro.runner.Driver;
import repro.runner.MeasuredEngine;
import repro.runner.Plan;
import repro.runner.Runner;
import repro.runner.Unit;
import repro.workload.Schedule;

/** Runs a round as the contest does. Engines that we launch take turns, so that they never share the machine. */
final class RaceReplay {
    private static final int REPETITIONS = 3;
    private static final double GAP_S = 0.002;
    /** For the plan's estimate only. */
    private static final double ASSUMED_TOKENS_PER_S = 60;

    private final Runner runner;
    private final Node work;
    private final List<String> prompts;
    private final Map<String, ArrayNode> lanes = new HashMap<>();

    private RaceReplay(Runner runner) {
        this.runner = runner;
        work = runner.plan().work();
        prompts = work.get("prompts").texts();
    }

    static List<Unit> units(Plan plan) {
        int prompts = plan.work().get("prompts").list().size();
        double traceS = (plan.engine().builtin() ? prompts : 4.0)
                * plan.work().get("max_tokens").number()
                / ASSUMED_TOKENS_PER_S;
        return Unit.repeats(
                plan,
                "race",
                Race.LANES.size() * (REPETITIONS + 1) * traceS,
                prompts,
                (runner, _) -> new RaceReplay(runner).round());
    }

    private void round() {
        EngineSpec baseline = runner.plan().engine();
        EngineSpec candidate = work.get("candidate").as(EngineSpec.class);
        Node patch = work.get("patch");
        if (!patch.present()) {
            round(baseline, candidate);
            return;
        }
        Path repository = Path.of(patch.get("repo").text());
        try (Checkout clean = Checkout.of(repository, patch.get("commit").text());
                Checkout patched = Checkout.of(repository, patch.get("commit").text())) {
            patched.apply(patch.get("text").text().getBytes(UTF_8), "--cached").orFail("git apply");
            round(baseline.in(clean.files()), candidate.in(patched.files()));
        }
    }

    private void round(EngineSpec baseline, EngineSpec candidate) {
        for (String lane : Race.LANES) {
            Progress.say("The turn of the %s", lane.replace('_', ' '));
            try (MeasuredEngine measured = runner.open(lane.equals("candidate") ? candidate : baseline)) {
                turn(lane, measured);
                if (lane.equals(Race.LANES.getLast())) {
                    runner.log(
                            "quality",
                            Json.object()
                                    .set(
                                            "logprobs",
                                            Quality.measure(
                                                    measured.engine(),
                                                    prompts,
                                                    texts("baseline"),
                                                    texts("candidate"),
                                                    runner.plan().requestLimitS())));
                }
                measured.engine().checkAlive();
            }
            runner.reached((Race.LANES.indexOf(lane) + 1.0) / Race.LANES.size());
        }
    }

    private void turn(String lane, MeasuredEngine measured) {
        TextApi api = measured.text(TextApi.Route.COMPLETIONS, Json.object().put("seed", 0));
        List<HttpCall> requests = prompts.stream()
                .map(prompt -> api.request(prompt, work.get("max_tokens").integer()))
                .toList();
        int warmUps = measured.engine().build().startsWith("sglang") ? 2 : 1;
        IntStream.range(0, warmUps).forEach(_ -> trace(measured, requests, lane + " warm-up"));
        ArrayNode repetitions = lanes.computeIfAbsent(lane, _ -> Json.MAPPER.createArrayNode());
        runner.measure(
                lane,
                measured,
                () -> IntStream.rangeClosed(1, REPETITIONS)
                        .forEach(n -> repetitions.add(trace(measured, requests, lane + " repetition " + n))));
        runner.log("lane", Json.object().put("lane", lane).set("repetitions", repetitions));
    }

    private JsonNode trace(MeasuredEngine measured, List<HttpCall> requests, String what) {
        Map<Integer, ObjectNode> answers = new ConcurrentSkipListMap<>();
        Schedule schedule = Schedule.at(Arrivals.evenly(requests.size(), GAP_S).toArray(), Traffic.NO_CAP);
        new Driver(runner, measured.engine(), what, schedule, requests::get, (index, completion, _) -> {
                    runner.count(completion);
                    answers.put(index, answer(completion));
                })
                .play();
        return Json.tree(answers.values());
    }

    private static ObjectNode answer(Completion completion) {
        // An engine's own count is believed only as far as its text could hold it: a byte a token, and the end token.
        int tokens = Math.min(completion.tokens(), completion.text().getBytes(UTF_8).length + 1);
        ObjectNode answer = Json.object()
                .put("tokens", tokens)
                .put("e2e_s", completion.elapsedS())
                .put("late_ms", 1e3 * (completion.sentS() - completion.plannedS()));
        answer.put("by_chunk", completion.timing() == Completion.Timing.CHUNKS)
                .put("buffered", completion.buffered())
                .put("text", completion.text())
                .put("error", completion.error());
        return answer.set("token_offsets_s", Json.tree(completion.tokenOffsetsS()));
    }

    private List<String> texts(String lane) {
        return Race.Lane.of(new Node(lane, "", requireNonNull(lanes.get(lane))), prompts.size()).typical().stream()
                .map(Race.Answer::text)
                .toList();
    }
}
