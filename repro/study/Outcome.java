package repro.study;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import repro.base.Failure;

/**
 * What a command found.
 *
 * @param json what --json prints
 * @param text what a terminal shows
 * @param studies what was read or measured
 */
public record Outcome(
        int exitCode, ObjectNode json, String text, List<Study> studies, Optional<Comparison> comparison) {
    /** An outcome with no report: a plan, a list, a state. */
    public static Outcome plain(ObjectNode json, String text) {
        return new Outcome(0, json, text, List.of(), Optional.empty());
    }

    /** The first record that was read or measured. */
    public Study study() {
        if (studies.isEmpty()) {
            throw Failure.input("this command read and measured nothing");
        }
        return studies.getFirst();
    }

    @Override
    public String toString() {
        return text;
    }
}
