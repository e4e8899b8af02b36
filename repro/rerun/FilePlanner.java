package repro.rerun;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Failure;
import repro.base.Fmt;
import repro.check.Severity;
import repro.check.Warning;
import repro.engine.EngineSpec;
import repro.format.Formats;
import repro.report.Finding;
import repro.rerun.Recovery.Replay;
import repro.result.Condition;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Setup;
import repro.result.Workload;
import repro.runner.Plan;
import repro.study.Study;
import repro.suite.bench.Bench;
import repro.suite.bench.BenchPlan;
import repro.verdict.Difference;
import repro.verdict.WorkloadDifferences;
import repro.workload.Flag;
import repro.workload.PointSettings;
import repro.workload.TokenizerFiles;

/** Plans a bench run that replays the points of another tool's file, or of a claim file. */
public final class FilePlanner implements RerunPlanner {
    private static final int MOST_NAMED = 8;
    private static final int VARIANTS = 1_000_000_000;

    private final Study study;
    private final Optional<Plan> theirs;
    private final Wishes wishes;
    /** The numbers of the points to replay, from 1. */
    private final List<Integer> chosen;

    /** {@code theirs} is the plan, if the study is of a run folder. */
    public FilePlanner(Study study, Optional<Plan> theirs, Wishes wishes) {
        this.study = study;
        this.theirs = theirs;
        this.wishes = wishes;
        List<Integer> usable = wishes.choose(study).stream()
                .filter(number -> isUsable(point(number)))
                .toList();
        if (usable.isEmpty()) {
            throw Failure.input(
                    "%s: it has no valid figure that a rerun could be held against; 'repro audit' says why",
                    wishes.name());
        }
        List<Integer> timed = usable.stream()
                .filter(number -> PageAssumptions.canBeTimed(point(number)))
                .toList();
        chosen = !wishes.points().isEmpty() || timed.isEmpty()
                ? usable
                : timed.stream()
                        .filter(number -> sameServer(point(timed.getFirst()), point(number)))
                        .toList();
    }

    /** Whether any of its points has a figure that a rerun could be held against. */
    public static boolean canReplay(Study study) {
        return study.result().points().stream().anyMatch(point -> isUsable(point) && PageAssumptions.canBeTimed(point));
    }

    @Override
    public TheirEngine engine() {
        return theirs.map(plan -> TheirEngine.of(plan.engine(), setup())).orElseGet(() -> TheirEngine.of(setup()));
    }

    private Setup setup() {
        return point(chosen.getFirst()).setup();
    }

    private Point point(int number) {
        return study.result().points().get(number - 1);
    }

    /**
     * Whether one server can stand for both points. Their facts must agree, apart from a label that only spells out
     * each point's own load, as a sweep's script may add.
     */
    private static boolean sameServer(Point first, Point second) {
        // On a page of tables, only a row's words may tell its set-up from another's.
        boolean alike = !(first.place().handMade() || second.place().handMade())
                || first.place().label().equals(second.place().label());
        return alike
                && Stream.concat(first.setup().facts().keySet().stream(), second.setup().facts().keySet().stream())
                        .allMatch(fact -> withoutLoad(first, fact).equals(withoutLoad(second, fact))
                                || first.setup()
                                        .value(fact)
                                        .equals(second.setup().value(fact)));
    }

    private static String withoutLoad(Point point, String fact) {
        Workload load = point.workload();
        String value = point.setup().value(fact);
        if (fact.matches("gpu|model|engine.*|(.*_)?(tp|ep|pp|dp|gpus?)(_size)?")) {
            return value;
        }
        String numbers = DoubleStream.of(
                        load.requestRate(), load.maxConcurrency(), load.count(), load.inputLen(), load.outputLen())
                .mapToObj(Recovery::number)
                .map(Pattern::quote)
                .collect(joining("|"));
        return value.replaceAll("(?<![\\d.])(" + numbers + ")(\\.0)?(?![\\d.])", "N");
    }

    private static boolean isUsable(Point point) {
        return point.runs().stream().allMatch(run -> run.conditions().stream().allMatch(Condition::met))
                && Stream.of(Metric.values())
                        .anyMatch(metric -> point.value(metric) > 0 || point.value(metric.key("mean")) > 0);
    }

