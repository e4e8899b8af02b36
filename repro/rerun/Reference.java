package repro.rerun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import repro.base.Json;
import repro.base.Node;
import repro.check.Severity;
import repro.limit.Known;
import repro.limit.Placements;
import repro.page.Section;
import repro.report.Finding;
import repro.result.Point;
import repro.result.Result;
import repro.result.Run;
import repro.runner.Plan;
import repro.study.Gist;
import repro.study.Study;
import repro.summary.ResultDocument;
import repro.view.Origin;
import repro.view.Published;

/**
 * What a rerun is judged against. It is saved in the plan, so that the run can be resumed where the file is not at
 * hand. It holds the file's figures and none of its rows.
 *
 * @param name the file's name
 * @param source where the file says that its figures were published
 * @param says its main result, in a sentence
 * @param document its points, as {@link ResultDocument} stores them
 * @param warnings what an audit of it warns of
 * @param metrics the user's choice of the metrics that decide
 */
public record Reference(
        String name,
        String source,
        String says,
        JsonNode document,
        List<Finding> warnings,
        List<String> metrics,
        Recovered recovered) {
    private static final String KEY = "reference";

    /** What was worked out before the run: the flags, the check of the input tokens, and what to know about them. */
    public record Recovered(List<RecoveredFact> facts, List<TokenCheck> inputTokens, List<Finding> findings) {}

    static Reference of(String name, Study study, List<Point> points, List<String> metrics, Recovered recovered) {
        Stream<Finding> mismatch = study.mismatches().isEmpty()
                ? Stream.empty()
                : Stream.of(Finding.of(
                        "published-mismatch",
                        Severity.WARNING,
                        "The file has a mismatch",
                        "%s 'repro audit' shows each.",
                        study.claimsSentence()));
        return new Reference(
                name,
                study.source(),
                study.gist().says(),
                ResultDocument.write(new Result(study.kind(), points)
                        .withEachPoint(point -> point.withEachRun(run -> stating(run, metrics)))),
                Stream.concat(mismatch, study.findings().stream().filter(Finding::warns))
                        .map(finding -> finding.withText(Untrusted.withoutFolders(finding.text())))
                        .toList(),
                metrics,
                recovered);
    }

    /** A metric that the user chose may be one that is not otherwise stored. */
    private static Run stating(Run run, List<String> keys) {
        Run more = run;
        for (String key : keys) {
            more = more.with(key, run.value(key));
        }
        return more;
    }

    /** The reference in a plan, if the plan is of a rerun. */
    public static Optional<Reference> in(Plan plan) {
        return Optional.of(plan.work().get(KEY))
                .filter(Node::present)
                .map(stored -> FirstReference.upgraded(stored).as(Reference.class));
    }

    /** Adds itself to the workload of a plan, in place of any that is there. */
    void addTo(ObjectNode workload) {
        workload.set(KEY, Json.tree(this));
    }

    Result result() {
        return ResultDocument.read(new Node("run.json", "/plan/workload/" + KEY + "/document", document));
    }

    /** How long one run of each of its points took; NaN if any does not say. */
    public double durationS() {
        return result().points().stream()
                .mapToDouble(point -> point.value(Run.DURATION))
                .sum();
    }

    /** Its own tables and figures are in the report of {@code repro audit}. */
    Published published(Section recovery) {
        return new Published(
                "Does the result in " + name + " hold?",
                Gist.of(says, ""),
                findings(),
                List.of(),
                new Origin(source, source, result().setup(), "", List.of(recovery)));
    }

    /** What the user should read before the run begins. */
    public String text() {
        String text = (recovered.facts.isEmpty()
                        ? ""
                        : RecoveredFact.table(recovered.facts).plain() + "\n")
                + lines(findings());
        return text.isEmpty() ? "" : text + "\n";
    }

    /** What to know about the file and about its replay, the worst first. */
    public List<Finding> findings() {
        return Finding.worstFirst(
                Stream.concat(recovered.findings.stream(), warnings.stream()).toList());
    }

    static String lines(List<Finding> findings) {
        return findings.stream().map(Finding::listed).collect(Collectors.joining());
    }

    /** The keys that a dry run adds to --json: those of a rerun, the findings, and the published points to be replayed. */
    public ObjectNode planJson() {
        ObjectNode json = json().set("findings", Json.tree(findings()));
        return json.set("points", Placements.of(result(), Known.NOTHING).json());
    }

    /** The keys that a rerun adds to --json. */
    ObjectNode json() {
        ObjectNode json = Json.object().put("reference", name);
        json.set("facts", Json.tree(recovered.facts));
        return json.set("input_tokens", Json.tree(recovered.inputTokens));
    }
}
