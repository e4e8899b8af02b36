package repro.summary;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import repro.base.Json;
import repro.base.Progress;
import repro.base.Sha256;
import repro.report.Finding;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Study;

/** Writes summary.json. docs/run-folder.md describes its keys. */
public final class SummaryWriter {

    private SummaryWriter() {}

    /** Older folders had no summary, so a file of that name may be the user's own. Such a file is left alone. */
    public static void save(Study run, Path folder) {
        Path file = folder.resolve(SummaryFile.FILE);
        if (Files.exists(file) && !SummaryFile.isAt(file)) {
            Progress.say("%s is not repro's, so no summary was written; move it away, and resume the run.", file);
        } else {
            Json.write(file, json(run));
        }
    }

    public static ObjectNode json(Study run) {
        Result result = Redaction.of(run.result());
        ObjectNode json = Json.object()
                .put("format", SummaryFile.FORMAT)
                .put("version", SummaryFile.VERSION)
                .put("suite", result.kind())
                .put("workload_sha256", workloadHash(result));
        Setup common = result.setup();
        json.set("setup", byBasis(common.facts()));
        json.put("fails_audit", run.fails());
        ArrayNode warnings = json.putArray("warnings");
        // A finding's text may quote a server, so only its title is kept.
        run.findings().stream()
                .filter(Finding::warns)
                .forEach(finding -> warnings.addObject()
                        .put("id", finding.id())
                        .put("severity", finding.severity().toString())
                        .put("title", finding.title()));
        json.set(
                "points",
                Json.tree(result.points().stream().map(p -> point(p, common)).toList()));
        return json;
    }

    /** Covers what was asked for. Lengths that were asked for are among the settings, and measured ones vary. */
    static String workloadHash(Result result) {
        return Sha256.of(Json.tree(result.points().stream()
                        .map(point -> workload(point.workload()).remove(List.of("input_len", "output_len")))
                        .map(JsonNode::toString)
                        .distinct()
                        .sorted()
                        .toList())
                .toString());
    }

    private static ObjectNode point(Point point, Setup common) {
        ObjectNode json = Json.object().set("workload", workload(point.workload()));
        Map<String, Fact> own = new TreeMap<>(point.setup().facts());
        own.keySet().removeAll(common.facts().keySet());
        if (!own.isEmpty()) {
            json.set("setup", byBasis(own));
        }
        json.set(
                "repeats",
                Json.tree(point.runs().stream().map(SummaryWriter::run).toList()));
        json.set(
                "headlines",
                Json.tree(
                        point.headlines().stream().map(SummaryWriter::headline).toList()));
        return json;
    }

    private static ObjectNode workload(Workload workload) {
        ObjectNode json = Json.object();
        json.set("request_rate", number(workload.requestRate()));
        json.set("max_concurrency", number(workload.maxConcurrency()));
        json.set("requests", number(workload.count()));
        json.set("input_len", number(workload.inputLen()));
        json.set("output_len", number(workload.outputLen()));
        return json.set("settings", byBasis(workload.settings()));
    }

    private static ObjectNode run(Run run) {
        ObjectNode json = Json.object();
        ObjectNode metrics = json.putObject("metrics");
        Stream.concat(Run.SUMMARY_KEYS.stream(), run.stated().keySet().stream()).forEach(key -> {
            double value = run.value(key);
            if (Double.isFinite(value)) {
                metrics.set(key, number(value));
            }
        });
        if (run.rounding() > 0) {
            json.put("rounding", run.rounding());
        }
        ArrayNode conditions = json.putArray("conditions");
        run.conditions()
                .forEach(condition ->
                        conditions.addObject().put("name", condition.name()).put("fault", Redaction.fault(condition)));
        return json;
    }

    private static ObjectNode headline(Quantity quantity) {
        ObjectNode json = Json.object()
                .put("name", quantity.name())
                .put("label", quantity.label())
                .put("unit", quantity.unit())
                .put("higher_is_faster", quantity.faster() == Quantity.Faster.HIGHER)
                .put("deciding", quantity.deciding())
                .put("noisy_as", quantity.noisyAs())
                .put("rounding", quantity.rounding());
        json.set("known_noise", Json.tree(quantity.knownNoise().orElse(null)));
        ArrayNode observations = json.putArray("observations");
        quantity.observations()
                .forEach(o -> observations
                        .addArray()
                        .add(o.run())
                        .add(o.key())
                        .add(o.value())
                        .add(o.expected()));
        return json;
    }

    private static ObjectNode byBasis(Map<String, Fact> facts) {
        ObjectNode json = Json.object();
        facts.forEach(
                (name, fact) -> json.withObjectProperty(fact.basis().toString()).put(name, fact.value()));
        return json;
    }

    private static JsonNode number(double value) {
        if (Double.isInfinite(value)) {
            return Json.tree("inf");
        }
        return value == (long) value ? Json.tree((long) value) : Json.tree(value);
    }
}
