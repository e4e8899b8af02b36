package repro.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import repro.base.Failure;
import repro.base.Json;
import repro.gpu.Telemetry;
import repro.page.Invocation;
import repro.runner.RunFolder;
import repro.study.Outcome;
import repro.study.Study;
import repro.suite.Planner;
import repro.suite.Suite;
import repro.view.Reports;

/** {@code repro SUITE} and {@code repro all}. */
@Command(sortOptions = false, showEndOfOptionsDelimiterInUsageHelp = true, abbreviateSynopsis = true)
final class SuiteCommand implements Callable<Outcome> {
    private final Map<Suite, Planner> planners = new LinkedHashMap<>();

    @Mixin
    private Output output = new Output();

    @Mixin
    private LiveOptions options = new LiveOptions();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    static CommandLine of(List<Suite> suites, String description) {
        SuiteCommand command = new SuiteCommand();
        suites.forEach(suite -> command.planners.put(suite, suite.planner()));
        CommandLine line = new CommandLine(command);
        line.getCommandSpec().usageMessage().description(description);
        if (suites.size() == 1) {
            line.addMixin("suite", command.planners.get(suites.getFirst()));
        }
        return line;
    }

    @Override
    public Outcome call() {
        options.refuseStrayWords(typed());
        Path folder = output.folder(spec.name());
        if (planners.size() == 1) {
            return run(planners.keySet().iterator().next(), folder);
        }
        String command = Invocation.command();
        Stream<Suite> suites =
                options.live() ? planners.keySet().stream() : List.copyOf(planners.keySet()).parallelStream();
        List<Outcome> outcomes = suites.map(suite -> Invocation.of(
                        command.replaceFirst(" all", " " + suite.name()),
                        () -> run(suite, folder.resolve(suite.name()))))
                .toList();
        String index = IndexPage.write(List.copyOf(planners.keySet()), outcomes, folder);
        return new Outcome(
                outcomes.stream().mapToInt(Outcome::exitCode).max().orElse(0),
                Json.object()
                        .put("out", folder.toString())
                        .set(
                                "suites",
                                Json.tree(outcomes.stream().map(Outcome::json).toList())),
                index + outcomes.stream().map(Outcome::text).collect(joining("\n")),
                outcomes.stream().flatMap(outcome -> outcome.studies().stream()).toList(),
                Optional.empty());
    }

    private Outcome run(Suite suite, Path folder) {
        RunFolder.refuseIfHoldsRun(folder);
        Planner planner = requireNonNull(planners.get(suite));
        boolean live = options.live() || planner.impliesLive();
        Optional<Study> instead = planner.instead(live);
        if (instead.isPresent()) {
            return Reports.ofStudy(instead.get(), List.of(), folder);
        }
        if (!live) {
            refuseLiveOptions(planner);
            return Reports.ofStudy(
                    planner.adjusted(suite.published()), suite.setup().origin(), folder);
        }
        Telemetry telemetry = Telemetry.find();
        return options.start(suite, options.plan(suite, planner, telemetry), telemetry, folder, typed());
    }

    private List<String> typed() {
        return spec.commandLine().getParseResult().originalArgs();
    }

    private void refuseLiveOptions(Planner planner) {
        for (CommandLine.Model.ArgSpec given :
                spec.commandLine().getParseResult().matchedArgs()) {
            String name =
                    given instanceof CommandLine.Model.OptionSpec option ? option.longestName() : "an engine flag";
            if (!name.equals("--out")
                    && !name.equals("--json")
                    && !planner.offlineOptions().contains(name)) {
                throw Failure.input("%s is for a live run; add --live", name);
            }
        }
    }
}
