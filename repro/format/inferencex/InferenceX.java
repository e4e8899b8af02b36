package repro.format.inferencex;

import java.util.List;
import java.util.Map;
import repro.analysis.Stats;
import repro.audit.Claims;
import repro.audit.JsonValues;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Node;
import repro.base.Source;
import repro.check.Caveat;
import repro.format.command.BenchFlags;
import repro.format.reading.Benchmark;
import repro.format.reading.RepeatGroups;
import repro.format.reading.StatedFigures;
import repro.format.reading.ToolReading;
import repro.format.reading.Workloads;
import repro.result.Fact.Basis;
import repro.result.Metric;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Format;
import repro.study.Reading;

/**
 * The aggregates of InferenceX, earlier InferenceMAX: a row for each configuration, with times in seconds and rates for
 * each GPU. A row has fixed lengths, or it replays traces of a coding agent.
 */
public final class InferenceX implements Format {
    /** The members that say how the server was set up. */
    private static final String SETTING = "precision|spec_decoding|disagg|image|(kv_)?offloading|(prefill_|decode_)?"
            + "(tp|ep|pp|dcp_size|pcp_size|dp_attention|num_workers|hw)|num_(prefill|decode)_gpu";

    /** Later agent rows nest their figures, and the site's own export puts them under "metrics". */
    private static final Map<String, String> NESTED = Map.of(
            "output_tput_tps", "/throughput/output/tokens_per_second",
            "duration_seconds", "/throughput/duration_seconds",
            "output_tput_per_gpu", "/throughput/per_gpu/output_tput_tps",
            "mean_input_tokens", "/tokens/input/mean",
            "mean_output_tokens_actual", "/tokens/output_actual/mean");

    @Override
    public String name() {
        return "inferencex";
    }

    @Override
    public Fit fit(Source source) {
        return Fit.EXACT.when(JsonValues.objects(source).stream().anyMatch(InferenceX::isRow));
    }

    private static boolean isRow(Node row) {
        return row.get("conc").exists()
                && JsonValues.first(
                                row,
                                "/tput_per_gpu",
                                "/metrics/tput_per_gpu",
                                "/request_metrics",
                                "/num_requests_total")
                        .present();
    }

    @Override
    public Reading read(Source source) {
        Claims claims = new Claims();
        RepeatGroups runs = new RepeatGroups(source);
        JsonValues.objects(source).stream().filter(InferenceX::isRow).forEach(row -> runs.add(entry(row, claims), ""));
        if (runs.isEmpty()) {
            throw Failure.input("%s: no row of an InferenceX aggregate is in it", source.name());
        }
        Caveat glossary = ToolReading.glossary(
                "Its times are in seconds and its rates are for each GPU; here they are in milliseconds and for the whole server. Its"
                        + " tput_per_gpu counts prompt tokens too. Its interactivity is tokens a second for one user. With fixed lengths, its"
                        + " workflows draw each length between 80% and 100% of the stated one.");
        return runs.reading("InferenceX", claims.list(), List.of(glossary));
    }

    private static Benchmark entry(Node row, Claims claims) {
        boolean agent = row.get("num_requests_total").exists()
                || row.get("benchmark_type").textOr("").startsWith("agentic");
        StatedFigures stated = new StatedFigures(0);
        for (Metric time : Metric.TIMES) {
            // An agent row's ITL is a copy of its time per token, and no gap between chunks.
            for (String statistic : agent && time == Metric.ITL
                    ? List.<String>of()
                    : List.of("mean", "median", "p50", "std", "p75", "p90", "p95", "p99", "p99.9")) {
                Node nested = row.at("/request_metrics/latency/" + time.id() + "/" + statistic);
                stated.put(
                        time.key(statistic), nested.present() ? nested : figure(row, statistic + "_" + time.id()), 1e3);
            }
        }
        stated.put(Run.COMPLETED, row.get("num_requests_successful"), 1)
                .put(Run.DURATION, figure(row, "duration_seconds"), 1);
        stated.check(claims);
        checkDerived(row, agent, claims);
        row.members().values().stream()
                .filter(member -> !member.pointer().matches(".*/(" + SETTING + "|conc|isl|osl|id|is_multinode)"))
                .forEach(member -> claims.rest(member, "nothing in the file checks it"));

        double completed = stated.value(Run.COMPLETED);
        double input = number(row, "mean_input_tokens");
        double output = number(row, "mean_output_tokens_actual");
        // The total also counts the warm-up, where the row says how many that was.
        double failed = Stats.known(
                JsonValues.number(row.at("/request_accounting/records_error_dropped")),
                number(row, "num_requests_total") - completed);
        Run run = stated.run(completed + failed)
                .with(
                        Metric.OUTPUT_THROUGHPUT.id(),
                        Stats.known(
                                number(row, "output_tput_tps"), number(row, "output_tput_per_gpu") * outputGpus(row)))
                .with(Run.INPUT_TOKENS, Math.rint(completed * input))
                .with(Run.OUTPUT_TOKENS, Math.rint(completed * output));
        return new Benchmark(
                Workloads.filledFrom(workload(row, agent), run),
                setup(row),
                run,
                stated.highestPercentile(),
                stated.findings());
    }

