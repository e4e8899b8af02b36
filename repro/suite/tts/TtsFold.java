package repro.suite.tts;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import repro.base.Fmt;
import repro.base.Json;
import repro.base.Node;
import repro.result.Setup;
import repro.runner.Plan;
import repro.runner.Provenance;
import repro.runner.UnitLog;

/** Folds one set of trials into a record of the publisher's format. */
final class TtsFold {
    private TtsFold() {}

    static ObjectNode record(Plan plan, UnitLog log) {
        List<Node> trials = log.rows("trial");
        ObjectNode record = Json.object()
                .put("started", log.row("begin").get("started").text())
                .put("scope", "A rerun by repro. It measures timing, not speech quality.");
        record.set(
                "trials",
                Json.tree(
                        trials.stream().map(row -> row.get("published").json()).toList()));
        record.set(
                "audio_comparisons",
                Json.tree(log.rows("comparison").stream().map(UnitLog::content).toList()));
        ObjectNode repro = Provenance.attach(record, plan, List.of(log));
        String model = trials.stream()
                .flatMap(row -> Trial.events(row.get("published"), "ready").stream())
                .map(ready -> Fmt.line(ready.get("model").textOr("")))
                .filter(name -> !name.isEmpty())
                .map(name -> name.equals(SocketProtocol.MODEL)
                        ? new TtsSuite().setup().fact(Setup.MODEL)
                        : name)
                .distinct()
                .collect(joining(Setup.MIXED));
        if (!model.isEmpty()) {
            repro.withObjectProperty("setup").put(Setup.MODEL, model);
        }
        repro.put(
                        "sample_rate_assumed",
                        trials.getFirst().get("sample_rate_assumed").flag())
                .set(
                        "trials",
                        Json.tree(trials.stream()
                                .map(row -> row.get("extra").json())
                                .toList()));
        return record;
    }
}
