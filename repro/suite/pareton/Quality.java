package repro.suite.pareton;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.client.HttpCall;
import repro.engine.Engine;

/** The baseline engine's opinion of each side's text, as the log-probability of each token. Empty where it cannot score text. */
record Quality(double[] baseline, double[] candidate, int unscored) {
    private static final double LOWEST_MEAN = -4;
    private static final double WIDEST_GAP = 1.5;
    private static final double LOWEST_TAIL = -12;

    static Quality of(Node logprobs) {
        return new Quality(
                logprobs.get("baseline").numbersOrNaN(),
                logprobs.get("candidate").numbersOrNaN(),
                logprobs.present() ? logprobs.get("unscored").integer() : 0);
    }

    /** Has the engine score both sides' answers. Null if it cannot score its own. */
    static JsonNode measure(
            Engine engine, List<String> prompts, List<String> baseline, List<String> candidate, double limitS) {
        List<Double> own = new ArrayList<>();
        List<Double> other = new ArrayList<>();
        int unscored = 0;
        for (int i = 0; i < prompts.size(); i++) {
            Optional<List<Double>> alone = echo(engine, prompts.get(i), limitS);
            Optional<List<Double>> first =
                    alone.isEmpty() ? alone : echo(engine, prompts.get(i) + baseline.get(i), limitS);
            if (first.isEmpty()) {
                return NullNode.instance;
            }
            Optional<List<Double>> second = echo(engine, prompts.get(i) + candidate.get(i), limitS);
            first.get().stream().skip(alone.get().size()).forEach(own::add);
            second.orElse(List.of()).stream().skip(alone.get().size()).forEach(other::add);
            unscored += second.isEmpty() ? 1 : 0;
        }
        return Json.tree(Map.of("baseline", own, "candidate", other, "unscored", unscored));
    }

    /** One log-probability for each token of the text. Engines that ignore "echo" return one for the new token only. */
    private static Optional<List<Double>> echo(Engine engine, String text, double limitS) {
        ObjectNode body = Json.object()
                .put("model", engine.servedName())
                .put("prompt", text)
                .put("echo", true)
                .put("logprobs", 1)
                .put("max_tokens", 1)
                .put("temperature", 0);
        JsonNode answer = engine.client()
                .call(HttpCall.post("/v1/completions", body), limitS)
                .json();
        JsonNode logprobs = answer.at("/choices/0/logprobs/token_logprobs");
        int tokens = answer.at("/usage/prompt_tokens").asInt();
        return tokens < 2 || logprobs.size() < tokens
                ? Optional.empty()
                : Optional.of(logprobs.valueStream()
                        .limit(tokens)
                        .map(value -> value.asDouble(Double.NaN))
                        .toList());
    }

    boolean checked() {
        return baseline.length > 0;
    }

    String label() {
        return !checked() ? "quality unchecked" : faults().isEmpty() ? "quality passed" : "quality failed";
    }

    List<String> faults() {
        List<String> faults = new ArrayList<>();
        double mean = Stats.mean(candidate);
        if (mean < LOWEST_MEAN) {
            faults.add(Fmt.of("its mean log-probability is %.2f, below %.0f", mean, LOWEST_MEAN));
        }
        if (mean < Stats.mean(baseline) - WIDEST_GAP) {
            faults.add(Fmt.of(
                    "its mean is %.2f under the baseline's own, more than %.1f",
                    Stats.mean(baseline) - mean, WIDEST_GAP));
        }
        double tail = Arrays.stream(candidate)
                .sorted()
                .skip(Math.max(1, Math.ceilDiv(candidate.length, 1000)) - 1)
                .findFirst()
                .orElse(0);
        if (tail < LOWEST_TAIL) {
            faults.add(Fmt.of("its least likely tokens reach %.1f, below %.0f", tail, LOWEST_TAIL));
        }
        if (unscored > 0) {
            faults.add(Fmt.count(unscored, "answer") + " could not be scored");
        }
        return faults;
    }
}
