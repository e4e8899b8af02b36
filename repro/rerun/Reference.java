package repro.rerun;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import repro.base.Fmt;
import repro.base.Json;
import repro.report.Finding;
import repro.result.Noise;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.runner.Plan;
import repro.study.Study;

/**
 * What a rerun is judged against. It is saved in the plan, so that the run can be resumed where the file is not at
 * hand. It holds the file's figures and none of its rows.
 *
 * @param name the file's name
 * @param source where the file says that its figures were published
 * @param says its main result, in a sentence
 * @param warnings what an audit of it warns of
 * @param metrics the user's choice of the metrics that decide
 */
public record Reference(
        String name,
        String source,
        String kind,
        String says,
        List<SavedPoint> points,
        List<Finding> warnings,
        List<String> metrics,
        Recovered recovered) {
    private static final String KEY = "reference";

    /** What was worked out before the run: the flags, the check of the input tokens, and what to know about them. */
    public record Recovered(List<RecoveredFact> facts, List<TokenCheck> inputTokens, List<Finding> findings) {}

    /** A {@link Point} in a form that JSON can hold. */
    public record SavedPoint(Workload workload, Setup setup, List<Run> runs, List<SavedQuantity> headlines) {}

    /** A {@link Quantity} in a form that JSON can hold. */
    public record SavedQuantity(
            String name,
            String label,
            String unit,
            Quantity.Faster faster,
            boolean deciding,
            List<Quantity.Observation> observations,
            @Nullable Noise knownNoise,
            String noisyAs,
            double rounding) {
        static SavedQuantity of(Quantity q) {
            return new SavedQuantity(
                    q.name(),
                    q.label(),
                    q.unit(),
                    q.faster(),
                    q.deciding(),
                    q.observations(),
                    q.knownNoise().orElse(null),
                    q.noisyAs(),
                    q.rounding());
        }

        Quantity quantity() {
            return new Quantity(
                    name,
                    label,
                    unit,
                    faster,
                    deciding,
                    observations,
                    Optional.ofNullable(knownNoise),
                    noisyAs,
                    rounding);
        }
    }

    static Reference of(String name, Study study, List<Point> points, List<String> metrics, Recovered recovered) {
        Stream<Finding> mismatch = study.mismatches().isEmpty()
                ? Stream.empty()
                : Stream.of(Finding.of(
                        "published-mismatch",
                        Finding.Severity.WARNING,
                        "The file has a mismatch",
                        "%s 'repro audit' shows each.",
                        study.claimsSentence()));
        return new Reference(
                name,
                study.source(),
                study.kind(),
                study.gist().says(),
                points.stream()
                        .map(point -> new SavedPoint(
                                point.workload(),
                                point.setup(),
                                point.runs().stream()
                                        .map(run -> summary(run, metrics))
                                        .toList(),
                                point.headlines().stream()
                                        .map(SavedQuantity::of)
                                        .toList()))
                        .toList(),
                Stream.concat(mismatch, study.findings().stream().filter(Finding::warns))
                        .map(finding -> finding.withText(Untrusted.withoutFolders(finding.text())))
                        .toList(),
                metrics,
                recovered);
    }

    private static Run summary(Run run, List<String> metrics) {
        Map<String, Double> figures = new TreeMap<>(run.stated());
        Stream.concat(Run.SUMMARY_KEYS.stream(), metrics.stream()).forEach(key -> figures.put(key, run.value(key)));
        return new Run(List.of(), figures, run.rounding(), run.conditions());
    }

    /** The reference in a plan, if the plan is of a rerun. */
    public static Optional<Reference> in(Plan plan) {
        return plan.work().get(KEY).present()
                ? Optional.of(plan.work().get(KEY).as(Reference.class))
                : Optional.empty();
    }

    /** Adds itself to the workload of a plan, in place of any that is there. */
    void addTo(ObjectNode workload) {
        workload.set(KEY, Json.tree(this));
    }

    Result result() {
        return new Result(
                kind,
                points.stream()
                        .map(point -> new Point(
                                point.workload,
                                point.setup,
                                point.runs,
                                point.headlines.stream()
                                        .map(SavedQuantity::quantity)
                                        .toList()))
                        .toList());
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
        return findings.stream()
                .map(finding -> Fmt.wrap("- " + finding.heading() + ". " + finding.text(), "  "))
                .collect(Collectors.joining());
    }

    /** The keys that a dry run adds to --json: those of a rerun, the findings, and the published points to be replayed. */
    public ObjectNode planJson() {
        ObjectNode json = json().set("findings", Json.tree(findings()));
        return json.set(
                "points", Json.tree(result().points().stream().map(Point::json).toList()));
    }

    /** The keys that a rerun adds to --json. */
    ObjectNode json() {
        ObjectNode json = Json.object().put("reference", name);
        json.set("facts", Json.tree(recovered.facts));
        return json.set("input_tokens", Json.tree(recovered.inputTokens));
    }
}
