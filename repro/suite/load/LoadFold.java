package repro.suite.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import repro.analysis.Stats;
import repro.base.Json;
import repro.base.Node;
import repro.runner.Plan;
import repro.runner.Provenance;
import repro.runner.UnitLog;

/** Folds a journal into a record of the publisher's format. */
final class LoadFold {
    private static final List<String> PUBLISHED_FIELDS =
            List.of("send_t", "first_token_t", "done_t", "n_tokens", "ok", "error");

    private LoadFold() {}

    static ObjectNode record(Plan plan, List<UnitLog> logs) {
        ObjectNode record = Json.object();
        record.set("meta", meta(plan, logs));
        ObjectNode patterns = record.putObject("patterns");
        ObjectNode extras = Provenance.attach(record, plan, logs).putObject("runs");
        for (UnitLog log : logs) {
            Node run = log.row("run");
            List<Node> requests = log.rows("request").stream()
                    .sorted(Comparator.comparingDouble(
                            row -> row.get("planned_t").number()))
                    .toList();
            double startS = run.get("start_t").number();
            double wallS = Stats.max(
                    run.get("window_s").number(),
                    Stats.max(Stats.of(requests, row -> row.get("done_t").number() - startS)));
            ObjectNode entry = patterns.withObjectProperty(run.get("pattern").text())
                    .withArrayProperty("runs")
                    .addObject()
                    .put("wall_s", wallS);
            entry.putNull("samples_csv").set("arrival_seed", run.get("seed").json());
            entry.set(
                    "requests",
                    Json.tree(requests.stream()
                            .map(row -> UnitLog.content(row).retain(PUBLISHED_FIELDS))
                            .toList()));
            ObjectNode extra = UnitLog.content(run);
            extra.put(
                    "cached_requests",
                    requests.stream()
                            .filter(row -> row.get("cached_tokens").numberOrNaN() > 0)
                            .count());
            extra.put(
                    "timed_tokens",
                    requests.stream()
                            .mapToLong(row -> row.get("timed_tokens").integer())
                            .sum());
            for (int i = 0; i < requests.size(); i++) {
                Node paced = requests.get(i).get(LoadRun.PACED);
                if (paced.exists()) {
                    extra.withObjectProperty(LoadRun.PACED).set("" + i, paced.json());
                }
            }
            extras.set(
                    log.id(),
                    extra.set(
                            "planned_t",
                            Json.tree(Stats.of(
                                    requests, row -> row.get("planned_t").number()))));
        }
        List<LoadRun> runs = LoadRun.all(new Node("the journal", "", record));
        runs.forEach(LoadFold::derive);
        patterns.properties()
                .forEach(pattern -> ((ObjectNode) pattern.getValue()).setAll((ObjectNode) Json.tree(LoadClaims.summary(
                        Stats.of(runs, run -> run.pattern().equals(pattern.getKey()) ? run.busy() : Double.NaN)))));
        return record;
    }

    private static void derive(LoadRun run) {
        ObjectNode entry = (ObjectNode) run.node().json();
        int samples = run.samples().times().length;
        entry.setAll((ObjectNode) Json.tree(run.gpuFields()));
        entry.put("samples", samples > 0 ? samples : null).setAll((ObjectNode) Json.tree(run.counts()));
        entry.put("total_request_s", run.totalRequestS());
        // The long list goes last, after the fields that were counted from it.
        entry.set("requests", entry.remove("requests"));
        ((ObjectNode) run.live().json()).set("energy_j", Json.tree(run.samples().energyJ()));
    }

    private static ObjectNode meta(Plan plan, List<UnitLog> logs) {
        UnitLog first = logs.getFirst();
        String engine = Provenance.fact(logs, "engine");
        Node interval = first.row("window").at("/samples/interval_s");
        ObjectNode meta = Json.object()
                .put("gpu", interval.present() ? Provenance.fact(logs, "gpu") : null)
                .put("model", Provenance.fact(logs, "model"));
        meta.put("vllm_version", engine.startsWith("vllm ") ? engine.substring("vllm ".length()) : null)
                .put("timestamp", first.row("begin").get("started").text());
        meta.set("sampler_interval_s", Json.tree(interval.json()));
        meta.put(
                "gpu_busy_definition",
                "the share of samples in which any of the engine's GPUs had a utilisation above 0");
        meta.put("max_tokens", first.row("run").get("max_tokens").integer()).put("temperature", 0);
        return meta.put("hourly_rate_usd", plan.work().get("usd_per_hour").number());
    }
}
