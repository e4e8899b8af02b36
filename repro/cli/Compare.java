package repro.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import repro.output.Reports;
import repro.study.Comparison;
import repro.study.Difference;
import repro.study.Outcome;
import repro.study.Side;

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
    private Margin margin = new Margin();

    @Override
    public Outcome call() {
        Side a = Catalog.side("A", first);
        Side b = Catalog.side("B", second);
        Comparison comparison = Comparison.of(a, b, Difference.stated(a, b), margin.value());
        return Reports.ofComparison(comparison, first.toString(), second.toString(), output.folder("compare"));
    }
}
