package repro.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import repro.output.Reports;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Comparison;
import repro.verdict.Rules;

/** {@code repro compare}. */
@Command(name = "compare", description = "Give the verdict on B against A. Each is a result file or a run folder.")
final class Compare implements Callable<Outcome> {
    @Mixin
    private Output output = new Output();

    @Parameters(index = "0", paramLabel = "A", description = "The reference.")
    private Path first = Path.of("");

    @Parameters(index = "1", paramLabel = "B", description = "The rerun.")
    private Path second = Path.of("");

    @Mixin
    private VerdictOptions judging = new VerdictOptions();

    @Override
    public Outcome call() {
        Rules rules = judging.rules();
        Study a = Catalog.read(first);
        Study b = Catalog.read(second);
        Comparison comparison =
                Comparison.of(name(first, second, "A"), a.result(), name(second, first, "B"), b.result(), rules);
        return Reports.ofComparison(
                comparison, a, b, List.of(first.toString(), second.toString()), output.folder("compare"));
    }

    /** The shortest end of a path that tells it from the other. */
    private static String name(Path path, Path other, String otherwise) {
        Path own = path.toAbsolutePath().normalize();
        for (int from = own.getNameCount() - 1; from >= 0; from--) {
            Path end = own.subpath(from, own.getNameCount());
            if (!other.toAbsolutePath().normalize().endsWith(end)) {
                return end.toString();
            }
        }
        return otherwise;
    }
}
