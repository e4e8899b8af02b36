package repro.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.base.Fmt;
import repro.base.Json;
import repro.report.Finding;
import repro.study.Side;

/** What a command prints: an object for scripts, and text for a terminal. */
final class Summary {
    private static final int SHOWN_MISMATCHES = 10;

    private Summary() {}

    static ObjectNode json(Side side, List<Finding> findings, Path folder) {
        ObjectNode json = Json.object()
                .put("suite", side.first().kind())
                .put("answer", side.first().answer());
        json.setAll((ObjectNode) Json.tree(side.first().headline()));
        ObjectNode counts = json.putObject("claims");
        List<Claim> claims = side.claims();
        Stream.of(Claim.Status.values())
                .forEach(status -> counts.put(
                        status.toString(), Claim.withStatus(claims, status).size()));
        json.set(
                "mismatches",
                Json.tree(Claim.withStatus(claims, Claim.Status.MISMATCH).stream()
                        .map(Claim::claim)
                        .toList()));
        json.set("invalid", Json.tree(side.invalid()));
        json.set("findings", Json.tree(findings));
        return json.put("out", folder.toString());
    }

    static String text(
            String title, String answer, String table, List<Finding> findings, List<Claim> claims, Path folder) {
        StringBuilder text = new StringBuilder(Fmt.line(title) + "\n\n" + Fmt.wrap(answer, "") + "\n");
        text.append(table.isEmpty() ? "" : table + "\n");
        findings.forEach(finding -> text.append(Fmt.wrap("- " + finding.title() + ". " + finding.text(), "  ")));
        List<Claim> mismatches = Claim.withStatus(claims, Claim.Status.MISMATCH);
        text.append(mismatches.isEmpty() ? "" : "\n");
        mismatches.stream()
                .limit(SHOWN_MISMATCHES)
                .forEach(claim -> text.append(Fmt.line(Fmt.of(
                                "MISMATCH %s: published %s%s (%s)",
                                claim.claim(),
                                claim.published(),
                                claim.recomputed().isEmpty() ? "" : ", recomputed " + claim.recomputed(),
                                claim.note())))
                        .append('\n'));
        if (mismatches.size() > SHOWN_MISMATCHES) {
            text.append("claims.csv has the other ")
                    .append(mismatches.size() - SHOWN_MISMATCHES)
                    .append(".\n");
        }
        return text + "\nReport: " + folder.resolve("report.html") + "\n";
    }
}
