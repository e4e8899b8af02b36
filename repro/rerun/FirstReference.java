package repro.rerun;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import repro.base.Node;
import repro.result.Condition;
import repro.result.Fact;
import repro.result.Noise;
import repro.result.Point;
import repro.result.Quantity;
import repro.result.Result;
import repro.result.Run;
import repro.result.Setup;
import repro.result.Workload;
import repro.summary.ResultDocument;

/** The form, with no version, in which the first release of reruns stored the published points in a plan. */
final class FirstReference {
    private record OldPoint(Workload workload, OldSetup setup, List<OldRun> runs, List<OldQuantity> headlines) {}

    private record OldSetup(Map<String, Fact> facts) {}

    private record OldRun(Map<String, Double> stated, double rounding, List<Condition> conditions) {}

    private record OldQuantity(
            String name,
            String label,
            String unit,
            Quantity.Faster faster,
            boolean deciding,
            List<Quantity.Observation> observations,
            @Nullable Noise knownNoise,
            String noisyAs,
            double rounding) {}

    private FirstReference() {}

    /** A copy in today's form. The plan on the disk stays as it is. */
    static Node upgraded(Node reference) {
        if (!reference.get("points").exists()) {
            return reference;
        }
        List<Point> points = reference.get("points").list().stream()
                .map(point -> point(point.as(OldPoint.class)))
                .toList();
        ObjectNode copy = reference.json().deepCopy();
        return new Node(
                reference.file(),
                reference.pointer(),
                copy.set(
                        "document",
                        ResultDocument.write(new Result(reference.get("kind").text(), points))));
    }

    private static Point point(OldPoint old) {
        return new Point(
                old.workload(),
                Setup.of(old.setup().facts()),
                old.runs().stream()
                        .map(run -> new Run("", List.of(), run.stated(), run.rounding(), run.conditions()))
                        .toList(),
                old.headlines().stream()
                        .map(q -> new Quantity(
                                q.name(),
                                q.label(),
                                q.unit(),
                                q.faster(),
                                q.deciding(),
                                q.observations(),
                                Optional.ofNullable(q.knownNoise()),
                                q.noisyAs(),
                                q.rounding()))
                        .toList());
    }
}
