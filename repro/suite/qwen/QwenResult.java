package repro.suite.qwen;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Sha256;
import repro.base.Source;
import repro.result.AnswerHashes;
import repro.result.Condition;
import repro.result.LiveNotes;
import repro.result.Metric;
import repro.result.Noise;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Quantity.Faster;
import repro.result.Quantity.Observation;
import repro.result.Request;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;

/** A Qwen record in the common model: one point with one run, whose headlines are paired by prompt. */
record QwenResult(Node root, Derived derived) {
    Result result() {
        Setup setup =
                Setup.UNKNOWN.stated(Setup.MODEL, root.at("/run_identity/model").textOr(""));
        return LiveNotes.result(
                QwenSuite.NAME, LiveNotes.of(root), List.of(new Point(workload(), setup, List.of(run()), headlines())));
    }

    private Workload workload() {
        Node identity = root.get("run_identity");
        List<QwenRow> rows = derived.rows();
        String prompts = derived.hashes("prompt_sha256").stream()
                .map(String::valueOf)
                .sorted()
                .collect(joining());
        return Workload.UNKNOWN
                .withLoad(Double.POSITIVE_INFINITY, 1)
                .withCount(rows.size())
                .withLengths(
                        Stats.mean(Stats.of(rows, row -> row.request().tokens().input())),
                        identity.get("max_tokens").numberOrNaN())
                .stated(
                        "prompts",
                        rows.size() + " with digest " + Sha256.of(prompts).substring(0, 8))
                .stated(
                        "answers",
                        (identity.at("/request_extra/ignore_eos").flag() ? "forced to " : "up to ")
                                + identity.get("max_tokens").textOr("?") + " tokens");
    }

    private Run run() {
        List<QwenRow> rows = derived.rows();
        List<Request> failures = root.at("/repro/failures").listOrEmpty().stream()
                .map(failure -> Request.failed(failure.get("error").text()))
                .toList();
        long warm = rows.stream().filter(row -> row.cachedTokens() > 0).count();
        return Run.of(Stream.concat(rows.stream().map(QwenRow::request), failures.stream())
                        .toList())
                .with(Run.DURATION, Stats.sum(Stats.of(rows, QwenRow::elapsedS)))
                .with(answers())
                .with(new Condition(
                        "every request succeeded",
                        failures.isEmpty()
                                ? ""
                                : Fmt.count(failures.size(), "request") + " failed, the first with: "
                                        + failures.getFirst().error()))
                .with(Condition.of(
                        "no prompt is known to have hit the prefix cache",
                        warm == 0,
                        Fmt.count(warm, "prompt") + " hit the prefix cache, which this suite needs off"));
    }

    /** The suite always decodes greedily. */
    private AnswerHashes answers() {
        Node identity = root.get("run_identity");
        return AnswerHashes.of(
                derived.hashes("prompt_sha256")
                        + identity.get("max_tokens").textOr("")
                        + identity.get("request_extra").json(),
                derived.rows().stream()
                        .map(row -> AnswerHashes.hash(
                                row.node().get("sha256").textOr(""),
                                row.node().get("text_preview").textOr("")))
                        .toList());
    }

    /** The publisher claims the decode rate alone. Between two of our own runs the first token decides too. */
    private List<Quantity> headlines() {
        return List.of(
                each("decode rate", "tokens/s", Faster.HIGHER, QwenRow::intervalRate)
                        .noisyAs(Metric.TPOT)
                        .deciding(true)
                        .withKnownNoise(publishersNoise()),
                each(Quantity.TTFT, "ms", Faster.LOWER, row -> row.request().ttftMs())
                        .noisyAs(Metric.TTFT)
                        .deciding(LiveNotes.of(root).isPresent()),
                each(Quantity.STEP, "ms", Faster.LOWER, row -> 1e3 * row.windowS() / row.windowSteps()),
                each(Quantity.TOKENS_A_STEP, "", Faster.HIGHER, row -> (derived.window() - 1) / row.windowSteps()),
                each(Quantity.TPOT, "ms", Faster.LOWER, row -> row.request().tpotMs()),
                each(Quantity.THROUGHPUT, "tokens/s", Faster.HIGHER, QwenRow::wallRate));
    }

    private Optional<Noise> publishersNoise() {
        return publishersSetup()
                .map(setup -> setup.get("reruns_tok_s").numbers())
                .map(reruns -> Noise.of(reruns, "the Qwen publisher's " + reruns.length + " reruns"));
    }

    /** What the publisher says holds of the publisher's record, and of no other file in its format. */
    Optional<Node> publishersSetup() {
        if (LiveNotes.of(root).isPresent()) {
            return Optional.empty();
        }
        Node setup = Source.bundled("data/qwen-b70/setup.json").json();
        double[] published = Stats.of(
                Source.bundled("data/qwen-b70/" + setup.get("record").text())
                        .json()
                        .get("rows")
                        .list(),
                row -> row.get("elapsed_s").number());
        return Optional.of(setup).filter(_ -> Arrays.equals(published, Stats.of(derived.rows(), QwenRow::elapsedS)));
    }

    /** A comparison pairs the prompts and averages them. The publisher takes their median, so the label says which this is. */
    private Quantity each(String name, String unit, Faster faster, ToDoubleFunction<QwenRow> value) {
        Quantity quantity = Quantity.of(
                name,
                unit,
                faster,
                derived.rows().stream()
                        .map(row -> new Observation("", row.id(), value.applyAsDouble(row)))
                        .toList());
        return quantity.labelled("mean " + quantity.label());
    }
}
