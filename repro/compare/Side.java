package repro.compare;

import java.util.List;
import repro.result.Result;
import repro.study.Study;
import repro.summary.Redaction;
import repro.summary.SummaryFile;

/**
 * One of the results that are compared.
 *
 * @param file where it was read from, as the user gave it
 */
public record Side(String name, String file, Study study, Result result) {
    public static Side of(String name, String file, Study study) {
        return new Side(name, file, study, study.result());
    }

    /** Beside a summary the others are redacted too, so that a path which it hides does not count as a difference. */
    static List<Side> alike(List<Side> entries) {
        return entries.stream().noneMatch(entry -> SummaryFile.gave(entry.study))
                ? entries
                : entries.stream()
                        .map(e -> SummaryFile.gave(e.study)
                                ? e
                                : new Side(e.name, e.file, e.study, Redaction.of(e.result)))
                        .toList();
    }

    Side named(String other) {
        return new Side(other, file, study, result);
    }
}
