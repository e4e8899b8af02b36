package repro.suite.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.check.Lateness;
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

/** A load record in the common model: a point for each pattern, and a run for each seed. */
final class LoadResult {
    private LoadResult() {}

    static Result of(Node root, List<Pooled> patterns) {
        Node meta = root.get("meta");
        String version = meta.get("vllm_version").textOr("");
        Setup setup = Setup.UNKNOWN
                .stated(Setup.GPU, meta.get("gpu").textOr(""))
                .stated(Setup.MODEL, meta.get("model").textOr(""))
                .stated(Setup.ENGINE, version.isEmpty() ? "" : "vllm " + version);
        boolean ours = LiveNotes.of(root).isPresent();
        return LiveNotes.result(
                LoadSuite.NAME,
                LiveNotes.of(root),
                patterns.stream()
                        .map(pooled -> new Point(
                                workload(pooled, meta.get("max_tokens").numberOrNaN()),
                                setup,
                                runs(pooled),
                                headlines(pooled, LoadRecord.intervalS(root), ours)))
                        .toList());
    }

    private static Workload workload(Pooled pooled, double maxTokens) {
        LoadRun first = pooled.runs().getFirst();
        Workload workload = Workload.UNKNOWN
                .withLengths(Double.NaN, maxTokens)
                .stated(Workload.WINDOW, Fmt.number(first.windowS()) + " s");
        double none = Double.POSITIVE_INFINITY;
        return TrafficPattern.parse(pooled.pattern())
                .map(load -> switch (load.shape()) {
                    case CONCURRENT -> workload.withLoad(none, load.size());
                    case POISSON -> workload.withLoad(first.rate(), none);
                    case BURST ->
                        workload.withLoad(none, none).withCount(first.requests().size());
                })
                .orElse(workload.stated(Workload.TEST, pooled.pattern()));
    }

    /** A seed that puts no request in the window is no run, unless no seed does. */
    private static List<Run> runs(Pooled pooled) {
        boolean any = pooled.requests() > 0;
        return pooled.runs().stream()
                .filter(run -> !any || !run.requests().isEmpty())
                .map(run -> punctuality(
                        pooled,
                        run,
                        Run.of(run.requests())
                                .named(LoadRun.unit(run.pattern(), run.seed()))
                                .with(Run.DURATION, run.wallS())
                                .with(Run.HIGHEST_PERCENTILE, 99)
                                .with(Condition.of(
                                        "some request fell within the window",
                                        any,
                                        "no request fell within the window"))))
                .toList();
    }

    /** A published run does not say when its requests were due, so nothing is claimed of its punctuality. */
    private static Run punctuality(Pooled pooled, LoadRun run, Run measured) {
        double[] lateMs = Stats.of(run.requests(), Request::lateMs);
        return lateMs.length == 0
                ? measured
                : measured.with(new Condition(
                        Lateness.CONDITION,
                        Lateness.fault(lateMs)
                                .map(fault -> "with " + pooled.phrase() + " and seed " + run.seed() + ", " + fault)
                                .orElse("")));
    }

    /** The publisher's prompt is unknown, so times decide only between two of our own runs, which share a prompt. */
    private static List<Quantity> headlines(Pooled pooled, double intervalS, boolean ours) {
        String name = pooled.canonical();
        List<Quantity> quantities = new ArrayList<>();
        if (TrafficPattern.parse(name)
                .filter(load -> load.shape() == TrafficPattern.Shape.CONCURRENT)
                .isPresent()) {
            quantities.add(
                    each(pooled, name + " throughput", "tokens/s", Faster.HIGHER, run -> run.tokens() / run.wallS())
                            .noisyAs(Metric.OUTPUT_THROUGHPUT)
                            .deciding(true));
        } else {
            quantities.add(
                    pooled.runs().getFirst().poisson()
                            ? busy(pooled, intervalS)
                            : each(pooled, name + " busy", "", Faster.LOWER, LoadRun::busy));
        }
        boolean alone = name.equals("saturating");
        quantities.add(time(pooled, alone ? Quantity.TTFT : name + " first token", Metric.TTFT)
                .deciding(ours));
        if (alone || ours) {
            quantities.add(time(pooled, alone ? Quantity.TPOT : name + " time per token", Metric.TPOT)
                    .deciding(ours));
        }
        if (alone) {
            quantities.add(time(pooled, Quantity.LATENCY, Metric.E2EL));
        }
        return quantities.stream()
                .map(quantity ->
                        quantity.labelled(words(quantity.name().replace(name + " ", "")) + " with " + pooled.phrase()))
                .toList();
    }

    private static String words(String quantity) {
        return switch (quantity) {
            case "busy" -> "GPU's busy share";
            case "first token" -> Quantity.TTFT;
            case "time per token" -> Quantity.TPOT;
            default -> quantity;
        };
    }

    /** Paired by seed. What the seed's own schedule explains is no noise; the coarseness of the samples is. */
    private static Quantity busy(Pooled pooled, double intervalS) {
        double eachS = Stats.median(pooled.each(Request::latencyMs)) / 1e3 + intervalS;
        List<Observation> observations = pooled.runs().stream()
                .map(run -> new Observation(
                        run.seed(), "seed " + run.seed(), run.busy(), Double.isNaN(eachS) ? 1 : run.covered(eachS)))
                .toList();
        // Each end of a stretch falls anywhere within a sampling period, with a variance of a twelfth of one squared.
        double resolution = Stats.mean(Stats.of(
                pooled.runs(),
                run -> Math.sqrt(run.stretches().size() / 6.0) * intervalS / (run.busy() * run.wallS())));
        int runs = pooled.runs().size();
        return Quantity.of(pooled.canonical() + " busy", "", Faster.LOWER, observations)
                .deciding(true)
                .withKnownNoise(
                        runs < 2 || Double.isNaN(resolution)
                                ? Optional.empty()
                                : Optional.of(new Noise(resolution, runs - 1, "the resolution of the samples")));
    }

    private static Quantity time(Pooled pooled, String name, Metric metric) {
        return each(pooled, name, "ms", Faster.LOWER, run -> Stats.median(metric.samples(run.requests())))
                .noisyAs(metric);
    }

    private static Quantity each(
            Pooled pooled, String name, String unit, Faster faster, ToDoubleFunction<LoadRun> value) {
        return Quantity.of(
                name,
                unit,
                faster,
                pooled.runs().stream()
                        .map(run -> new Observation(run.seed(), "", value.applyAsDouble(run)))
                        .toList());
    }
}