    private static void checkDerived(Node row, boolean agent, Claims claims) {
        if (agent) {
            double rate = number(row, "num_requests_successful")
                    * number(row, "mean_output_tokens_actual")
                    / number(row, "duration_seconds");
            agrees(
                    claims,
                    figure(row, "output_tput_tps"),
                    rate,
                    "the completed requests times their mean length, over the duration");
            return;
        }
        for (String statistic : List.of("mean", "median", "p90", "p99")) {
            agrees(
                    claims,
                    figure(row, statistic + "_intvty"),
                    1 / number(row, statistic + "_tpot"),
                    "one over the time per token");
        }
    }

    /** The row's formulas have changed over time and it does not say its version, so a difference proves nothing. */
    private static void agrees(Claims claims, Node published, double value, String note) {
        if (published.json().isNumber() && Math.abs(JsonValues.number(published) / value - 1) < 1e-3) {
            claims.consistent(published, value, 2e-3 * Math.abs(value), note);
        }
    }

    /** The GPUs by which the row divides its output throughput. */
    private static double outputGpus(Node row) {
        double prefill = number(row, "num_prefill_gpu");
        double decode = number(row, "num_decode_gpu");
        if (row.get("tp").present()) {
            return number(row, "tp") * Stats.known(number(row, "pp"), 1) * Stats.known(number(row, "pcp_size"), 1);
        }
        // Split servers divide by the decoding GPUs, apart from some rows whose two rates add up to the total.
        double sum = number(row, "input_tput_per_gpu") + number(row, "output_tput_per_gpu");
        boolean byAll = row.get("disagg").textOr("").equals("true")
                && prefill != decode
                && Math.abs(sum / number(row, "tput_per_gpu") - 1) < 1e-6;
        return byAll ? prefill + decode : decode > 0 ? decode : prefill > 0 ? prefill : Double.NaN;
    }

    private static Workload workload(Node row, boolean agent) {
        Workload workload = Workload.UNKNOWN
                .withLoad(Double.POSITIVE_INFINITY, JsonValues.limit(row.get("conc")))
                .stated(Workload.TOOL, "inferencex");
        if (agent) {
            return workload.stated(
                    Workload.DATASET, Fmt.line(row.get("scenario_type").textOr("agentic-coding")));
        }
        return Workloads.random(workload, number(row, "isl"), number(row, "osl"), Basis.STATED)
                .with(BenchFlags.SGLANG_RATIO, "0.8", Basis.ASSUMED);
    }

    private static Setup setup(Node row) {
        Setup setup = Setup.UNKNOWN
                .stated(
                        Setup.GPU,
                        Fmt.line(JsonValues.first(row, "/hw", "/hardware").textOr("")))
                .stated(Setup.MODEL, Fmt.line(row.get("model").textOr("")))
                .stated(Setup.ENGINE, Fmt.line(row.get("framework").textOr("")));
        for (Map.Entry<String, Node> member : row.members().entrySet()) {
            if (member.getKey().matches(SETTING)) {
                setup = setup.stated(member.getKey(), Fmt.line(JsonValues.text(member.getValue())));
            }
        }
        return setup;
    }

    private static Node figure(Node row, String name) {
        return JsonValues.first(
                row, "/metrics/" + name, "/request_metrics" + NESTED.getOrDefault(name, "/" + name), "/" + name);
    }

    private static double number(Node row, String name) {
        double value = JsonValues.number(figure(row, name));
        return Double.isFinite(value) ? value : Double.NaN;
    }
}
