package repro.rerun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Programs;
import repro.base.Progress;
import repro.base.Secrets;
import repro.base.Source;
import repro.compare.Lineup;
import repro.compare.Side;
import repro.format.Formats;
import repro.format.llamabench.LlamaBench;
import repro.report.Finding;
import repro.rerun.LlamaBenchCommands.Command;
import repro.result.Point;
import repro.result.Result;
import repro.result.Setup;
import repro.result.Workload;
import repro.runner.Rounds;
import repro.study.Format;
import repro.study.Outcome;
import repro.study.Study;
import repro.verdict.Comparison;
import repro.verdict.ComparisonText;
import repro.verdict.Criteria;

/** Runs the user's llama-bench in rounds, and ends in the report that {@code compare} gives for its output. */
public final class LlamaBenchRerun {
    private static final String LOG = "llama-bench.log";
    /** Loads the model and does next to nothing with it. */
    private static final Command PROBE = new Command(List.of("-ngl", "0", "-p", "1", "-n", "0", "-r", "1"), 1);

    /** The two sides as they are judged. {@code lost} are the published settings that the rerun did not have. */
    private record Sides(Side published, Side rerun, Criteria rules, List<String> lost) {
        Comparison comparison() {
            return Comparison.of("published", published.result(), "this run", rerun.result(), rules);
        }
    }

    private final LlamaBenchProgram program;
    private final Path output;
    private final Path log;

    private LlamaBenchRerun(LlamaBenchProgram program, Path folder) {
        this.program = program;
        output = folder.resolve(LlamaBenchCommands.OUTPUT);
        // An attempt that failed at once leaves only its log, and should not stand in the way of the next.
        log = IntStream.iterate(1, n -> n + 1)
                .mapToObj(n -> folder.resolve(n == 1 ? LOG : "llama-bench-" + n + ".log"))
                .filter(file -> !Files.exists(file, LinkOption.NOFOLLOW_LINKS))
                .findFirst()
                .orElseThrow();
    }

    public static Outcome run(
            LlamaBenchCommands asked, LlamaBenchProgram program, Criteria rules, Rounds planned, Path folder) {
        LlamaBenchRerun rerun = new LlamaBenchRerun(program, folder);
        if (Files.exists(rerun.output, LinkOption.NOFOLLOW_LINKS)) {
            throw Failure.input("%s is there already; choose another --out", rerun.output);
        }
        LlamaBenchCommands tests = rerun.ofThisModel(asked);
        List<Command> commands = tests.commands(program.fork());
        commands.forEach(command -> Progress.say("  %s", Fmt.shell(program.with(command.words()))));
        tests.warnings(LlamaBenchCommands.lost(tests.points()))
                .forEach(warning -> Progress.say("%s", warning.listed().stripTrailing()));
        Rounds rounds = planned;
        for (int round = 1; ; round++) {
            double startS = Clock.now();
            for (int i = 0; i < commands.size(); i++) {
                Progress.status("Round %d: command %d of %d", round, i + 1, commands.size());
                append(rerun.output, rerun.invoke(commands.get(i)));
            }
            rounds = rounds.after(Clock.now() - startS);
            Sides sides = rerun.sides(tests, rules);
            Comparison soFar = sides.comparison();
            rounds = rounds.stoppedBy(InRounds.stop(rounds, round, soFar).orElse(""));
            if (!rounds.stopped().isEmpty()) {
                Progress.clear();
                Outcome outcome = Lineup.of(List.of(sides.published(), sides.rerun()), sides.rules())
                        .write(folder);
                List<Finding> notes = new ArrayList<>(tests.warnings(sides.lost()));
                if (rounds.untilSettled() || rounds.budgetS() != null) {
                    notes.add(InRounds.note(rounds, round, outcome));
                }
                return Rerun.noting(outcome, notes);
            }
            Progress.say("After %s: %s", Fmt.count(round, "round"), new ComparisonText(soFar).summary());
        }
    }

