package repro.suite.pareton;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Json;
import repro.base.Node;
import repro.base.Sha256;
import repro.runner.Plan;
import repro.runner.Provenance;
import repro.runner.UnitLog;

/** Folds one round's journal into the record of a race. */
final class RaceFold {
    private RaceFold() {}

    static ObjectNode record(Plan plan, UnitLog log) {
        ObjectNode record = Json.object()
                .put("format", Race.FORMAT)
                .put("max_tokens", plan.work().get("max_tokens").integer());
        Node patch = plan.work().get("patch");
        if (patch.present()) {
            record.put("patch_hash", "sha256:" + Sha256.of(patch.get("text").text()))
                    .put("commit", patch.get("commit").text());
        }
        ObjectNode result = record.putObject("result");
        record.set("prompts", plan.work().get("prompts").json());
        log.rows("lane")
                .forEach(row -> record.withObjectProperty("lanes")
                        .set(row.get("lane").text(), row.get("repetitions").json()));
        record.set("logprobs", log.row("quality").get("logprobs").json());
        Node root = new Node("the journal", "", record);
        result.setAll((ObjectNode) Json.tree(Race.of(root).result(Quality.of(root.get("logprobs")))));
        Provenance.attach(record, plan, List.of(log));
        return record;
    }
}
