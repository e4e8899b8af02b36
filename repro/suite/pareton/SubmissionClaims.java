package repro.suite.pareton;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import repro.analysis.Claim;
import repro.analysis.Claim.Status;
import repro.audit.Claims;
import repro.base.Fmt;
import repro.base.Node;

/** Checks what a submission page says against itself, and its paths against the rules. */
final class SubmissionClaims {
    static final String SCORE_NEEDS =
            "each prompt's token times on the baseline and on the candidate, in all repetitions";

    private final Claims claims = new Claims();
    private final Submission page;

    private SubmissionClaims(Submission page) {
        this.page = page;
    }

    static List<Claim> of(Submission page) {
        SubmissionClaims audit = new SubmissionClaims(page);
        audit.stages();
        audit.score();
        audit.artifacts();
        audit.surface();
        return audit.claims.list();
    }

    private void stages() {
        int done = 0;
        for (String phase : Submission.STAGES.stream()
                .map(Submission.Stage::phase)
                .distinct()
                .toList()) {
            List<Submission.Stage> members = Submission.STAGES.stream()
                    .filter(stage -> stage.phase().equals(phase))
                    .toList();
            long described = members.stream()
                    .filter(stage -> page.reached().containsKey(stage.name()))
                    .count();
            done += (int) described;
            List<String> shown = page.find(Pattern.quote(phase) + "\\s+(\\d+/\\d+)");
            if (!shown.isEmpty()) {
                same(
                        "stages_" + phase.toLowerCase(Locale.ROOT).replaceFirst(" .*", ""),
                        shown.getFirst(),
                        described + "/" + members.size(),
                        Status.RECOMPUTED,
                        "counted from the stages that the page describes");
            }
        }
        String counted = done + "/" + Submission.STAGES.size();
        page.find("(\\d+/\\d+) stages")
                .forEach(shown -> same(
                        "stages",
                        shown,
                        counted,
                        Status.RECOMPUTED,
                        "counted from the stages that the page describes"));
        for (String shown : page.find("(\\d+ of \\d+) stages")) {
            if (shown.equals(counted.replace("/", " of "))
                    || !page.state().matches("Rejected|Disqualified|Infra failed")) {
                same(
                        "stages_in_head",
                        shown,
                        counted.replace("/", " of "),
                        Status.RECOMPUTED,
                        "counted from the stages that the page describes");
            } else {
                claims.add(
                        "stages_in_head",
                        shown,
                        "",
                        Status.UNVERIFIABLE,
                        "how the head counts a halted submission is not known");
            }
        }
    }

    private void score() {
        double score = page.score();
        if (Double.isNaN(score)) {
            return;
        }
        claims.add(
                "score",
                page.detail("scored", "score").textOr(""),
                "",
                Status.UNVERIFIABLE,
                "not published: " + SCORE_NEEDS);
        Map<String, String> places = new TreeMap<>(Map.of(
                "score_shown",
                "Round score\\s+(-?\\d+\\.\\d+)",
                "score_in_round_line",
                "Round \\d+: scored\\W+?(-?\\d+\\.\\d+)"));
        places.forEach((name, regex) -> page.find(regex)
                .forEach(shown -> same(
                        name,
                        shown,
                        Fmt.of("%." + new BigDecimal(shown).scale() + "f", score),
                        Status.CONSISTENT,
                        "the full score, rounded")));
        page.find("Round (\\d+): scored")
                .forEach(round -> same(
                        "round",
                        round,
                        page.detail("scored", "ordinal").textOr(""),
                        Status.CONSISTENT,
                        "the round of the last stage"));
    }

    private void artifacts() {
        String hash = page.detail("fetched", "patch_hash").textOr("");
        same(
                "patch_hash",
                page.detail("verified", "patch_hash").textOr(""),
                hash,
                Status.CONSISTENT,
                "the same in the stages fetched and verified; the patch itself is not on the page");
        same(
                "image_tag",
                after(page.detail("built", "image_tag"), ':'),
                hash.replace("sha256:", ""),
                Status.CONSISTENT,
                "the image is tagged with the patch's hash");
        String digest = page.detail("image_pushed", "image_digest").textOr("");
        same(
                "image_digest",
                after(page.detail("image_pushed", "image_ref"), '@'),
                digest,
                Status.CONSISTENT,
                "one image digest throughout");
        same(
                "image_digest_built",
                after(page.detail("built", "image_ref"), '@'),
                digest,
                Status.CONSISTENT,
                "one image digest throughout");
        bound(
                "payment_block",
                page.detail("committed", "payment_block"),
                page.detail("committed", "commit_block").numberOrNaN(),
                "paid no later than committed");
        bound(
                "patch_size",
                page.detail("fetched", "size"),
                page.reached().containsKey("verified") ? PathRules.sglang().maxBytes() : Double.NaN,
                "within the limit of 5 MiB");
        page.find("Settled in\\s+([^\\n]+)")
                .forEach(time -> claims.add(
                        "settled_in", time, "", Status.UNVERIFIABLE, "the page's text lacks the stages' times"));
    }

    private void surface() {
        PathRules rules = PathRules.sglang();
        boolean sglang = page.files().stream().anyMatch(rules::allows);
        for (String path : page.files()) {
            if (sglang) {
                same(
                        "surface:" + path,
                        "allowed",
                        rules.refusal(path).orElse("allowed"),
                        Status.RECOMPUTED,
                        "the surface gate, by SGLang's rules");
            } else {
                claims.add(
                        "surface:" + path,
                        "allowed",
                        "",
                        Status.UNVERIFIABLE,
                        "a patch to another engine, whose rules repro does not have");
            }
        }
    }

    /** A claim that two texts are equal. A page that lacks either makes none. */
    private void same(String name, String published, String expected, Status ifEqual, String note) {
        if (!published.isEmpty() && !expected.isEmpty()) {
            claims.add(name, published, expected, published.equals(expected) ? ifEqual : Status.MISMATCH, note);
        }
    }

    private void bound(String name, Node value, double most, String note) {
        if (value.present() && Double.isFinite(most)) {
            claims.add(name, value.textOr(""), "", value.number() <= most ? Status.CONSISTENT : Status.MISMATCH, note);
        }
    }

    private static String after(Node reference, char mark) {
        String text = reference.textOr("");
        return text.substring(text.lastIndexOf(mark) + 1);
    }
}
