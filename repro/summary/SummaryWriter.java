package repro.summary;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import repro.base.Json;
import repro.base.Progress;
import repro.report.Finding;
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
        ObjectNode json = ResultDocument.write(
                Redaction.of(run.result()).withEachPoint(point -> point.withEachRun(Redaction::ofFaults)));
        json.put("fails_audit", run.fails());
        ArrayNode warnings = json.putArray("warnings");
        // A finding's text may quote a server, so only its title is kept.
        run.findings().stream()
                .filter(Finding::warns)
                .forEach(finding -> warnings.addObject()
                        .put("id", finding.id())
                        .put("severity", finding.severity().toString())
                        .put("title", finding.title()));
        // The long list goes last.
        return json.set("points", json.remove("points"));
    }
}
