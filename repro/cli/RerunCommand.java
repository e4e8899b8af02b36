package repro.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Progress;
import repro.gpu.Telemetry;
import repro.model.Address;
import repro.rerun.FilePlanner;
import repro.rerun.FolderPlanner;
import repro.rerun.LlamaBenchCommands;
import repro.rerun.LlamaBenchProgram;
import repro.rerun.LlamaBenchRerun;
import repro.rerun.Reference;
import repro.rerun.RerunPlanner;
import repro.rerun.Wishes;
import repro.runner.Plan;
import repro.runner.Rounds;
import repro.runner.RunFolder;
import repro.runner.Unit;
import repro.study.Outcome;
import repro.study.Study;
import repro.suite.Experiment;
import repro.suite.Planner;
import repro.suite.Suite;
import repro.suite.bench.Bench;
import repro.verdict.Criteria;
import repro.verdict.Looks;
import repro.view.Reports;
import repro.workload.WorkloadOptions;

/** {@code repro rerun}. */
@Command(
        name = "rerun",
        customSynopsis = "repro rerun FILE [OPTIONS] [-- FLAG...]",
        description = {
            "Replay a published result or someone's run folder, in rounds until the verdict is settled. --repeat fixes their number.",
            "FILE is whatever audit reads; - is standard input. The flags of vllm bench serve supply or replace what it says."
        },
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  repro rerun results.txt --dry-run",
            "  repro rerun results.txt --url http://localhost:8000 --same-setup",
            "  repro rerun claim.yaml --engine vllm --serve-flags",
            "  repro rerun llama-bench.md --model model.gguf --same-setup",
            "  repro rerun their-runs/qwen-b70-20260105"
        })
final class RerunCommand implements Callable<Outcome> {
    private static final String RACE = "pareton";
    private static final String FOR_LLAMA_BENCH =
            "--(out|json|format|column|model|engine-cmd|serve-flags|point|repeat|budget|same-setup|margin|metrics)";

    /** Takes the user's own two sides of a race. */
    private final Planner race = Catalog.suite(RACE).planner();

    private final List<OptionSpec> raceOptions = CommandSpec.forAnnotatedObject(race).options().stream()
            .filter(option -> !option.longestName().equals("--max-tokens"))
            .map(option -> option.toBuilder().hidden(true).build())
            .toList();

    @Mixin
    private Output output = new Output();

    @Option(names = "--serve-flags", description = "Pass the file's engine flags to the engine. Read them first.")
    private boolean serveFlags;

    @Option(names = "--point", paramLabel = "N", split = ",", description = "Replay only these points, counted from 1.")
    private List<Integer> points = new ArrayList<>();

    @Option(
            names = "--metrics",
            paramLabel = "LIST",
            split = ",",
            description = "The metrics that decide, such as ttft,p99_e2el_ms (default: output_throughput,ttft,tpot).")
    private List<String> metrics = new ArrayList<>();

    @Mixin
    private ReadOptions reading = new ReadOptions();

    @Mixin
    private Budget budget = new Budget();

    @Mixin
    private LiveOptions options = new LiveOptions();

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Mixin
    private WorkloadOptions workload = new WorkloadOptions();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    /** As the user gave it. */
    private OptionalInt repeat = OptionalInt.empty();

    static CommandLine create() {
        RerunCommand command = new RerunCommand();
        CommandLine line = new CommandLine(command);
        command.raceOptions.forEach(line.getCommandSpec()::addOption);
        return line;
    }

    @Override
    public Outcome call() {
        List<String> typed = spec.commandLine().getParseResult().originalArgs();
        if (options.flags.isEmpty()) {
            throw Failure.input("rerun needs a file or a run folder (see 'repro rerun --help')");
        }
        repeat = options.repeat();
        String named = options.flags.removeFirst();
        Path file = Path.of(Address.is(named) ? Address.fileName(named) : named);
        options.refuseStrayWords(typed);
        server.applyTo(options);
        Path folder = output.folder("rerun");
        Study study = reading.read(named);
        reading.requireAllUsed();
        Wishes wishes = new Wishes(
                file.toString().equals("-")
                        ? "the pasted text"
                        : Fmt.line(
                                String.valueOf(file.toAbsolutePath().normalize().getFileName())),
                workload.withAbsolutePaths(),
                List.copyOf(workload.headers().keySet()),
                points,
                Criteria.DEFAULT.withMetrics(metrics).metrics(),
                serveFlags,
                options.sameSetup);
        if (!study.kind().equals(RACE)) {
            raceOptions.stream()
                    .filter(spec.commandLine().getParseResult()::hasMatchedOption)
                    .findFirst()
                    .ifPresent(option -> {
                        throw Failure.input("%s is for rerunning a race of the %s suite", option.longestName(), RACE);
                    });
        }
        Optional<LlamaBenchCommands> tests = LlamaBenchCommands.of(study, wishes, Address.shown(named));
        if (tests.isPresent()) {
            return ofLlamaBench(tests.get(), wishes, folder);
        }
        Optional<Plan> theirs = !Address.is(named) && Files.isRegularFile(file.resolve("run.json"))
                ? Optional.of(new RunFolder(file).plan())
                : Optional.empty();
        if (theirs.filter(Plan::quick).isPresent()) {
            options.makeQuick();
        }
        theirs.ifPresent(plan -> options.allowRequests(plan.requestLimitS()));
        Optional<Suite> suite = Catalog.SUITES.stream()
                .filter(each -> each.name().equals(study.kind()))
                .findFirst();
        return suite.isPresent()
                ? ofSuite(suite.get(), study, theirs, wishes, folder, typed)
                : ofRequests(study, theirs, wishes, folder, typed);
    }

