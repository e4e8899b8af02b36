package repro.summary;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import repro.base.Node;
import repro.base.Source;
import repro.check.Severity;
import repro.check.Warning;
import repro.report.Finding;
import repro.result.Result;
import repro.result.Setup;
import repro.study.Format;
import repro.study.Reading;
import repro.study.Study;

/** Reads summary.json. */
public final class SummaryFile implements Format {
    public static final String FILE = "summary.json";

    /** Whether a study was read from a summary, and so has its set-up in redacted form. */
    public static boolean gave(Study study) {
        return study.readings().getFirst() instanceof SummaryReading;
    }

    /** Whether this file is a summary. One too large to be is not read. */
    public static boolean isAt(Path file) {
        return Files.isRegularFile(file) && file.toFile().length() < 64 << 20 && holds(Source.of(file));
    }

    private static boolean holds(Source source) {
        return source.isJson()
                && source.documents().getFirst().get("format").textOr("").equals(ResultDocument.FORMAT);
    }

    @Override
    public String name() {
        return "summary";
    }

    @Override
    public Fit fit(Source source) {
        return Fit.EXACT.when(holds(source));
    }

    @Override
    public Reading read(Source source) {
        Node root = source.json();
        Result result = ResultDocument.read(root);
        List<Finding> warnings = root.get("warnings").listOrEmpty().stream()
                .map(SummaryFile::warning)
                .toList();
        // In older summaries only the warning says so.
        boolean mixed = warnings.stream().anyMatch(warning -> warning.id().equals(Warning.MIXED_GPUS.id()));
        return new SummaryReading(
                mixed ? result.with(Setup.UNKNOWN.onUnlikeGpus()) : result,
                warnings,
                root.get("fails_audit").flag());
    }

    private static Finding warning(Node warning) {
        return new Finding(
                warning.get("id").text(),
                warning.get("severity").text().equals("serious") ? Severity.SERIOUS : Severity.WARNING,
                warning.get("title").text(),
                "The report in the run's own folder has the details.");
    }
}
