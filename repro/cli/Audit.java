package repro.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import repro.compare.HandIns;
import repro.format.claim.ClaimWriter;
import repro.limit.Known;
import repro.model.Address;
import repro.page.Invocation;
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

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Outcome call() {
        Known known = facts.known(Optional.empty());
        // A folder is listed first, because the report's new folder may lie inside it.
        List<String> all = files.stream().flatMap(Audit::results).toList();
        Path folder = output.folder("audit");
        if (all.size() == 1) {
            return alone(all.getFirst(), folder, file -> {
                Study study = reading.read(file);
                reading.requireAllUsed();
                return study.knowing(known);
            });
        }
        Outcome table = AuditTable.of(
                all,
                reading.words(),
                folder,
                (file, own) -> alone(file, own, its -> reading.read(its).knowing(known)));
        reading.requireAllUsed();
        return table;
    }

    private static Stream<String> results(String word) {
        if (Address.is(word) || word.equals("-")) {
            return Stream.of(word);
        }
        List<Path> results = HandIns.files(Path.of(word));
        results.forEach(result -> NamedFiles.ofResult(Path.of(word), result));
        return results.stream().map(Path::toString);
    }

    /** Its report has the command for this file alone. */
    private Outcome alone(String file, Path folder, Function<String, Study> reader) {
        return Invocation.of(
                Invocation.about(
                        Address.shown(file), files.stream().map(Address::shown).toList()),
                () -> {
                    NamedFiles.ofOptions(spec.commandLine().getParseResult());
                    return audit(file, reader.apply(file), folder);
                });
    }

    private Outcome audit(String file, Study study, Path folder) {
        String source = Address.is(file) ? Address.shown(file) : study.source();
        String again = file.equals("-") ? Invocation.inputs().keepPasted(folder) : Address.shown(file);
        Outcome outcome = Reports.ofStudy(
                study,
                new Origin(source, source, study.limits().result().setup(), "", List.of()),
                folder,
                top -> AfterAudit.of(study, again, reading.words()).ifPresent(step -> step.addTo(top)));
        ClaimWriter.save(
                study.limits().result(),
                source.isEmpty() ? String.valueOf(Path.of(file).getFileName()) : source,
                folder);
        return outcome;
    }
}
