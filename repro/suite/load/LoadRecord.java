package repro.suite.load;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.base.Fmt;
import repro.base.Node;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Request;
import repro.result.Result;
import repro.study.LiveNotes;
import repro.study.Study;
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
                        Stats.median(pooled.each(Request::ttftMs)),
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
    public Result result() {
        return LoadResult.of(root, patterns);
    }

    @Override
    public Optional<LiveNotes> notes() {
        return LiveNotes.of(root);
    }

    @Override
    public double ttftMs(String unit) {
        return Stats.mean(Stats.of(
                runs,
                run -> LoadRun.unit(run.pattern(), run.seed()).equals(unit)
                        ? run.median(Request::ttftMs)
                        : Double.NaN));
    }
}
