package repro.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Progress;
import repro.engine.Engine;
import repro.engine.EngineSpec;
import repro.engine.Recipe;
import repro.gpu.GpuChoice;
import repro.gpu.Telemetry;
import repro.model.Models;
import repro.page.Invocation;
import repro.rerun.Rerun;
import repro.rerun.TheirEngine;
import repro.runner.Plan;
import repro.runner.RunFolder;
import repro.runner.Slurm;
import repro.runner.Unit;
import repro.study.Outcome;
import repro.suite.Experiment;
import repro.suite.Planner;
import repro.suite.PublishedSetup;
import repro.suite.Suite;

/** The options of a live run that all suites share, and the plan that follows from them. */
final class LiveOptions {
    @Option(names = "--live", description = "Launch an engine, replay the suite and compare.")
    private boolean live;

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            description =
                    "builtin, vllm, sglang, llama.cpp or ollama (default: the record's where it and its GPU are present, else builtin).")
    private @Nullable String engine;

    @Option(
            names = "--engine-cmd",
            paramLabel = "CMD",
            description = "Launch this shell command; {port} stands for its port.")
    private @Nullable String command;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Use a running server; its key comes from OPENAI_API_KEY.")
    private @Nullable String url;

    @Option(names = "--model", paramLabel = "M", description = "The model to load or to ask for.")
    private String model = "";

    @Option(
            names = "--gpus",
            split = ",",
            paramLabel = "CARD",
            description = "The cards to sample, by index or UUID (default: those that the engine is seen to use).")
    private List<String> gpus = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "KIND",
            description = "cuda, rocm, xpu or cpu: which flags the engine gets (default: by the cards that are found).")
    private @Nullable String device;

    @Option(names = "--quick", description = "A scaled-down run of about a minute.")
    private boolean quick;

    @Option(names = "--repeat", paramLabel = "N", description = "Runs, each on a fresh engine where we launch it.")
    private @Nullable Integer repeat;

    @Option(names = "--dry-run", description = "Print the plan, the command and the duration; run nothing.")
    boolean dryRun;

    @Option(names = "--same-setup", description = "Vouch that the GPU, model and engine are the record's.")
    boolean sameSetup;

    @Mixin
    private Margin margin = new Margin();

    @Mixin
    private TimeLimits limits = new TimeLimits();

    /** What a request may take unless the user says otherwise. */
    private double usualLimitS = TimeLimits.SUITE_S;

    @Option(names = "--slurm", description = "Submit one Slurm array task for each independent run.")
    private boolean slurm;

    @Option(
            names = "--sbatch",
            paramLabel = "ARG",
            description = "An argument for sbatch, as in --sbatch=--partition=gpu. Repeatable.")
    private List<String> sbatch = new ArrayList<>();

    @Parameters(paramLabel = "FLAG", description = "After --, flags for the engine.")
    List<String> flags = new ArrayList<>();

    /** A plan, with what the user should be told about it. */
    record Planned(Plan plan, Planner.Work workload, String why) {}

    boolean live() {
        return live || named() || slurm || dryRun;
    }

    Planned plan(Suite suite, Planner planner, Telemetry machine) {
        check();
        GpuChoice gpu = gpu();
        Telemetry telemetry = gpu.on(machine);
        PublishedSetup setup = suite.setup();
        boolean present = !named() && (slurm || setup.presentOn(telemetry));
        EngineSpec spec =
                given().orElseGet(() -> engine(setup, present, (slurm && device == null) || gpu.hasGpu(telemetry)));
        boolean records = spec.name().equals(setup.engine()) && spec.model().equals(setup.fact("model"));
        boolean comparable = sameSetup || records || spec.name().equals(EngineSpec.COMMAND);
        Planner.Work workload = planner.workload(choices(records ? spec.withTuning(setup.tuning()) : spec, comparable));
        EngineSpec first = workload.engines().getFirst();
        if (slurm && first.builtin() && !named()) {
            throw Failure.input(
                    "repro cannot launch this record's engine; with --slurm, name one with --engine or --engine-cmd");
        }
        String why = named() || planner.impliesLive()
                ? ""
                : first.builtin() ? "the record's engine and GPU are not both here" : "the record's";
        return new Planned(plan(suite.name(), planner, workload, telemetry), workload, why);
    }

    /** The plan of an experiment that has no published set-up. Its engine is the built-in one unless another is named. */
    Planned plan(String name, Planner planner, Telemetry machine) {
        check();
        allowRequests(TimeLimits.VENDORS_S);
        if (!named() && !model.isEmpty() && !model.equals(Models.small()) && !model.endsWith(".gguf")) {
            throw Failure.input(
                    "say where %s is served: give --base-url (vLLM's default is http://127.0.0.1:8000), or --engine to launch it",
                    Fmt.line(model));
        }
        String recipe = requireNonNullElse(engine, "builtin");
        EngineSpec spec = given().orElseGet(() ->
                EngineSpec.recipe(recipe, model.isEmpty() ? Recipe.named(recipe).smallModel() : model, flags));
        Planner.Work workload = planner.workload(choices(spec, true));
        return new Planned(
                plan(name, planner, workload, gpu().on(machine)), workload, named() ? "" : "no other was named");
    }

    /** Shows the plan, and unless this is a dry run carries it out in the folder. */
    Outcome start(Experiment experiment, Planned planned, Telemetry telemetry, Path folder, List<String> typed) {
        Outcome view = PlanView.of(experiment, planned, telemetry, folder);
        if (dryRun) {
            return PlanView.whole(view);
        }
        Progress.say("%s", view.text());
        planned.workload().engines().forEach(slurm ? Slurm::prefetch : Engine::prepare);
        if (slurm) {
            experiment.prefetch(planned.plan());
        }
        RunFolder run = RunFolder.create(folder, planned.plan().atFirstRound(), Headers.hidden(typed));
        run.note(Map.of("inputs", Invocation.inputs().copyInto(folder)));
        return Rerun.advance(experiment, run, telemetry);
    }

    /** Refuses a word that is no option's value, unless it follows "--". */
    void refuseStrayWords(List<String> typed) {
        if (!flags.isEmpty() && !typed.subList(0, typed.size() - flags.size()).contains("--")) {
            throw Failure.input("unexpected '%s'; flags for the engine go after --", Fmt.line(flags.getFirst()));
        }
    }

    /** Takes a server that another option names, as if --url had. */
    void useServer(String address) {
        if (named()) {
            throw Failure.input(
                    "--base-url, --host and --port name a running server, so they do not go with --url, --engine or --engine-cmd");
        }
        url = address;
    }

    /** Takes the engine and the model of a published result, where the user named none and they are safe to use. */
    void fallBackOn(TheirEngine theirs) {
        if (!named()) {
            engine = theirs.engine().orElse(null);
        }
        if (engine != null && model.isEmpty()) {
            model = theirs.modelFor(engine).orElse("");
        }
    }

    /** Lets a request take at least this long, unless the user set a limit. */
    void allowRequests(double seconds) {
        usualLimitS = Math.clamp(seconds, usualLimitS, TimeLimits.MOST_S);
    }

    void repeatByDefault(int runs) {
        repeat = requireNonNullElse(repeat, runs);
    }

    void makeQuick() {
        quick = true;
    }

    boolean quick() {
        return quick;
    }

    String model() {
        return model;
    }

    OptionalInt repeat() {
        return repeat == null ? OptionalInt.empty() : OptionalInt.of(repeat);
    }

    OptionalDouble margin() {
        return margin.value();
    }

    GpuChoice gpu() {
        return new GpuChoice(gpus, device);
    }

    private Planner.Choices choices(EngineSpec spec, boolean comparable) {
        return new Planner.Choices(spec, named(), model, quick, repeat(), comparable, dryRun);
    }

    private Plan plan(String name, Planner planner, Planner.Work workload, Telemetry telemetry) {
        EngineSpec first = workload.engines().getFirst();
        if (slurm && !workload.engines().stream().allMatch(EngineSpec::launched)) {
            throw Failure.input("each Slurm task starts its own engine, so --slurm does not go with a URL");
        }
        checkGpus(first, telemetry);
        OptionalDouble within = margin.value();
        return new Plan(
                name,
                first,
                workload.data(),
                quick && planner.scalesDown(),
                sameSetup,
                within.isPresent() ? within.getAsDouble() : null,
                limits.requestS(usualLimitS),
                limits.startupS(TimeLimits.STARTUP_S),
                slurm ? sbatch : null,
                gpu(),
                null);
    }

    /** Refuses a mistyped card before anything is fetched or started. A login node cannot know the compute nodes' cards. */
    private void checkGpus(EngineSpec spec, Telemetry telemetry) {
        if (!gpus.isEmpty() && spec.builtin()) {
            throw Failure.input(
                    "the built-in engine runs on the CPU; --gpus goes with --engine, --engine-cmd or --url");
        }
        if (!slurm) {
            gpu().named(telemetry);
        }
    }

    private boolean named() {
        return engine != null || command != null || url != null;
    }

    /** The server or the command that the user gave, for which no recipe is needed. */
    private Optional<EngineSpec> given() {
        return url != null
                ? Optional.of(EngineSpec.url(url, model))
                : Optional.ofNullable(command).map(typed -> EngineSpec.command(typed, model));
    }

    private EngineSpec engine(PublishedSetup setup, boolean recordsPresent, boolean gpu) {
        String name =
                engine != null ? engine : recordsPresent && !setup.engine().isEmpty() ? setup.engine() : "builtin";
        if (name.equals("builtin")) {
            name = setup.smallEngine();
        }
        boolean large = gpu && !setup.engine().isEmpty() && Recipe.named(name).loadsFromHub();
        return EngineSpec.recipe(
                name,
                !model.isEmpty()
                        ? model
                        : large ? setup.fact("model") : Recipe.named(name).smallModel(),
                flags);
    }

    private void check() {
        if (Stream.of(engine, command, url).filter(Objects::nonNull).count() > 1) {
            throw Failure.input("give only one of --engine, --engine-cmd and --url");
        }
        if (!flags.isEmpty() && (command != null || url != null)) {
            throw Failure.input("flags after -- go to an --engine; they mean nothing with --engine-cmd or --url");
        }
        if (repeat != null && (repeat < 1 || repeat > Unit.MOST_REPEATS)) {
            throw Failure.input("--repeat should be from 1 to %d", Unit.MOST_REPEATS);
        }
        if (!sbatch.isEmpty() && !slurm) {
            throw Failure.input("--sbatch needs --slurm");
        }
    }
}
