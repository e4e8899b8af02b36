package repro.suite.load;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import repro.analysis.Claim;
import repro.analysis.Lateness;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Quantity;
import repro.study.LiveNotes;
import repro.study.Study;
import repro.suite.load.LoadRun.Sent;
import tech.tablesaw.api.Table;

/** A record in the format of the H100 load study. */
final class LoadRecord implements Study {
    private final Node root;
    private final List<LoadRun> runs;
    private final List<Pooled> patterns;
    private final List<Claim> claims;

    LoadRecord(Node root) {
        this.root = root;
        runs = LoadRun.all(root);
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
        return LoadTables.of(patterns, runs);
    }

    @Override
    public List<Claim> claims() {
        return claims;
    }

    @Override
    public List<Quantity> quantities() {
        return LoadQuantities.of(patterns, intervalS(root));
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
        for (LoadRun run : runs) {
            Lateness.fault(Stats.of(run.requests(), Sent::lateMs))
                    .ifPresent(fault -> reasons.add(LoadRun.unit(run.pattern(), run.seed()) + ": " + fault));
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
                run -> LoadRun.unit(run.pattern(), run.seed()).equals(unit) ? run.median(Sent::ttftMs) : Double.NaN));
    }
}
