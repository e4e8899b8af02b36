package repro.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import repro.format.claim.ClaimWriter;
import repro.limit.Known;
import repro.study.Format;
import repro.study.Outcome;
import repro.study.Study;
import repro.view.Reports;

/** {@code repro audit}. */
@Command(
        name = "audit",
        description =
                "Check result files: a suite's record, a run folder, or what another tool wrote. Several files give one table.")
final class Audit implements Callable<Outcome> {
    @Mixin
    private Output output = new Output();

    @Mixin
    private FactOptions facts = new FactOptions();

    @Option(
            names = "--format",
            paramLabel = "NAME",
            completionCandidates = Catalog.FormatNames.class,
            description = "Read it as this format, whatever it looks like: ${COMPLETION-CANDIDATES}.")
    private @Nullable String format;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "It is recognised by its content. - is standard input.")
    private List<Path> files = List.of();

    @Override
    public Outcome call() {
        Optional<Format> chosen = Optional.ofNullable(format).map(Catalog::format);
        Known known = facts.known(Optional.empty());
        return files.size() == 1
                ? audit(files.getFirst(), chosen, known, output.folder("audit"))
                : AuditTable.of(files, output.folder("audit"), (file, folder) -> audit(file, chosen, known, folder));
    }

    private static Outcome audit(Path file, Optional<Format> chosen, Known known, Path folder) {
        Study study = Catalog.read(file, chosen).knowing(known);
        Outcome outcome = Reports.ofStudy(study, List.of(), folder);
        ClaimWriter.save(
                study.limits().result(),
                study.source().isEmpty() ? String.valueOf(file.getFileName()) : study.source(),
                folder);
        return outcome;
    }
}
