package repro.study;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import repro.base.Failure;
import repro.report.Figure;
import tech.tablesaw.api.Table;

/**
 * What a command found.
 *
 * @param json what --json prints
 * @param text what a terminal shows
 * @param studies what was read or measured
 * @param compared the tables and figures of what was compared, if anything was
 */
public record Outcome(int exitCode, ObjectNode json, String text, List<Study> studies, Optional<Exhibits> compared) {

    /** An outcome with no report: a plan, a list, a state. */
    public static Outcome plain(ObjectNode json, String text) {
        return new Outcome(0, json, text, List.of(), Optional.empty());
    }

    /** What was read or measured, with all its repeats. */
    public Study study() {
        if (studies.isEmpty()) {
            throw Failure.input("this command read and measured nothing");
        }
        return studies.getFirst();
    }

    /** Where its report went. */
    public Path folder() {
        return Path.of(json.path("out").asText());
    }

    /** The verdict, as --json gives it; empty if nothing was compared. */
    public String verdict() {
        return json.path("verdict").asText();
    }

    /** Each quantity on every side of its comparison. */
    public Table ratios() {
        return comparison().table("comparison");
    }

    /** The set-ups of its comparison. */
    public Table setups() {
        return comparison().table("setup");
    }

    /** The figures of its comparison. */
    public List<Figure> figures() {
        return comparison().figures();
    }

    private Exhibits comparison() {
        return compared.orElseThrow(() -> Failure.input("this command compared nothing"));
    }

    @Override
    public String toString() {
        return text;
    }
}
