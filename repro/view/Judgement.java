package repro.view;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import repro.analysis.Claim;
import repro.analysis.Stats;
import repro.analysis.Units;
import repro.base.Fmt;
import repro.check.Severity;
import repro.check.Warning;
import repro.limit.Placements.Placed;
import repro.page.FirstScreen.Tone;
import repro.report.Finding;
import repro.result.Run;
import repro.study.Gist;
import repro.study.Study;

/** Whether a study holds, as its first screen says it. A fault overrules whatever the study would say of itself. */
final class Judgement {
    /** Among what a judgement covers, if it says how near the physical limit the study is. */
    static final String LIMIT = "the limit";

    private static final List<String> UNEXPLAINED =
            List.of(Warning.ABOVE_PLAIN_DECODING.id(), Warning.DOES_NOT_FIT.id());
    private static final List<String> OF_THE_LIMIT =
            List.of(Warning.ABOVE_PLAIN_DECODING.id(), Warning.BEYOND_THE_LIMIT.id());

    private Judgement() {}

    /** Empty for a sound measurement of our own, whose figures are the answer. */
    static Optional<Gist> of(Study study, List<Finding> findings) {
        Gist gist = study.gist().covering(List.of());
        List<String> invalid = study.result().invalid();
        if (!invalid.isEmpty()) {
            return Optional.of(gist.judged(
                    Tone.BAD, "The run is invalid", "Its figures cannot be used: " + invalid.getFirst() + "."));
        }
        return findings.stream()
                .filter(finding -> finding.severity() == Severity.SERIOUS
                        && !(finding.id().equals(Warning.MOSTLY_FAILED.id()) && losesWork(study)))
                .findFirst()
                .map(serious -> gist.tone() == Tone.BAD ? gist : told(gist, Tone.BAD, serious))
                .or(() -> study.mismatches().stream()
                        .findFirst()
                        .map(first ->
                                gist.judged(Tone.BAD, "It does not agree with itself", contradiction(study, first))))
                .or(() -> findings.stream()
                        .filter(finding -> finding.warns() && UNEXPLAINED.contains(finding.id()))
                        .findFirst()
                        .map(finding -> told(gist, Tone.UNSURE, finding)))
                .or(() -> Optional.of(gist).filter(own -> !own.verdict().isEmpty()))
                .or(() -> study.result().live() ? Optional.empty() : Optional.of(byChecks(study, gist, findings)));
    }

    /** How near the physical limit it is, in a sentence without its full stop. */
    static Optional<String> nearness(Study study) {
        return study.limits()
                .nearestTheLimit()
                .flatMap(Placed::main)
                .map(nearest -> Fmt.of(
                        "It reaches %s%s of the most that this hardware can give without speculation%s",
                        study.limits().placed().size() > 1 ? "up to " : "",
                        Units.ofLimit(nearest.share()),
                        Double.isFinite(nearest.speed().streams())
                                        || !nearest.speed().writes()
                                ? ""
                                : ", with any number of requests at once; it does not say how many ran"));
    }

    /** Whether its own answer says where work is lost. */
    static boolean losesWork(Study study) {
        return study.result().live() && study.gist().covers().contains(Gist.LOSSES);
    }

    /** A sentence on the requests that failed; empty if none did. */
    static String failures(Study study) {
        double failed = total(study, Run.FAILED);
        return failed > 0
                ? Fmt.of(
                        "%.0f of %.0f requests failed, and the figures cover the others.",
                        failed, failed + total(study, Run.COMPLETED))
                : "";
    }

    private static Gist told(Gist gist, Tone tone, Finding finding) {
        return gist.judged(tone, finding.sentence(), finding.text())
                .covering(OF_THE_LIMIT.contains(finding.id()) ? List.of(LIMIT) : List.of());
    }

    private static String contradiction(Study study, Claim first) {
        return Fmt.of(
                "The file's own data contradicts %d of its %s. At %s it says %s%s.",
                study.mismatches().size(),
                Fmt.count(study.claims().size(), "number"),
                first.claim(),
                brief(first.published(), first.recomputed()),
                first.recomputed().isEmpty()
                        ? ""
                        : ", and its data gives " + brief(first.recomputed(), first.published()));
    }

    /** Without its long tail of digits, if it differs from the other all the same. */
    private static String brief(String value, String other) {
        UnaryOperator<String> cut =
                text -> text.matches("\\d+\\.\\d{7,}") ? Fmt.number(Double.parseDouble(text)) : text;
        return Fmt.line(cut.apply(value).equals(cut.apply(other)) ? value : cut.apply(value));
    }

    private static double total(Study study, String key) {
        return Stats.sum(Stats.of(study.result().points(), point -> Stats.sum(point.values(key))));
    }

    private static Gist byChecks(Study study, Gist gist, List<Finding> findings) {
        int recomputed =
                Claim.withStatus(study.claims(), Claim.Status.RECOMPUTED).size();
        boolean rows = recomputed > 0
                && study.result().points().stream()
                        .flatMap(point -> point.runs().stream())
                        .anyMatch(run -> !run.requests().isEmpty());
        Tone tone = rows ? Tone.GOOD : Tone.UNSURE;
        String why = rows
                ? Fmt.of(
                        "%d of its %s were worked out again from its requests, and none is contradicted.",
                        recomputed, Fmt.count(study.claims().size(), "number"))
                : "Nothing in it is contradicted, but it lacks the raw times that its figures could be worked out from.";
        // These notes say why a speed past the limit can be true, or what a limit would need.
        String note = findings.stream()
                .filter(finding -> !finding.warns()
                        && List.of(Warning.ABOVE_PLAIN_DECODING.id(), Warning.LIMIT_UNKNOWN.id())
                                .contains(finding.id()))
                .map(Finding::text)
                .findFirst()
                .orElse("");
        return nearness(study)
                .map(words -> gist.judged(
                                tone,
                                words,
                                study.limits().nearestTheLimit().orElseThrow().share() > 1 && !note.isEmpty()
                                        ? note
                                        : why)
                        .covering(List.of(LIMIT)))
                .orElseGet(() -> gist.judged(
                        tone,
                        rows ? "It agrees with its own data" : "The file alone cannot show whether it holds",
                        (why + " " + note).strip()));
    }
}
