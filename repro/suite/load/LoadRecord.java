package repro.suite.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.analysis.Lateness;
import repro.analysis.Quantity;
import repro.analysis.Quantity.Faster;
import repro.analysis.Quantity.Observation;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.gpu.Signal;
import repro.report.Figure;
import repro.report.Finding;
import repro.study.LiveNotes;
import repro.study.Study;
import repro.suite.load.Run.Sent;
import tech.tablesaw.api.Table;

/** A record in the format of the H100 load study. */
final class LoadRecord implements Study {
    private final Node root;
    private final List<Run> runs;
    private final List<Pooled> patterns;
    private final List<Claim> claims;

    private record Line(Run run, Sent request) {}

    private record Sample(Run run, int index, double atS, Map<Signal, double[]> signals) {}

    LoadRecord(Node root) {
        this.root = root;
        runs = Run.all(root);
        patterns = Pooled.of(runs, root.at("/meta/hourly_rate_usd").numberOrNaN());
        claims = LoadClaims.of(root, runs, patterns);
    }

    static double intervalS(Node root) {
        Node interval = root.at("/meta/sampler_interval_s");
        return interval.present() ? interval.number() : 0.1;
    }

    @Override
    public String kind() {
        return LoadSuite.NAME;
    }

    @Override
    public String title() {
        return "vllm-load: how busy the GPU is, by arrival pattern";
    }

    @Override
    public String answer() {
        boolean sampled = patterns.stream().allMatch(pooled -> pooled.busy().length > 0);
        String shares = patterns.stream()
                .map(pooled ->
                        Fmt.number(Math.rint(1e4 * (sampled ? Stats.mean(pooled.busy()) : pooled.inFlight())) / 100)
                                + "% under " + pooled.pattern())
                .collect(joining(", "));
        return (sampled ? "The GPU counts as busy for " : "With no GPU sampled, a request is in flight for ")
                + shares.replaceFirst("%", "% of the time") + ". " + claimsSentence();
    }

    @Override
    public Map<String, Object> headline() {
        Map<String, Object> byPattern = new LinkedHashMap<>();
        patterns.forEach(pooled -> byPattern.put(
                pooled.pattern(),
                new TreeMap<>(Map.of(
                        "requests",
                        pooled.requests(),
                        "busy",
                        Stats.mean(pooled.busy()),
                        "in_flight",
                        pooled.inFlight(),
                        "ttft_ms",
                        Stats.median(pooled.each(Sent::ttftMs)),
                        "tokens_per_s",
                        pooled.tokensPerS(),
                        "joules_per_token",
                        pooled.joulesPerToken(),
                        "usd_per_million_tokens",
                        pooled.usdPerMillion()))));
        double[] costs = Stats.of(patterns, Pooled::usdPerMillion);
        return Map.of("patterns", byPattern, "cost_ratio", Stats.max(costs) / Stats.min(costs));
    }

    @Override
    public List<Finding> findings() {
        return LoadFindings.of(patterns, runs, intervalS(root));
    }

    @Override
    public List<Figure> figures() {
        return LoadFigures.of(patterns);
    }

    @Override
    public List<Table> tables() {
        List<Table> tables = new ArrayList<>(List.of(
                Columns.of("patterns", patterns)
                        .text("pattern", Pooled::pattern)
                        .integer("requests", Pooled::requests)
                        .number("busy", pooled -> Stats.mean(pooled.busy()))
                        .number("in_flight", Pooled::inFlight)
                        .number("ttft_ms", pooled -> Stats.median(pooled.each(Sent::ttftMs)))
                        .number("tokens_per_s", Pooled::tokensPerS)
                        .number("joules_per_token", Pooled::joulesPerToken)
                        .number("usd_per_million", Pooled::usdPerMillion)
                        .table(),
                Columns.of("runs", runs)
                        .text("pattern", Run::pattern)
                        .text("seed", Run::seed)
                        .number("wall_s", Run::wallS)
                        .integer("requests", run -> run.requests().size())
                        .integer("stretches", run -> run.stretches().size())
                        .number("tokens", Run::tokens)
                        .number("busy", Run::busy)
                        .number("in_flight", run -> run.inFlightS() / run.wallS())
                        .number(
                                "mean_power_w",
                                run -> run.node().get("mean_power_w").numberOrNaN())
                        .number("energy_j", Run::energyJ)
                        .table(),
                Columns.of(
                                "requests",
                                runs.stream()
                                        .flatMap(run -> run.requests().stream().map(request -> new Line(run, request)))
                                        .toList())
                        .text("pattern", line -> line.run().pattern())
                        .text("seed", line -> line.run().seed())
                        .number(
                                "send_s",
                                line -> line.request().sendS() - line.run().startS())
                        .number("late_ms", line -> line.request().lateMs())
                        .number("ttft_ms", line -> line.request().ttftMs())
                        .number("latency_ms", line -> line.request().latencyMs())
                        .integer("tokens", line -> line.request().tokens())
                        .flag("ok", line -> line.request().ok())
                        .text("error", line -> line.request().error())
                        .table()));
        List<Sample> samples = runs.stream().flatMap(LoadRecord::samples).toList();
        if (!samples.isEmpty()) {
            Columns<Sample> columns = Columns.of("samples", samples)
                    .text("pattern", s -> s.run().pattern())
                    .text("seed", s -> s.run().seed())
                    .number("at_s", Sample::atS);
            Stream.of(Signal.UTILISATION_PCT, Signal.POWER_W, Signal.MEMORY_GIB, Signal.ENERGY_J)
                    .forEach(signal -> columns.number(
                            signal.key(), s -> requireNonNull(s.signals().get(signal))[s.index()]));
            tables.add(columns.table());
        }
        return tables;
    }