    private Outcome ofLlamaBench(LlamaBenchCommands tests, Wishes wishes, Path folder) {
        if (repeat.orElse(1) < 1 || repeat.orElse(1) > Unit.MOST_REPEATS) {
            throw Failure.input("--repeat should be from 1 to %d", Unit.MOST_REPEATS);
        }
        if (options.dryRun || options.model().isEmpty()) {
            return tests.printed(options.model(), options.flags, repeat);
        }
        CommandLine.ParseResult given = spec.commandLine().getParseResult();
        for (OptionSpec option : given.matchedOptions()) {
            String name = option.longestName();
            if (!name.matches(FOR_LLAMA_BENCH) && !(name.equals("--engine") && "llama.cpp".equals(option.getValue()))) {
                throw Failure.input("%s does not apply to llama-bench, which runs its tests here with no server", name);
            }
        }
        Criteria rules = Criteria.DEFAULT
                .withMargin(options.margin())
                .withMetrics(wishes.metrics())
                .with(wishes.sameSetup() ? Criteria.Setups.VOUCHED : Criteria.Setups.KNOWN_SAME);
        Rounds rounds = budget.rounds(repeat);
        LlamaBenchProgram program =
                LlamaBenchProgram.find(given.matchedOptionValue("--engine-cmd", ""), options.model(), options.flags);
        return LlamaBenchRerun.run(tests, program, rules, rounds, folder);
    }

    private Outcome ofRequests(Study study, Optional<Plan> theirs, Wishes wishes, Path folder, List<String> typed) {
        // Scaling a full run down, or picking points, goes by what each point measured, as for any other file.
        boolean whole = wishes.points().isEmpty()
                && theirs.filter(plan -> plan.quick() || !options.quick()).isPresent();
        RerunPlanner planner = whole
                ? new FolderPlanner(study, theirs, Optional.empty(), wishes)
                : new FilePlanner(study, theirs, wishes);
        options.fallBackOn(planner.engine());
        Telemetry telemetry = Telemetry.find();
        return start(
                new Bench(workload.headers()), options.plan(Bench.NAME, planner, telemetry), telemetry, folder, typed);
    }

    private Outcome ofSuite(
            Suite suite, Study study, Optional<Plan> theirs, Wishes wishes, Path folder, List<String> typed) {
        if (!wishes.flags().isEmpty()
                || !wishes.points().isEmpty()
                || !wishes.headerNames().isEmpty()) {
            throw Failure.input(
                    "a run of %s is repeated as it is, so --point and the flags of vllm bench serve do not apply; 'repro %1$s --help' has its own",
                    suite.name());
        }
        Planner own = suite.name().equals(RACE) ? race : suite.planner();
        Optional<Study> refusedPatch = own.instead(true);
        if (refusedPatch.isPresent()) {
            return Reports.ofStudy(refusedPatch.get(), List.of(), folder);
        }
        FolderPlanner planner = new FolderPlanner(study, theirs, Optional.of(own), wishes);
        if (theirs.isPresent() && !own.impliesLive()) {
            options.fallBackOn(planner.engine());
        }
        // For its own record a suite knows more of the set-up than the file says, so it gives the verdict itself.
        boolean published =
                theirs.isEmpty() && study.headline().equals(suite.published().headline());
        if (published) {
            options.repeatByDefault(Looks.USUAL_ROUNDS);
        }
        Telemetry telemetry = Telemetry.find();
        return start(suite, options.plan(suite, published ? own : planner, telemetry), telemetry, folder, typed);
    }

    private Outcome start(
            Experiment rerun, LiveOptions.Planned fixed, Telemetry telemetry, Path folder, List<String> typed) {
        LiveOptions.Planned planned =
                new LiveOptions.Planned(budget.inRounds(fixed.plan(), repeat), fixed.workload(), fixed.why());
        Optional<Reference> reference = Reference.in(planned.plan());
        String recovered = reference.map(Reference::text).orElse("");
        if (!options.dryRun) {
            Progress.say("%s", recovered);
            return options.start(rerun, planned, telemetry, folder, typed);
        }
        Outcome plan = options.start(rerun, planned, telemetry, folder, typed);
        reference.ifPresent(known -> plan.json().setAll(known.planJson()));
        return Outcome.plain(plan.json(), recovered + plan.text());
    }
}
