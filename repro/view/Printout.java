package repro.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import repro.analysis.Claim;
import repro.base.Fmt;
import repro.base.Json;
import repro.check.Warning;
import repro.limit.Placements.Placed;
import repro.page.FirstScreen;
import repro.report.Finding;
import repro.result.Result;
import repro.study.Study;
import repro.verdict.Comparison;
import repro.verdict.ComparisonText;
import repro.verdict.CurveText;
import repro.verdict.Difference;
import repro.verdict.Ratio;
import repro.verdict.SameAnswers;

/** What a command prints: an object for scripts, and text for a terminal. */
public final class Printout {
    private static final int SHOWN_MISMATCHES = 10;

    /** Notes that say no more than that all went well, or how to read the file. */
    private static final List<String> ONLY_IN_THE_REPORT =
            List.of(Warning.OWN_SHARE.id(), Warning.BRIEF_PAUSES.id(), Warning.GLOSSARY.id());

    private Printout() {}

    /** The claims to tell of where checking them was not the question. */
    public static List<Claim> ifAnyMismatch(List<Claim> claims) {
        return Claim.withStatus(claims, Claim.Status.MISMATCH).isEmpty() ? List.of() : claims;
    }

    public static ObjectNode json(Study study, List<Finding> findings, Path folder) {
        ObjectNode json = Json.object().put("suite", study.kind()).put("answer", study.answer());
        json.setAll((ObjectNode) Json.tree(study.headline()));
        ObjectNode counts = json.putObject("claims");
        List<Claim> claims = study.claims();
        Stream.of(Claim.Status.values())
                .forEach(status -> counts.put(
                        status.toString(), Claim.withStatus(claims, status).size()));
        json.set("mismatches", mismatches(claims));
        Result result = study.result();
        if (result.points().stream().anyMatch(point -> !point.runs().isEmpty())) {
            json.set("points", study.limits().json());
        }
        Optional<Placed> nearest = study.limits().nearestTheLimit();
        json.set("limit_tok_s", Json.tree(nearest.map(Placed::limit).orElse(null)));
        json.set("share_of_limit", Json.tree(nearest.map(Placed::share).orElse(null)));
        json.set("invalid", Json.tree(result.invalid()));
        json.set("findings", Json.tree(findings));
        return json.put("out", folder.toString());
    }

    public static JsonNode mismatches(List<Claim> claims) {
        return Json.tree(Claim.withStatus(claims, Claim.Status.MISMATCH).stream()
                .map(Claim::claim)
                .toList());
    }

    /** Adds a comparison, and gives each of the rerun's points its own verdict. One that the reference lacks is not comparable. */
    public static void add(ObjectNode json, Comparison comparison) {
        json.put("verdict", comparison.verdict().toString());
        for (int i = 0; i < json.path("points").size(); i++) {
            ((ObjectNode) json.get("points").get(i))
                    .put("verdict", comparison.verdictAt(i).toString());
        }
        json.set("invalid", Json.tree(comparison.invalid()));
        json.set("missing_points", Json.tree(comparison.comparable() ? comparison.missing() : List.of()));
        json.set(
                "ratios",
                Json.tree(
                        comparison.ratiosOrHeadlines().stream().map(Ratio::json).toList()));
        json.set(
                "curves",
                Json.tree(comparison.curves().stream()
                        .map(curve -> new CurveText(curve).json())
                        .toList()));
        List<SameAnswers> answers = comparison.answers();
        json.putNull("answers");
        if (!answers.isEmpty()) {
            json.putObject("answers")
                    .put(
                            "compared",
                            answers.stream().mapToInt(SameAnswers::compared).sum())
                    .put(
                            "identical",
                            answers.stream().mapToInt(SameAnswers::identical).sum());
        }
        String method = new ComparisonText(comparison).method();
        json.put("method", method.isEmpty() ? null : method);
        json.set(
                "differences",
                Json.tree(comparison.setup().stream()
                        .filter(d -> d.status() != Difference.Status.SAME)
                        .toList()));
    }

    public static String text(
            FirstScreen top, String table, List<Finding> findings, List<Claim> claims, String closing, Path folder) {
        StringBuilder text = new StringBuilder(top.plain() + "\n");
        text.append(table.isEmpty() ? "" : table + "\n");
        findings.stream()
                .filter(finding -> !top.says(finding) && !ONLY_IN_THE_REPORT.contains(finding.id()))
                .forEach(finding -> text.append(finding.listed()));
        text.append(claims.isEmpty() ? "" : "\n" + ClaimSections.sentence(claims) + "\n");
        List<Claim> mismatches = Claim.withStatus(claims, Claim.Status.MISMATCH);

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
        return text.toString().stripTrailing() + "\n" + (closing.isEmpty() ? "" : "\n" + Fmt.wrap(closing, ""))
                + "\nReport: " + folder.resolve("report.html") + "\n";
    }
}