    @Override
    public Work workload(Choices choices) {
        Map<Integer, Replay> replays = replays(choices.quick());
        EngineSpec engine = BenchPlan.fitted(
                engine().applyTo(choices.engine(), wishes.serveFlags()),
                replays.values().stream().map(Replay::settings).toList());
        TokenCheck.Checked checked = TokenCheck.of(List.copyOf(replays.values()), () -> tokenizer(choices));
        List<Replay> planned = IntStream.range(0, replays.size())
                .mapToObj(i -> EachLength.of(checked.replays().get(i), checked.confirms(i)))
                .toList();
        // A server need not say its model's name on the hub. A small model that stands in keeps its own tokenizer.
        boolean standIn = engine.builtin()
                || (engine.recipe().isPresent() && choices.model().isEmpty());
        Optional<String> onHub = tokenizerOnHub()
                .filter(name -> !standIn && !choices.dryRun() && !name.equals(engine.model()))
                .filter(name -> tokenizer(choices).map(TokenizerFiles::name).equals(Optional.of(name)));
        List<PointSettings> points = planned.stream()
                .map(Replay::settings)
                .map(point ->
                        onHub.map(name -> point.with(Flag.TOKENIZER, name)).orElse(point))
                .toList();

        Study replayed =
                Formats.only(study, replays.keySet().stream().map(this::point).toList());
        Map<String, Finding> findings = new LinkedHashMap<>();
        Stream.of(
                        leftOut(List.copyOf(replays.keySet())).stream(),
                        checked.findings().stream(),
                        aboutTheSetup(choices).stream(),
                        planned.stream().flatMap(replay -> replay.findings().stream()),
                        engine()
                                .findings(choices.with(BenchPlan.fitted(choices.engine(), points)), wishes.serveFlags())
                                .stream())
                .flatMap(each -> each)
                .forEach(finding -> findings.putIfAbsent(finding.id() + finding.severity(), finding));
        List<RecoveredFact> facts = RecoveredFact.ofPoints(
                List.copyOf(replays.keySet()),
                planned.stream().map(Replay::facts).toList());
        // The first token of an answer that came in one piece says nothing that a streamed run could be held to.
        boolean streamed =
                replayed.findings().stream().noneMatch(finding -> finding.id().equals(Warning.NOT_STREAMED.id()));
        List<Point> published = planned.stream()
                .map(replay ->
                        streamed ? replay.reference() : replay.reference().withoutTokenTimes())
                .toList();

        // A running server may have served the published run or an earlier rerun, and would answer from its cache.
        Integer variant = engine.launched() ? null : ThreadLocalRandom.current().nextInt(1, VARIANTS);
        Work work = Bench.work(
                new BenchPlan(points, Wishes.repeats(choices), null, null, null, wishes.headerNames(), variant),
                engine);
        Reference.of(
                        wishes.name(),
                        replayed,
                        published,
                        wishes.metrics(),
                        new Reference.Recovered(facts, checked.checks(), List.copyOf(findings.values())))
                .addTo(work.data());
        return work;
    }

    /** Says before a long run what will stand in the way of its verdict. */
    private Optional<Finding> aboutTheSetup(Choices choices) {
        List<String> names = List.of(Setup.GPU, Setup.MODEL, Setup.ENGINE);
        String known = names.stream()
                .filter(name -> !setup().value(name).isEmpty())
                .map(name -> name + " " + Untrusted.withoutFolders(setup().value(name)))
                .collect(joining(", "));
        List<String> unknown =
                names.stream().filter(name -> setup().value(name).isEmpty()).toList();
        return Optional.of(
                        Finding.of(
                                "published-setup",
                                Severity.NOTE,
                                "A verdict needs the same set-up",
                                "%s%s%s",
                                known.isEmpty() ? "" : "The file's is: " + known + ". ",
                                unknown.isEmpty()
                                        ? "Where yours is the same and repro cannot tell, --same-setup vouches for it."
                                        : "The file does not state its " + Fmt.list(unknown)
                                                + ", so a verdict needs --same-setup, by which you vouch for yours.",
                                choices.engineNamed()
                                        ? ""
                                        : " No engine was named, so this run is on the small built-in one; --url or --engine chooses yours."))
                .filter(_ -> !wishes.sameSetup());
    }

    /** The user's tokenizer, or that of another model which they name, or else the file's. */
    private Optional<TokenizerFiles> tokenizer(Choices choices) {
        String given = wishes.flags().getOrDefault(Flag.TOKENIZER.key(), "");
        if (!given.isEmpty()) {
            return Optional.of(TokenizerFiles.find(given, ""));
        }
        return Optional.of(choices.model())
                .filter(model ->
                        !Untrusted.hubName(setup().model().name().value()).equals(Optional.of(model)))
                .flatMap(TokenizerFiles::ofModel)
                .or(() -> tokenizerOnHub().flatMap(TokenizerFiles::ofModel));
    }

    private Optional<String> tokenizerOnHub() {
        return Untrusted.hubName(point(chosen.getFirst()).workload().setting(Flag.TOKENIZER.key()))
                .or(() -> Untrusted.hubName(setup().model().name().value()));
    }

    /** Each point's replay, by its number. Of points that come to the same flags, the one that they change least is kept. */
    private Map<Integer, Replay> replays(boolean quick) {
        Map<Integer, Replay> all = new LinkedHashMap<>();
        for (int i = 0; i < chosen.size(); i++) {
            Map<String, String> flags = wishes.flagsAt(i, chosen.size());
            try {
                all.put(chosen.get(i), Recovery.of(PageAssumptions.of(point(chosen.get(i)), flags), flags, quick));
            } catch (Failure e) {
                throw Failure.input(
                        "%s%s: %s", wishes.name(), chosen.size() > 1 ? ", point " + chosen.get(i) : "", e.getMessage());
            }
        }
        Map<PointSettings, Integer> kept = new LinkedHashMap<>();
        all.entrySet().stream()
                .sorted(Comparator.comparing(entry -> changes(entry.getValue())))
                .forEach(entry -> kept.putIfAbsent(entry.getValue().settings(), entry.getKey()));
        all.keySet().retainAll(kept.values());
        return all;
    }

    private static long changes(Replay replay) {
        return WorkloadDifferences.of(
                        replay.reference().workload(), replay.settings().describe())
                .stream()
                .filter(Difference::blocks)
                .count();
    }

    private Optional<Finding> leftOut(List<Integer> replayed) {
        List<Integer> rest = new ArrayList<>(wishes.choose(study));
        rest.removeAll(replayed);
        return rest.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.of(
                        "points-left-out",
                        Severity.WARNING,
                        "Not all of the file is rerun",
                        "The verdict leaves out %s (%s), for another set-up, the same workload as an earlier point, or no valid"
                                + " figure that a rerun can time. Choose points with --point; claim.yaml from 'repro audit' lists them in order.",
                        Fmt.count(rest.size(), "point"),
                        rest.stream().limit(MOST_NAMED).map(String::valueOf).collect(joining(", "))
                                + (rest.size() > MOST_NAMED ? ", ..." : "")));
    }
}
