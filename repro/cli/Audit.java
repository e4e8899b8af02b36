package repro.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import repro.compare.HandIns;
import repro.format.claim.ClaimWriter;
import repro.limit.Known;
import repro.model.Address;
import repro.study.Outcome;
import repro.study.Study;
import repro.view.Origin;
import repro.view.Reports;

/** {@code repro audit}. */
@Command(
        name = "audit",
        description =
                "Check published results: any page or table of speeds, what another tool wrote, a suite's record or a run folder. Several files give one table.")
final class Audit implements Callable<Outcome> {
    @Mixin
    private Output output = new Output();

    @Mixin
    private FactOptions facts = new FactOptions();

    @Mixin
    private ReadOptions reading = new ReadOptions();

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "A file, a folder or a web address. It is recognised by its content. - is standard input.")
    private List<String> files = List.of();

    @Override
    public Outcome call() {
        Known known = facts.known(Optional.empty());
        // A folder is listed first, because the report's new folder may lie inside it.
        List<String> all = files.stream()
                .flatMap(file -> Address.is(file)
                        ? Stream.of(file)
                        : HandIns.files(Path.of(file)).stream().map(Path::toString))
                .toList();
        Path folder = output.folder("audit");
        if (all.size() == 1) {
            Study study = reading.read(all.getFirst());
            reading.requireAllUsed();
            return audit(all.getFirst(), study.knowing(known), folder);
        }
        Outcome table = AuditTable.of(
                all, folder, (file, own) -> audit(file, reading.read(file).knowing(known), own));
        reading.requireAllUsed();
        return table;
    }

    private static Outcome audit(String file, Study study, Path folder) {
        String source = Address.is(file) ? Address.shown(file) : study.source();
        Outcome outcome = Reports.ofStudy(
                study, new Origin(source, source, study.limits().result().setup(), "", List.of()), folder);
        ClaimWriter.save(
                study.limits().result(),
                source.isEmpty() ? String.valueOf(Path.of(file).getFileName()) : source,
                folder);
        return outcome;
    }
}