    /** Of a table with several models, the tests of the user's. If it is none of them, all tests stay and get no verdict. */
    private LlamaBenchCommands ofThisModel(LlamaBenchCommands tests) {
        if (tests.points().stream()
                        .map(point -> LlamaBenchModel.described(point.setup()))
                        .distinct()
                        .count()
                == 1) {
            return tests;
        }
        Setup own = read(Source.of(LOG, invoke(PROBE))).result().setup();
        Predicate<Point> same = point -> !LlamaBenchModel.differs(point.setup(), own);
        return tests.points().stream().anyMatch(same) ? tests.only(same, "that are of another model") : tests;
    }

    /** What one invocation printed, if that is the results that it was asked for. */
    private String invoke(Command command) {
        append(log, "$ " + Secrets.hide(Fmt.shell(program.with(command.words()))) + "\n");
        Programs.Finished finished = program.run(command.words());
        append(log, finished.err());
        Source printed = Source.of(LOG, finished.out());
        int results = new LlamaBench().fit(printed) == Format.Fit.GOOD
                ? read(printed).result().points().size()
                : 0;
        if (finished.ok() && results == command.tests()) {
            return finished.out();
        }
        append(log, finished.out());
        throw Failure.run(
                "%s (see %s)",
                finished.ok()
                        ? Fmt.of(
                                "llama-bench gave %s for %s",
                                Fmt.count(results, "result"), Fmt.count(command.tests(), "test"))
                        : LlamaBenchProgram.fault(finished),
                log);
    }

    private Sides sides(LlamaBenchCommands tests, Criteria rules) {
        Study run = read(Source.of(output));
        Result ours = run.result();
        Setup own = ours.points().getFirst().setup();
        // A column that repro does not know is not lost if this build printed it too, with the same value.
        List<String> ourOwn = LlamaBenchCommands.lost(ours.points());
        List<String> lost = without(LlamaBenchCommands.lost(tests.points()), ourOwn);
        // The rerun's variants name only what varies among the chosen tests.
        List<String> constant = variant(tests.points().getFirst()).stream()
                .filter(part ->
                        tests.points().stream().allMatch(point -> variant(point).contains(part)))
                .toList();
        // Another variant is another workload, and nobody can vouch for that.
        List<String> whole = lost.isEmpty() ? List.of() : List.of("known settings only");
        Result theirs = new Result(tests.study().result().kind(), tests.points()).withEachPoint(point -> {
            List<String> lacked = without(LlamaBenchCommands.lost(List.of(point)), ourOwn);
            return varied(point, without(variant(point), constant), lacked.isEmpty() ? whole : lacked);
        });
        ours = ours.withEachPoint(point -> varied(point, variant(point), whole));
        boolean otherModel = tests.points().stream().anyMatch(point -> LlamaBenchModel.differs(point.setup(), own));
        if (otherModel) {
            theirs = theirs.withEachPoint(LlamaBenchRerun::withSize);
            ours = ours.withEachPoint(LlamaBenchRerun::withSize);
        }
        return new Sides(
                new Side("", tests.file(), Formats.only(tests.study(), tests.points()), theirs),
                new Side("", output.toString(), run, ours),
                // Nobody can vouch for another model.
                otherModel ? rules.with(Criteria.Setups.KNOWN_SAME) : rules,
                lost);
    }

    private static List<String> variant(Point point) {
        return Stream.of(point.workload().setting(LlamaBench.VARIANT).split(", ", -1))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    /** A test's workload is its name and its variant. */
    private static Point varied(Point point, List<String> parts, List<String> more) {
        return new Point(
                Workload.UNKNOWN
                        .stated(Workload.TEST, point.workload().setting(Workload.TEST))
                        .stated(
                                LlamaBench.VARIANT,
                                Stream.concat(parts.stream(), more.stream()).collect(Collectors.joining(", "))),
                point.setup(),
                point.runs());
    }

    private static Point withSize(Point point) {
        return point.with(point.setup().stated(Setup.MODEL, LlamaBenchModel.described(point.setup())));
    }

    private static List<String> without(List<String> all, List<String> some) {
        return all.stream().filter(each -> !some.contains(each)).toList();
    }

    private static Study read(Source source) {
        return Study.of(List.of(new LlamaBench().read(source)));
    }

    private static void append(Path file, String text) {
        try {
            Files.createDirectories(Disk.folderOf(file));
            Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw Failure.writing(file, e);
        }
    }
}
