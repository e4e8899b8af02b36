package repro.cli;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import repro.base.Fmt;
import repro.limit.Known;
import repro.limit.Placement;
import repro.limit.Rig;
import repro.limit.Rigs;
import repro.limit.Speed;
import repro.page.FirstScreen;
import repro.rerun.FilePlanner;
import repro.result.Setup;
import repro.result.Workload;
import repro.study.Study;

/** The command that answers the question which an audit leaves open, and a sentence that leads up to it. */
record AfterAudit(String advice, List<String> command) {
    /** {@code options} say how the file is read. Empty if no command could tell more. */
    static Optional<AfterAudit> of(Study study, String file, List<String> options) {
        Optional<List<String>> expect = study.limits().points().stream()
                .flatMap(point -> point.worst().stream())
                .filter(placed -> placed.share() > 1)
                .max(Comparator.comparingDouble(Placement::share))
                .flatMap(AfterAudit::expect);
        if (expect.isPresent() || !FilePlanner.canReplay(study)) {
            return expect.map(
                    command -> new AfterAudit("To see what the hardware can give, with the arithmetic:", command));
        }
        boolean served = Catalog.SUITES.stream().noneMatch(suite -> suite.name().equals(study.kind()))
                && study.result().points().stream()
                        .anyMatch(
                                point -> point.workload().setting(Workload.TEST).isEmpty());
        return Optional.of(new AfterAudit(
                "Only a rerun shows whether it happens again. To see the plan of one"
                        + (served ? " on your server:" : ":"),
                Stream.of(
                                List.of("repro", "rerun", file),
                                options,
                                served ? List.of("--url", "http://localhost:8000") : List.<String>of(),
                                List.of("--dry-run"))
                        .flatMap(List::stream)
                        .toList()));
    }

    void addTo(FirstScreen top) {
        top.next(advice, Fmt.shell(command));
    }

    /** Empty where the names alone would lead to another limit, as after --bandwidth. */
    private static Optional<List<String>> expect(Placement placed) {
        Rig rig = placed.rig();
        Setup names = Setup.UNKNOWN
                .stated(Setup.GPU, rig.device().name())
                .stated(Setup.MODEL, rig.model().name())
                .stated(Setup.PRECISION, rig.precision().name());
        List<String> words = new ArrayList<>(List.of(
                "repro",
                "expect",
                "--hardware",
                rig.device().name(),
                "--model",
                rig.model().name(),
                "--precision",
                rig.precision().name()));
        Speed speed = placed.speed();
        BiConsumer<String, Double> add = (option, value) -> {
            if (value > 1 && value <= 1e6) {
                words.addAll(List.of(option, "" + Math.round(value)));
            }
        };
        add.accept("--input-len", speed.input());
        add.accept("--output-len", speed.output());
        add.accept("--max-concurrency", speed.streams());
        return new Rigs(names, Known.NOTHING)
                .rig()
                .filter(found -> new Placement(found, speed).limit() == placed.limit())
                .map(_ -> words);
    }
}
