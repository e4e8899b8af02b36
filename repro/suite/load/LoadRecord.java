package repro.suite.load;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Node;
import repro.page.Section;
import repro.report.Figure;
import repro.report.Finding;
import repro.result.Request;
import repro.result.Result;
import repro.study.Gist;
import repro.study.Reading;
import tech.tablesaw.api.Table;

/** A record in the format of the H100 load study. */
final class LoadRecord implements Reading {
    private final Node root;
    private final List<LoadRun> runs;
    private final List<Pooled> patterns;
    private final List<Claim> claims;

    LoadRecord(Node root) {
        this(root, root.at("/meta/hourly_rate_usd").numberOrNaN());
    }

    private LoadRecord(Node root, double usdPerHour) {
        this.root = root;
        runs = LoadRun.all(root);
        patterns = Pooled.of(runs, usdPerHour);
        claims = LoadClaims.of(root, runs, patterns);
    }

    /** The same record, as if its machine cost this much an hour. */
    LoadRecord pricedAt(double usdPerHour) {
        return new LoadRecord(root, usdPerHour);
    }

    static double intervalS(Node root) {
        Node interval = root.at("/meta/sampler_interval_s");
        return interval.present() ? interval.number() : 0.1;
    }

    @Override
    public String title() {
        return "How busy is a GPU that serves a language model?";
    }

    @Override
    public Gist gist() {
        return LoadGist.of(patterns);
    }

    @Override
    public Section numbers() {
        Node meta = root.get("meta");
        return LoadTables.shown(patterns, runs)
                .stated(
                        meta,
                        "timestamp",
                        "torch",
                        "gpu_busy_definition",
                        "sampler_interval_s",
                        "max_tokens",
                        "temperature",
                        "hourly_rate_usd")
                .text("Every request is in tables/requests.csv. The names of the files of GPU samples are left out.");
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
    public List<Finding> notes() {
        List<Finding> findings = new ArrayList<>(LoadFindings.of(patterns, runs, intervalS(root)));
        double recorded = root.at("/meta/hourly_rate_usd").numberOrNaN();
        double used = patterns.getFirst().usdPerHour();
        if (Double.isFinite(recorded) && used != recorded) {
            findings.add(Finding.of(
                    "The price is not the record's",
                    "All prices here are for %s an hour, as --price asked. The record has %s.",
                    Units.usd(used),
                    Units.usd(recorded)));
        }
        return findings;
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
}
