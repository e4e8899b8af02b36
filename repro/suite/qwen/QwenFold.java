package repro.suite.qwen;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Json;
import repro.base.Node;
import repro.runner.Plan;
import repro.runner.Provenance;
import repro.runner.UnitLog;

/** Folds one pass's journal into a record of the publisher's format. */
final class QwenFold {
    private QwenFold() {}

    static ObjectNode record(Plan plan, UnitLog log) {
        ObjectNode record = Json.object();
        List<ObjectNode> rows = log.rows("row").stream().map(UnitLog::content).toList();
        record.set("rows", Json.tree(rows));
        Derived derived = Derived.of(new Node("the journal", "", record));
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i).setAll((ObjectNode) Json.tree(derived.row(derived.rows().get(i))));
        }
        ObjectNode identity = record.putObject("run_identity")
                .put("api_mode", "chat")
                .put(
                        "base_url",
                        plan.engine().launched() ? "launched" : plan.engine().target());
        identity.put("created_at_utc", log.row("begin").get("started").text())
                .put("model", Provenance.fact(List.of(log), "model"));
        identity.put("max_tokens", QwenReplay.maxTokens(plan))
                .put("seed", QwenReplay.SEED)
                .put("prompt_count", rows.size())
                .set("request_extra", QwenReplay.requestExtra(plan));
        identity.putObject("suite").put("suite_id", QwenReplay.prompts(plan).suiteId());
        record.set("summary", Json.tree(derived.summaries()));
        record.set("prompt_sha256s", Json.tree(derived.hashes("prompt_sha256")));
        record.set("output_sha256s", Json.tree(derived.hashes("sha256")));
        boolean passed = derived.gateFailures().isEmpty() && log.rows("failure").isEmpty();
        record.set(
                "realistic_final_gate",
                ((ObjectNode) Json.tree(derived.gate())).put("passed", passed).put("metric_tokens", derived.window()));
        record.set("fresh_response_validity", ((ObjectNode) Json.tree(derived.validity())).put("valid", passed));
        ObjectNode repro = Provenance.attach(record, plan, List.of(log));
        repro.set(
                "failures",
                Json.tree(log.rows("failure").stream().map(UnitLog::content).toList()));
        if (QwenReplay.prompts(plan).arePublished()) {
            List<String> published = Prompts.publishedHashes("output_sha256s");
            repro.put(
                    "same_text_as_published",
                    rows.stream()
                            .filter(row -> published.contains(row.get("sha256").asText()))
                            .count());
        }
        return record;
    }
}
