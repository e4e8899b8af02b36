package repro.rerun;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import repro.base.Failure;
import repro.base.Fmt;
import repro.check.Warning;
import repro.engine.EngineSpec;
import repro.report.Finding;
import repro.result.Fact;
import repro.result.Point;
import repro.result.Setup;
import repro.runner.Plan;
import repro.study.Study;
import repro.suite.Planner;
import repro.suite.bench.Bench;
import repro.suite.bench.BenchPlan;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.TokenizerFiles;

/**
 * Plans a run with the workload of someone else's run folder, or of a suite's record. The engines are always this
 * machine's own.
 *
 * @param theirs the folder's plan; empty for a record that came without its folder
 * @param suite the suite's own planner; empty for a bench run
 */
public record FolderPlanner(Study study, Optional<Plan> theirs, Optional<Planner> suite, Wishes wishes)
        implements RerunPlanner {
    /** The parts of a race's plan that hold commands, addresses and paths. */
    private static final List<String> OURS_ALONE = List.of("candidate", "patch");

    @Override
    public boolean impliesLive() {
        return suite.map(Planner::impliesLive).orElse(false);
    }

    @Override
    public TheirEngine engine() {
        return theirs.map(plan -> TheirEngine.of(plan.engine(), study.result().setup()))
                .orElseGet(() -> TheirEngine.of(study.result().setup()));
    }

    @Override
    public Work workload(Choices asked) {
        Choices choices = new Choices(
                engine().applyTo(asked.engine(), wishes.serveFlags()),
                asked.engineNamed(),
                asked.model(),
                asked.quick(),
                OptionalInt.of(Wishes.repeats(asked)),
                true,
                // Where their workload is used, the suite's planner gives only the engines, and need download nothing.
                asked.dryRun() || isExact(asked));
        List<Finding> findings = new ArrayList<>();
        List<RecoveredFact> facts = new ArrayList<>();
        Work work = suite.isPresent()
                ? ofSuite(suite.get(), choices, asked.repeat().isPresent())
                : ofBench(theirs.orElseThrow(), choices, facts, findings);
        List<Point> points = study.result().points().stream()
                .map(FolderPlanner::withoutFolders)
                .toList();
        findings.addAll(engine().findings(asked, wishes.serveFlags()));
        Reference.of(
                        wishes.name(),
                        study,
                        points,
                        wishes.metrics(),
                        new Reference.Recovered(RecoveredFact.merged(facts), List.of(), findings))
                .addTo(work.data());
        return work;
    }

    /** A full run cannot be made quick, so --quick then gives the suite's own quick workload. */
    private boolean isExact(Choices choices) {
        return theirs.filter(plan -> plan.quick() == choices.quick()).isPresent();
    }

    private Work ofSuite(Planner planner, Choices choices, boolean otherSeeds) {
        Work ours = planner.workload(choices);
        if (!isExact(choices)) {
            return ours;
        }
        ObjectNode data = theirs.orElseThrow().workload().deepCopy();
        if (data.has("patch") && !ours.data().has("patch")) {
            throw Failure.input(
                    "that run races a patch, whose code repro does not run unasked; give --patch, --repo and --engine-cmd");
        }
        if (data.has("candidate")
                && !impliesLive()
                && !theirs.orElseThrow()
                        .engine()
                        .target()
                        .equals(data.at("/candidate/target").asText())) {
            throw Failure.input(
                    "that run races two commands or servers of its own; give yours with --baseline-cmd and --candidate-cmd, or their -url forms");
        }
        if (!data.path("voice").asText().matches("[\\w .+-]*")) {
            throw Failure.input(
                    "that run's voice is a path or an address, which repro does not pass on: %s",
                    Fmt.line(data.get("voice").asText()));
        }
        data.remove(OURS_ALONE);
        // The load suite's seeds are its repeats, and are also its schedule, so they stay unless the user asks for
        // others.
        List<String> replaced = new ArrayList<>(OURS_ALONE);
        replaced.addAll(otherSeeds ? List.of("repeats", "seeds") : List.of("repeats"));
        replaced.stream()
                .filter(ours.data()::has)
                .forEach(key -> data.set(key, ours.data().get(key)));
        return new Work(ours.engines(), data, "that of " + wishes.name() + ", exactly");
    }

    private Work ofBench(Plan plan, Choices choices, List<RecoveredFact> facts, List<Finding> findings) {
        BenchPlan bench = BenchPlan.of(plan);
        if (bench.vary() != null && !(wishes.serveFlags() && choices.engine().launched())) {
            throw Failure.input(
                    "that run launches its engine with %s %s; add --serve-flags to pass that to an engine that repro launches",
                    Fmt.line(bench.vary().flag()),
                    Fmt.line(String.join(", ", bench.vary().values())));
        }
        if (bench.vary() != null) {
            engine().requireSameEngine(choices.engine());
        }
        List<PointSettings> points = new ArrayList<>();
        for (int i = 0; i < bench.points().size(); i++) {
            Map<String, String> given = wishes.flagsAt(i, bench.points().size());
            Map<String, String> flags = usable(bench.points().get(i), given, findings);
            flags.forEach((key, value) -> facts.add(RecoveredFact.of(key, value, Fact.Basis.STATED)));
            given.forEach((key, value) -> facts.add(new RecoveredFact("--" + key, value, RecoveredFact.GIVEN)));
            flags.putAll(given);
            if (!flags.containsKey(Flag.TOKENIZER.key())
                    && !bench.points().get(i).format().speech()
                    && study.findings().stream()
                            .noneMatch(finding -> finding.id().equals(Warning.APPROXIMATE_LENGTHS.id()))) {
                // They had the model's own, so one that the hub withholds from us stops the rerun here.
                Untrusted.hubName(study.result().setup().model().name().value()).ifPresent(TokenizerFiles::ofModel);
            }
            points.add(PointSettings.expand(flags).getFirst());
        }
        EngineSpec engine = BenchPlan.fitted(choices.engine(), points);
        return Bench.work(
                new BenchPlan(
                        points.stream().distinct().toList(),
                        Wishes.repeats(choices),
                        bench.search(),
                        // Their plan also holds the engine for each value, which is theirs and is never launched.
                        bench.vary() == null
                                ? null
                                : BenchPlan.Vary.of(
                                        bench.vary().flag(), bench.vary().values(), engine),
                        bench.usdPerHour(),
                        wishes.headerNames(),
                        null),
                engine);
    }

    /** Their flags, less those that the user replaces and those that could name a host or a path. */
    private static Map<String, String> usable(PointSettings point, Map<String, String> given, List<Finding> findings) {
        if (point.datasetPath().isPresent() && !given.containsKey(Flag.DATASET_PATH.key())) {
            throw Failure.input(
                    "that run's prompts come from %s, and repro reads no path that a run names; give %s with your copy",
                    Fmt.line(Untrusted.withoutFolders(point.datasetPath().get())), Flag.DATASET_PATH);
        }
        Map<String, String> usable = new LinkedHashMap<>();
        point.flags()
                .forEach((key, value) -> Flag.named(key)
                        .filter(_ -> !given.containsKey(key))
                        .ifPresent(flag -> {
                            Optional<String> safe = switch (flag) {
                                case TOKENIZER -> Untrusted.hubName(value);
                                case EXTRA_BODY, CHAT_TEMPLATE_KWARGS -> Untrusted.plainJson(value);
                                case ENDPOINT ->
                                    Optional.of(value)
                                            .filter(path -> path.matches("/v\\d/((chat/)?completions|audio/speech)"));
                                case SERVED_MODEL_NAME, HEADER -> Optional.empty();
                                case REQUEST_ID_PREFIX ->
                                    Optional.of(value).filter(prefix -> prefix.matches("[\\w.-]*"));
                                default -> Optional.of(value);
                            };
                            safe.ifPresent(text -> usable.put(key, text));
                            Finding withheld = Recovery.withheld(key, Untrusted.withoutFolders(value), Recovery.UNSAFE);
                            if (safe.isEmpty() && !findings.contains(withheld)) {
                                findings.add(withheld);
                            }
                        }));
        return usable;
    }

    private static Point withoutFolders(Point point) {
        Map<String, Fact> facts = point.setup().facts();
        facts.replaceAll((_, fact) -> new Fact(Untrusted.withoutFolders(fact.value()), fact.basis()));
        return point.with(Setup.of(facts));
    }
}