    @Override
    public List<Claim> claims() {
        return claims;
    }

    @Override
    public List<Quantity> quantities() {
        List<Quantity> quantities = new ArrayList<>();
        for (Pooled pooled : patterns) {
            String name = pooled.canonical();
            if (Load.parse(name)
                    .filter(load -> load.shape() == Load.Shape.CONCURRENT)
                    .isPresent()) {
                quantities.add(
                        each(pooled, name + " throughput", "tokens/s", Faster.HIGHER, run -> run.tokens() / run.wallS())
                                .asHeadline(Optional.empty()));
            } else {
                quantities.add(
                        pooled.runs().getFirst().poisson()
                                ? busy(pooled)
                                : each(pooled, name + " busy", "", Faster.LOWER, Run::busy));
            }
        }
        patterns.stream()
                .skip(1)
                .forEach(pooled -> quantities.add(
                        each(pooled, pooled.canonical() + " first token", "ms", Faster.LOWER, median(Sent::ttftMs))));
        // The common vocabulary describes one traffic, so it takes the heaviest pattern.
        Pooled first = patterns.getFirst();
        quantities.add(each(first, Quantity.TTFT, "ms", Faster.LOWER, median(Sent::ttftMs)));
        quantities.add(each(first, Quantity.TPOT, "ms", Faster.LOWER, median(Sent::tpotMs)));
        quantities.add(each(first, Quantity.LATENCY, "ms", Faster.LOWER, median(Sent::latencyMs)));
        return quantities;
    }

    @Override
    public Map<String, String> facts() {
        Node meta = root.get("meta");
        Map<String, String> facts = new TreeMap<>();
        facts.put("gpu", meta.get("gpu").textOr(""));
        facts.put("model", meta.get("model").textOr(""));
        facts.put(
                "engine",
                meta.get("vllm_version").present()
                        ? "vllm " + meta.get("vllm_version").textOr("")
                        : "");
        facts.put(
                "workload: output tokens",
                "about "
                        + Fmt.number(Math.rint(
                                Stats.median(patterns.getFirst().each(r -> r.ok() ? r.tokens() : Double.NaN)))));
        patterns.forEach(pooled -> facts.put(
                "workload: " + pooled.canonical(),
                Fmt.number(pooled.runs().getFirst().windowS()) + " s"));
        return facts;
    }

    @Override
    public List<String> invalid() {
        List<String> reasons = new ArrayList<>();
        for (Run run : runs) {
            Lateness.fault(Stats.of(run.requests(), Sent::lateMs))
                    .ifPresent(fault -> reasons.add(Run.unit(run.pattern(), run.seed()) + ": " + fault));
        }
        List<Sent> all = runs.stream().flatMap(run -> run.requests().stream()).toList();
        if (all.stream().noneMatch(request -> request.ok() || request.error().contains("time limit"))) {
            reasons.add(
                    all.isEmpty()
                            ? "no request fell within the window"
                            : "every request failed, the first with: "
                                    + all.getFirst().error());
        }
        return reasons;
    }

    @Override
    public Optional<LiveNotes> notes() {
        return LiveNotes.of(root);
    }

    @Override
    public double ttftMs(String unit) {
        return Stats.mean(Stats.of(
                runs,
                run -> Run.unit(run.pattern(), run.seed()).equals(unit)
                        ? median(Sent::ttftMs).applyAsDouble(run)
                        : Double.NaN));
    }

    /** Paired by seed. What the seed's own schedule explains is no noise; the coarseness of the samples is. */
    private Quantity busy(Pooled pooled) {
        double eachS = Stats.median(pooled.each(Sent::latencyMs)) / 1e3 + intervalS(root);
        List<Observation> observations = pooled.runs().stream()
                .map(run -> new Observation(
                        run.seed(), "seed " + run.seed(), run.busy(), Double.isNaN(eachS) ? 1 : run.covered(eachS)))
                .toList();
        // Each end of a stretch falls anywhere within a sampling period, with a variance of a twelfth of one squared.
        double resolution = Stats.mean(Stats.of(
                pooled.runs(),
                run -> Math.sqrt(run.stretches().size() / 6.0) * intervalS(root) / (run.busy() * run.wallS())));
        return Quantity.of(pooled.canonical() + " busy", "", Faster.LOWER, observations)
                .asHeadline(
                        pooled.runs().size() < 2 || Double.isNaN(resolution)
                                ? Optional.empty()
                                : Optional.of(new Quantity.Noise(
                                        resolution, pooled.runs().size() - 1, "the resolution of the samples")));
    }

    private static Quantity each(Pooled pooled, String name, String unit, Faster faster, ToDoubleFunction<Run> value) {
        return Quantity.of(
                name,
                unit,
                faster,
                pooled.runs().stream()
                        .map(run -> new Observation(run.seed(), "", value.applyAsDouble(run)))
                        .toList());
    }

    private static ToDoubleFunction<Run> median(ToDoubleFunction<Sent> value) {
        return run -> Stats.median(Stats.of(run.requests(), value));
    }

    private static Stream<Sample> samples(Run run) {
        double[] times = run.samples().times();
        Map<Signal, double[]> signals = new EnumMap<>(Signal.class);
        Stream.of(Signal.values())
                .forEach(signal -> signals.put(signal, run.samples().total(signal)));
        return IntStream.range(0, times.length).mapToObj(i -> new Sample(run, i, times[i] - run.startS(), signals));
    }
}
