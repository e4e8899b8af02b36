package repro.study;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import repro.base.Failure;
import repro.report.Figure;
import repro.verdict.Comparison;
import tech.tablesaw.api.Table;

/**
 * What a command found.
 *
 * @param json what --json prints
 * @param text what a terminal shows
 * @param studies what was read or measured
 * @param several the tables and figures of a comparison of more than two, or of a class
 */
public record Outcome(
        int exitCode,
        ObjectNode json,
        String text,
        List<Study> studies,
        Optional<Comparison> comparison,
        Optional<Exhibits> several) {
    public Outcome(int exitCode, ObjectNode json, String text, List<Study> studies, Optional<Comparison> comparison) {
        this(exitCode, json, text, studies, comparison, Optional.empty());
    }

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
        return several.map(all -> all.table("comparison"))
                .orElseGet(() -> compared().table());
    }

    /** The set-ups of its comparison. */
    public Table setups() {
        return several.map(all -> all.table("setup")).orElseGet(() -> compared().setupTable());
    }

    /** The figures of its comparison. */
    public List<Figure> figures() {
        return several.map(Exhibits::figures).orElseGet(() -> compared().figures());
    }

    private Comparison compared() {
        return comparison.orElseThrow(() -> Failure.input("this command compared nothing"));
    }

    @Override
    public String toString() {
        return text;
    }
}
